; about: SPV_INTEL_int4 allows no arithmetic on its type, and no scalar of it in global memory
; pending: opencl
; flags: --spirv-ext=all
; lacks: OpCapability Int4TypeINTEL
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i4, ptr addrspace(1) %p
  %square = mul i4 %x, %x
  store i4 %square, ptr addrspace(1) %p
  ret void
}
