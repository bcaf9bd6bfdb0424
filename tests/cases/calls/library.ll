; about: a library keeps its imports and its exports beside its kernels
; flags: --library
; has: LinkageAttributes "elsewhere" Import
; has: LinkageAttributes "offered" Export
target triple = "spirv64"
declare void @elsewhere(i32)

define void @offered() {
  call void @elsewhere(i32 1)
  ret void
}

define spir_kernel void @k(ptr %p) {
  store i32 0, ptr %p
  ret void
}
