; about: aligned fills, copies and moves go by words, and a length that is no multiple of four ends in bytes
; portable: yes
; run: k global=1
; value: u32 7
; inout: u8 1 2 3 4 5 6 7 8 9 10 11 12 -> 7 7 7 7 7 7 7 8 9 10 11 12
; inout: u8 1 2 3 4 5 6 7 8 9 10 11 12 -> 1 2 3 4 7 7 7 7 7 7 7 12
; inout: u32 1 2 3 4 5 6 7 8 9 -> 1 1 2 3 4 5 6 7 9
; inout: u16 1 2 3 4 5 6 -> 1 1 2 3 5 6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(i32 %n, ptr addrspace(1) %filled, ptr addrspace(1) %copied, ptr addrspace(1) %words,
                           ptr addrspace(1) %halves) {
  %byte = trunc i32 %n to i8
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 4 %filled, i8 %byte, i32 %n, i1 false)
  %copied.at = getelementptr i8, ptr addrspace(1) %copied, i64 4
  %odd = zext i32 %n to i40
  call void @llvm.memcpy.p1.p1.i40(ptr addrspace(1) align 4 %copied.at, ptr addrspace(1) align 4 %filled, i40 %odd, i1 true)
  %words.at = getelementptr i32, ptr addrspace(1) %words, i64 1
  %bytes = shl i32 %n, 2
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %words.at, ptr addrspace(1) align 4 %words, i32 %bytes, i1 false)
  %halves.at = getelementptr i16, ptr addrspace(1) %halves, i64 1
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 2 %halves.at, ptr addrspace(1) align 2 %halves, i32 6, i1 false)
  ret void
}

declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)
declare void @llvm.memcpy.p1.p1.i40(ptr addrspace(1), ptr addrspace(1), i40, i1)
declare void @llvm.memmove.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)
