; about: clang 23 gives every Vulkan module a layout with `ve`: a vector is aligned as its element, so rows of three are 12 bytes apart
; pending: opencl
; run: main global=4
; out: i32 3 4 5 6
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@rows = private addrspace(10) constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]
define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %id)
  %k = add i32 %id, 2
  %from = getelementptr i32, ptr addrspace(10) @rows, i32 %k
  %v = load i32, ptr addrspace(10) %from, align 4
  store i32 %v, ptr addrspace(11) %at
  ret void
}
@name = private constant [4 x i8] c"buf\00"
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
