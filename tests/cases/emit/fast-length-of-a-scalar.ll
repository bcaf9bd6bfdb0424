; about: OpenCL.std's fast_length takes no scalar, so one that is called by that name becomes fabs
; contains: OpExtInst %\w+ %\w+ fabs
; lacks: OpExtInst .* fast_length
target triple = "spirv64-unknown-unknown"

declare spir_func float @_Z23__spirv_ocl_fast_lengthf(float)

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %length = call spir_func float @_Z23__spirv_ocl_fast_lengthf(float %x)
  store float %length, ptr addrspace(1) %out
  ret void
}
