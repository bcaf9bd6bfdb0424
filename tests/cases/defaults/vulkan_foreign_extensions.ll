; about: a Vulkan module has only extensions that some Vulkan device takes, so mere hints are left out
; pending: opencl
; flags: --target-env vulkan1.3 --spirv-ext=all
; lacks: SPV_INTEL_fp_max_error|SPV_EXT_optnone
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, float %y) noinline optnone {
  %x = load float, ptr addrspace(1) %p
  %q = fdiv float %x, %y, !fpmath !0
  store float %q, ptr addrspace(1) %p
  ret void
}

!0 = !{float 2.5}
