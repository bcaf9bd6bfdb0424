; about: zeroing and reinterpreting an array of a billion elements costs no more than a small one
; flags: --target-env vulkan1.3
; has: OpLoopMerge
; has: OpConstantNull
target triple = "spirv64-unknown-unknown"

@zeros = internal addrspace(2) constant [1000000000 x i16] zeroinitializer

define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %own = alloca [1000000 x [1000 x float]]
  store [1000000 x [1000 x float]] zeroinitializer, ptr %own
  %from = getelementptr i32, ptr addrspace(2) @zeros, i32 %i
  %index = load i32, ptr addrspace(2) %from, align 4
  %cell = getelementptr float, ptr %own, i32 %index
  %value = load float, ptr %cell
  store float %value, ptr addrspace(1) %out
  ret void
}
