; about: a builtin that Vulkan lacks is named
; flags: --target-env vulkan1.3
; error: Vulkan has no `work_group_reduce_add`
target triple = "spirv64-unknown-unknown"

declare i32 @_Z21work_group_reduce_addi(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @_Z21work_group_reduce_addi(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
