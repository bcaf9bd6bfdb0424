; about: no Vulkan device takes SPV_KHR_uniform_group_instructions, so this product is a non-uniform one
; pending: opencl
; flags: --target-env vulkan1.3
; lacks: SPV_KHR_uniform_group_instructions
target triple = "spirv64-unknown-unknown"

declare spir_func float @_Z20__spirv_GroupFMulKHRiif(i32, i32, float) convergent

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %product = call spir_func float @_Z20__spirv_GroupFMulKHRiif(i32 3, i32 0, float %x)
  store float %product, ptr addrspace(1) %p
  ret void
}
