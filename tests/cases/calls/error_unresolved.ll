; about: a kernel with flat pointers calls a function that nothing defines
; error: `elsewhere` has no definition
; error: :8:
target triple = "spirv64"
declare void @elsewhere(ptr)

define spir_kernel void @k(ptr %p) {
  call void @elsewhere(ptr %p)
  ret void
}
