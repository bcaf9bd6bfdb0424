; about: with 32-bit pointers an address 200 MB into a buffer survives memory
; pending: vulkan
; portable: vulkan
; run: k global=1
; inout: i32 0 42 -> 42 42
; value: i32 200000000
; value: i32 0
target triple = "spirv32-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %far, i32 %zero) {
  %slots = alloca [2 x ptr addrspace(1)]
  %end = getelementptr i8, ptr addrspace(1) %p, i32 %far
  %slot = getelementptr ptr addrspace(1), ptr %slots, i32 %zero
  store ptr addrspace(1) %end, ptr %slot
  %back = load ptr addrspace(1), ptr %slots
  %step = sub i32 4, %far
  %at = getelementptr i8, ptr addrspace(1) %back, i32 %step
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %p
  ret void
}
