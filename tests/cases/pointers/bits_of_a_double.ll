; about: with device addresses and no other 64-bit integers, the bits of a double are a pair of words
; portable: vulkan
; flags: --device-addresses
; lacks: OpCapability Int64
; run: k global=1
; inout: f64 1 -2.5 3 -> 1 2.5 -3
; value: i32 1
define spir_kernel void @k(ptr addrspace(1) %all, i32 %i) {
  %p = getelementptr double, ptr addrspace(1) %all, i32 %i
  %x = load <2 x double>, ptr addrspace(1) %p, align 8
  %bits = bitcast <2 x double> %x to <2 x i64>
  %flipped = xor <2 x i64> %bits, splat (i64 -9223372036854775808)
  %y = bitcast <2 x i64> %flipped to <2 x double>
  store <2 x double> %y, ptr addrspace(1) %p, align 8
  ret void
}
