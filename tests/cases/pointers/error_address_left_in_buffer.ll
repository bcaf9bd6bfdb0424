; about: another launch would follow an address that is made up
; flags: --target-env vulkan1.3
; error: leaves the address.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  store ptr addrspace(1) %a, ptr addrspace(1) %b
  ret void
}
