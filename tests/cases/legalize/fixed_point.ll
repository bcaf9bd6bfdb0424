; about: fixed-point products and quotients with four bits of fraction, wrapping and saturating
; portable: yes
; run: k global=1
; in: i8 24 112 -32
; in: i8 8 32 16
; out: i8 12 127 -32
; out: i8 48 56 -32
; out: u8 12 224 224
; out: u8 48 56 224
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a.in, ptr addrspace(1) %b.in, ptr addrspace(1) %p, ptr addrspace(1) %q,
                           ptr addrspace(1) %r, ptr addrspace(1) %s) {
  %a = load <3 x i8>, ptr addrspace(1) %a.in, align 1
  %b = load <3 x i8>, ptr addrspace(1) %b.in, align 1
  %product = call <3 x i8> @llvm.smul.fix.sat.v3i8(<3 x i8> %a, <3 x i8> %b, i32 4)
  %quotient = call <3 x i8> @llvm.sdiv.fix.v3i8(<3 x i8> %a, <3 x i8> %b, i32 4)
  %unsigned.product = call <3 x i8> @llvm.umul.fix.v3i8(<3 x i8> %a, <3 x i8> %b, i32 4)
  %unsigned.quotient = call <3 x i8> @llvm.udiv.fix.sat.v3i8(<3 x i8> %a, <3 x i8> %b, i32 4)
  store <3 x i8> %product, ptr addrspace(1) %p, align 1
  store <3 x i8> %quotient, ptr addrspace(1) %q, align 1
  store <3 x i8> %unsigned.product, ptr addrspace(1) %r, align 1
  store <3 x i8> %unsigned.quotient, ptr addrspace(1) %s, align 1
  ret void
}

declare <3 x i8> @llvm.smul.fix.sat.v3i8(<3 x i8>, <3 x i8>, i32)
declare <3 x i8> @llvm.sdiv.fix.v3i8(<3 x i8>, <3 x i8>, i32)
declare <3 x i8> @llvm.umul.fix.v3i8(<3 x i8>, <3 x i8>, i32)
declare <3 x i8> @llvm.udiv.fix.sat.v3i8(<3 x i8>, <3 x i8>, i32)
