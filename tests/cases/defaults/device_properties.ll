; about: what only the device can decide is in the reflection: classes of subgroup operation, and float controls
; flags: --target-env vulkan1.3
; reflects: SUBGROUP_FEATURE_ARITHMETIC
; reflects: shaderSignedZeroInfNanPreserveFloat32
target triple = "spirv64-unknown-unknown"

declare float @_Z20sub_group_reduce_addf(float)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  %sum = call float @_Z20sub_group_reduce_addf(float %y)
  store float %sum, ptr addrspace(1) %p
  ret void
}
