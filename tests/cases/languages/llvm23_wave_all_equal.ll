; about: llvm.spv.wave.all.equal (clang 23, WaveActiveAllEqual) says whether the active lanes hold one value
; pending: opencl
; run: main global=4
; inout: i32 8 9 8 9 -> 2 2 2 2
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %id)
  %v = load i32, ptr addrspace(11) %at
  %half = lshr i32 %v, 1
  %a = call i1 @llvm.spv.wave.all.equal.i32(i32 %v)
  %b = call i1 @llvm.spv.wave.all.equal.i32(i32 %half)
  %a1 = zext i1 %a to i32
  %b2 = select i1 %b, i32 2, i32 0
  %r = or i32 %a1, %b2
  store i32 %r, ptr addrspace(11) %at
  ret void
}
declare i1 @llvm.spv.wave.all.equal.i32(i32)
@name = private constant [4 x i8] c"buf\00"
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
