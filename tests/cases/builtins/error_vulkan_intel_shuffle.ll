; about: a builtin that Vulkan lacks is named
; flags: --target-env vulkan1.3
; error: Vulkan has no `intel_sub_group_shuffle`
target triple = "spirv64-unknown-unknown"

declare i32 @_Z23intel_sub_group_shuffleij(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @_Z23intel_sub_group_shuffleij(i32 %x, i32 1)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
