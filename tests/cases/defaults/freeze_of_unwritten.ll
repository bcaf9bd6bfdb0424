; about: freeze gives unwritten memory one value, so that value less itself is zero
; pending: opencl
; portable: yes
; run: k global=1
; in: i32 7
; out: i32 7
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %slot = alloca i32
  %x = load i32, ptr addrspace(1) %in
  %junk = load i32, ptr %slot
  %fixed = freeze i32 %junk
  %up = add i32 %x, %fixed
  %back = sub i32 %up, %fixed
  store i32 %back, ptr addrspace(1) %out
  ret void
}
