; about: an address that the host wrote into a buffer means nothing on Vulkan
; flags: --target-env vulkan1.3
; error: does not come from a variable
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %table) {
  %p = load ptr addrspace(1), ptr addrspace(1) %table
  store i32 1, ptr addrspace(1) %p
  ret void
}
