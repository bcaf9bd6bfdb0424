; about: a pointer that is far outside its variable keeps all its bits in memory, and finds its way back
; portable: vulkan
; run: k global=1
; inout: u32 1 2 -> 1 7
; inout: u32 3 4 -> 3 4
; out: u32 0x70000000
; value: u32 0x70000000
; value: u32 0
; lacks: PhysicalStorageBuffer
target triple = "spirv32-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out, i32 %far, i32 %zero) {
  %slots = alloca [2 x ptr addrspace(1)]
  %second = getelementptr inbounds ptr addrspace(1), ptr %slots, i32 1
  %far_a = getelementptr i8, ptr addrspace(1) %a, i32 %far
  store ptr addrspace(1) %far_a, ptr %slots
  store ptr addrspace(1) %b, ptr %second
  %slot = getelementptr inbounds ptr addrspace(1), ptr %slots, i32 %zero
  %loaded = load ptr addrspace(1), ptr %slot
  %step = sub i32 4, %far
  %back = getelementptr i8, ptr addrspace(1) %loaded, i32 %step
  store i32 7, ptr addrspace(1) %back
  %high = ptrtoint ptr addrspace(1) %far_a to i32
  %low = ptrtoint ptr addrspace(1) %a to i32
  %distance = sub i32 %high, %low
  store i32 %distance, ptr addrspace(1) %out
  ret void
}
