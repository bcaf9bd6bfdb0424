; about: a variable's size must be known
; flags: --target-env vulkan1.3
; error: alloca of a run-time size
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(i32 %n) {
  %p = alloca i32, i32 %n
  store volatile i32 1, ptr %p
  ret void
}
