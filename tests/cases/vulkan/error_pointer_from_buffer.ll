; about: an address that the host wrote into a buffer needs device addresses
; flags: --target-env vulkan1.3
; error: from the host.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %table) {
  %p = load ptr addrspace(1), ptr addrspace(1) %table
  store i32 1, ptr addrspace(1) %p
  ret void
}
