; about: a 64-bit number is put into a pointer as an offset from null, and taken out again.
; pending: vulkan
; portable: yes
; run: k global=1 local=1
; inout: u64 0x123456789a -> 0x123456789a
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %n = load i64, ptr addrspace(1) %p
  %held = getelementptr i8, ptr null, i64 %n
  %back = ptrtoint ptr %held to i64
  store i64 %back, ptr addrspace(1) %p
  ret void
}
