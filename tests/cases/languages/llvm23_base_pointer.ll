; about: llvm.spv.resource.getbasepointer (clang 23, ConstantBuffer<T>) is the address of a buffer's whole contents
; pending: opencl
; run: main global=4
; out: i32 70 71 72 73
; in: i32 5 70 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Pair = type <{ i32, i32 }>
@pair = private constant [5 x i8] c"pair\00"
define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %id)
  %u = call target("spirv.VulkanBuffer", %Pair, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s_Pairs_2_0t(i32 0, i32 1, i32 1, i32 0, ptr @pair)
  %base = call ptr addrspace(12) @llvm.spv.resource.getbasepointer.p12.tspirv.VulkanBuffer_s_Pairs_2_0t(target("spirv.VulkanBuffer", %Pair, 2, 0) %u)
  %second = getelementptr i8, ptr addrspace(12) %base, i64 4
  %v = load i32, ptr addrspace(12) %second
  %r = add i32 %v, %id
  store i32 %r, ptr addrspace(11) %at
  ret void
}
declare target("spirv.VulkanBuffer", %Pair, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s_Pairs_2_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(12) @llvm.spv.resource.getbasepointer.p12.tspirv.VulkanBuffer_s_Pairs_2_0t(target("spirv.VulkanBuffer", %Pair, 2, 0))
@name = private constant [4 x i8] c"buf\00"
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
