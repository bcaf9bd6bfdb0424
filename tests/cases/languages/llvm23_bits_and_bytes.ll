; about: LLVM 23 has byte types, parallel deposit and extraction, masked division, elementwise atomics and more spellings of floats
; portable: yes
; run: k global=1
; inout: u32 0xabcd 0xf0f0 7 0 0 0 0 -> 0xc0d0 0xac 9 3 0x41400000 0xff800005 0x3f800001
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %bytes = load b32, ptr addrspace(1) %p
  %x = bitcast b32 %bytes to i32
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %mask = load i32, ptr addrspace(1) %p1
  %spread = call i32 @llvm.pdep.i32(i32 %x, i32 %mask)
  %packed = call i32 @llvm.pext.i32(i32 %x, i32 %mask)
  store i32 %spread, ptr addrspace(1) %p
  store i32 %packed, ptr addrspace(1) %p1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i32 2
  %divisors = load <2 x i32>, ptr addrspace(1) %p2, align 4
  %quotients = call <2 x i32> @llvm.masked.udiv.v2i32(<2 x i32> splat (i32 14), <2 x i32> %divisors, <2 x i1> <i1 true, i1 false>)
  %steps = insertelement <2 x i32> %quotients, i32 3, i32 1
  %old = atomicrmw elementwise add ptr addrspace(1) %p2, <2 x i32> %steps syncscope("device") monotonic, align 8
  %p4 = getelementptr i32, ptr addrspace(1) %p, i32 4
  %floats = bitcast <3 x float> <float 0x1.8p+3, float -snan(0x5), float 1.00000005960464477539062500000000001> to <3 x i32>
  store <3 x i32> %floats, ptr addrspace(1) %p4, align 4
  ret void
}
