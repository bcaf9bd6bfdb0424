; about: the atomicrmw operations that SPIR-V has no instruction for
; portable: yes
; run: k global=5
; inout: u32 2 9 17 10 0x0f -> 1 3 2 0 0xfffffffc
; inout: f32 1 -0.0 3 -> -2 0.0 nan
; inout: u16 0x3c00 0x4000 -> 0x4600 0x4a00
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %ints, ptr addrspace(1) %floats, ptr addrspace(1) %pair) {
  %i1 = getelementptr i32, ptr addrspace(1) %ints, i64 1
  %i2 = getelementptr i32, ptr addrspace(1) %ints, i64 2
  %i3 = getelementptr i32, ptr addrspace(1) %ints, i64 3
  %i4 = getelementptr i32, ptr addrspace(1) %ints, i64 4
  %f1 = getelementptr float, ptr addrspace(1) %floats, i64 1
  %f2 = getelementptr float, ptr addrspace(1) %floats, i64 2
  %r0 = atomicrmw udec_wrap ptr addrspace(1) %ints, i32 3 monotonic, align 4
  %r1 = atomicrmw udec_wrap ptr addrspace(1) %i1, i32 7 monotonic, align 4
  %r2 = atomicrmw usub_cond ptr addrspace(1) %i2, i32 5 monotonic, align 4
  %r3 = atomicrmw usub_sat ptr addrspace(1) %i3, i32 3 monotonic, align 4
  %r4 = atomicrmw nand ptr addrspace(1) %i4, i32 3 monotonic, align 4
  %r5 = atomicrmw fminimum ptr addrspace(1) %floats, float -2.0 monotonic, align 4
  %r6 = atomicrmw fmaximum ptr addrspace(1) %f1, float 0.0 monotonic, align 4
  %r7 = atomicrmw fmaximum ptr addrspace(1) %f2, float 0x7FF8000000000000 monotonic, align 4
  %r8 = atomicrmw fadd ptr addrspace(1) %pair, <2 x half> <half 1.0, half 2.0> monotonic, align 4
  ret void
}
