; about: frem by zero is a NaN, and a zero remainder has the sign of the dividend
; portable: yes
; run: k global=1
; in: f32 0 3 -3 2
; inout: f32 5 -6 6 -5 -> nan -0.0 0 -1
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %divisors, ptr addrspace(1) %p) {
  %x = load <4 x float>, ptr addrspace(1) %p
  %y = load <4 x float>, ptr addrspace(1) %divisors
  %r = frem <4 x float> %x, %y
  store <4 x float> %r, ptr addrspace(1) %p
  ret void
}
