; about: a mutable program-scope variable has no place on Vulkan
; flags: --target-env vulkan1.3
; error: total.*must be a buffer with a binding
target triple = "spirv64-unknown-unknown"

@total = addrspace(1) global i32 0

define spir_kernel void @k() {
  store i32 1, ptr addrspace(1) @total
  ret void
}
