; about: through a device address, a value is read in pieces where it is not aligned, and a byte has atomics
; portable: yes
; flags: --device-addresses
; run: k global=1
; inout: u8 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 4 5 6 7 8 9 10 16 12
; inout: u64 0 0 0 -> 0x0908070605040302 0x0403 0x0c0b0a0908070605
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %odd = getelementptr inbounds i8, ptr addrspace(1) %in, i64 1
  %wide = load i64, ptr addrspace(1) %odd, align 1
  store i64 %wide, ptr addrspace(1) %out, align 8
  %record = load <{ i16, i16, <2 x i32> }>, ptr addrspace(1) %in, align 4
  %half = extractvalue <{ i16, i16, <2 x i32> }> %record, 1
  %second = getelementptr inbounds i64, ptr addrspace(1) %out, i64 1
  store i16 %half, ptr addrspace(1) %second, align 8
  %pair = extractvalue <{ i16, i16, <2 x i32> }> %record, 2
  %third = getelementptr inbounds i64, ptr addrspace(1) %out, i64 2
  store <2 x i32> %pair, ptr addrspace(1) %third, align 8
  %byte = getelementptr inbounds i8, ptr addrspace(1) %in, i64 10
  %old = atomicrmw add ptr addrspace(1) %byte, i8 5 monotonic
  ret void
}
