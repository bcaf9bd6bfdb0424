; about: a kernel for SPIR-V imports a variable, although it takes a generic pointer
; has: LinkageAttributes "elsewhere" Import
target triple = "spirv64"
@elsewhere = external addrspace(1) global i32

define spir_kernel void @k(ptr addrspace(4) %p) {
  %x = load i32, ptr addrspace(1) @elsewhere
  store i32 %x, ptr addrspace(4) %p
  ret void
}
