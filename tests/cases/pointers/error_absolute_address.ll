; about: a constant is an address from outside too
; flags: --target-env vulkan1.3
; error: from the host.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  store i32 1, ptr addrspace(1) inttoptr (i64 140737488355328 to ptr addrspace(1))
  ret void
}
