; about: llvm.spv.interlocked.add and .or (clang 23, InterlockedAdd and InterlockedOr) are atomic updates that return the old value
; pending: opencl
; run: main global=4
; inout: i32 0 1 2 3 -> 26 27 28 29
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %id)
  %old = call i32 @llvm.spv.interlocked.add.i32.p11(ptr addrspace(11) %at, i32 10)
  %then = call i32 @llvm.spv.interlocked.or.i32.p11(ptr addrspace(11) %at, i32 16)
  ret void
}
declare i32 @llvm.spv.interlocked.add.i32.p11(ptr addrspace(11), i32)
declare i32 @llvm.spv.interlocked.or.i32.p11(ptr addrspace(11), i32)
@name = private constant [4 x i8] c"buf\00"
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
