; about: atomics on bytes, halves and half floats share a word, and each changes only its own part
; portable: yes
; run: k global=8
; inout: u8 250 7 0 0xf0 -> 2 7 7 0
; inout: u16 100 0x3c00 5 9 -> 0xfffd 0x4880 77 4
; out: u8 7 7 7 7 7 7 7 7
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %bytes, ptr addrspace(1) %halves, ptr addrspace(1) %seen) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i8 = trunc i64 %i to i8
  %i16 = trunc i64 %i to i16
  %b1 = getelementptr i8, ptr addrspace(1) %bytes, i64 1
  %b2 = getelementptr i8, ptr addrspace(1) %bytes, i64 2
  %b3 = getelementptr i8, ptr addrspace(1) %bytes, i64 3
  %h1 = getelementptr i16, ptr addrspace(1) %halves, i64 1
  %h2 = getelementptr i16, ptr addrspace(1) %halves, i64 2
  %h3 = getelementptr i16, ptr addrspace(1) %halves, i64 3
  %r0 = atomicrmw add ptr addrspace(1) %bytes, i8 1 monotonic, align 1
  %r1 = load atomic i8, ptr addrspace(1) %b1 acquire, align 1
  %r2 = atomicrmw umax ptr addrspace(1) %b2, i8 %i8 monotonic, align 1
  %r3 = atomicrmw usub_sat ptr addrspace(1) %b3, i8 40 seq_cst, align 1
  %low = sub i16 %i16, 3
  %r4 = atomicrmw min ptr addrspace(1) %halves, i16 %low monotonic, align 2
  %r5 = atomicrmw fadd ptr addrspace(1) %h1, half 1.0 monotonic, align 2
  %r6 = cmpxchg ptr addrspace(1) %h2, i16 5, i16 77 acq_rel monotonic, align 2
  store atomic i16 4, ptr addrspace(1) %h3 release, align 2
  %at = getelementptr i8, ptr addrspace(1) %seen, i64 %i
  store i8 %r1, ptr addrspace(1) %at, align 1
  ret void
}
