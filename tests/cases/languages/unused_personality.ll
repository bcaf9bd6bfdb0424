; about: rustc names a personality even with panic=abort, and declares it further down
; pending: opencl vulkan
; portable: yes
; run: k global=1 local=1
; out: i32 7
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out) nounwind personality ptr @unwinder {
  store i32 7, ptr addrspace(1) %out
  ret void
}
declare i32 @unwinder(...)
