; about: a pointer that is called has no variable to lead back to
; flags: --target-env vulkan1.3 --spirv-ext=all
; error: can lead to no function of the module
define spir_kernel void @k(ptr addrspace(1) %f) {
  %event = call target("spirv.Event") %f()
  ret void
}
