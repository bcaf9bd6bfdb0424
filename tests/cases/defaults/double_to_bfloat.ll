; about: SPV_KHR_bfloat16 converts a double by way of a float, which would round twice
; flags: --spirv-ext=+SPV_KHR_bfloat16
; has: OpFConvert %bfloat16
; lacks: OpFConvert %bfloat16 %wide
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, double %wide) {
  %narrow = fptrunc double %wide to bfloat
  store bfloat %narrow, ptr addrspace(1) %p
  ret void
}
