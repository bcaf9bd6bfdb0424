; about: the host may pass one buffer twice
; flags: --target-env vulkan1.3
; error: same memory.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  %same = icmp eq ptr addrspace(1) %a, %b
  %r = zext i1 %same to i32
  store i32 %r, ptr addrspace(1) %a
  ret void
}
