; about: an unaligned word and a byte through a device address
; portable: vulkan
; flags: --device-profile roadmap-2022 --device-addresses
; lacks: OpCapability (Int8|Int64|\w*8Bit\w*)
; run: k global=1
; inout: u8 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 4 5 6 3 4 5 6 11 3
; value: i32 2
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %bytes, i32 %start) {
  %from = getelementptr i8, ptr addrspace(1) %bytes, i32 %start
  %word = load i32, ptr addrspace(1) %from, align 1
  %to = getelementptr i8, ptr addrspace(1) %from, i32 4
  store i32 %word, ptr addrspace(1) %to, align 2
  %byte = trunc i32 %word to i8
  %last = getelementptr i8, ptr addrspace(1) %from, i32 9
  store i8 %byte, ptr addrspace(1) %last
  ret void
}
