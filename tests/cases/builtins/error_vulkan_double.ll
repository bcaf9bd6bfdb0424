; about: a function that Vulkan lacks is named
; flags: --target-env vulkan1.3
; error: no `cbrt` of doubles
target triple = "spirv64-unknown-unknown"

declare double @_Z4cbrtd(double)

define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
  %y = call double @_Z4cbrtd(double %x)
  store double %y, ptr addrspace(1) %out
  ret void
}
