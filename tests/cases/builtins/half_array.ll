; about: Float16Buffer covers pointers to halves, and no array of them
; has: OpCapability Float16$
target triple = "spirv64-unknown-unknown"

@halves = internal addrspace(3) global [4 x half] undef
declare float @_Z10vload_halfmPU3AS3KDh(i64, ptr addrspace(3))

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call float @_Z10vload_halfmPU3AS3KDh(i64 1, ptr addrspace(3) @halves)
  store float %x, ptr addrspace(1) %out
  ret void
}
