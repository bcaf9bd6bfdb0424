; about: a number is a manifest constant, and what depends on the address of a global is not
; run: k global=1
; out: i32 1 1 1 0 0
target triple = "spirv64-unknown-unknown"

@counter = addrspace(1) global i32 0

define spir_kernel void @k(ptr addrspace(1) %out) {
  %integer = call i1 @llvm.is.constant.i32(i32 7)
  %float = call i1 @llvm.is.constant.f32(float 1.0)
  %vector = call i1 @llvm.is.constant.v2i32(<2 x i32> <i32 1, i32 2>)
  %address = call i1 @llvm.is.constant.p1(ptr addrspace(1) @counter)
  %number = call i1 @llvm.is.constant.i64(i64 ptrtoint (ptr addrspace(1) @counter to i64))
  %a = insertelement <5 x i1> poison, i1 %integer, i32 0
  %b = insertelement <5 x i1> %a, i1 %float, i32 1
  %c = insertelement <5 x i1> %b, i1 %vector, i32 2
  %d = insertelement <5 x i1> %c, i1 %address, i32 3
  %e = insertelement <5 x i1> %d, i1 %number, i32 4
  %answers = zext <5 x i1> %e to <5 x i32>
  store <5 x i32> %answers, ptr addrspace(1) %out, align 4
  ret void
}
