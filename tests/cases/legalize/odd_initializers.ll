; about: constants of odd types keep their offsets and their packing in memory
; portable: yes
; run: k global=2
; out: u64 1 0xabcdef 2 50 7 5 0x21 9 0 0xffffff 0xffffffffffffffff 5 0xffffffffffffffff 2 0x0f 8
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

%row = type { i1, i24, [0 x i64], i128, <5 x i32>, i48, <3 x i3>, <2 x i4>, i8 }

@rows = internal addrspace(2) constant [2 x %row] [
  %row { i1 true, i24 u0xabcdef, [0 x i64] zeroinitializer, i128 36893488147419103233,
         <5 x i32> <i32 10, i32 20, i32 30, i32 40, i32 50>, i48 7, <3 x i3> <i3 1, i3 0, i3 -3>, <2 x i4> <i4 1, i4 2>, i8 9 },
  %row { i1 false, i24 -1, [0 x i64] zeroinitializer, i128 -1,
         <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5>, i48 -1, <3 x i3> <i3 0, i3 1, i3 2>, <2 x i4> <i4 -1, i4 0>, i8 8 }]

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr [2 x %row], ptr addrspace(2) @rows, i64 0, i64 %i
  %row = load %row, ptr addrspace(2) %at
  %flag = extractvalue %row %row, 0
  %v0 = zext i1 %flag to i64
  %triple = extractvalue %row %row, 1
  %v1 = zext i24 %triple to i64
  %wide = extractvalue %row %row, 3
  %top = lshr i128 %wide, 64
  %v2 = trunc i128 %top to i64
  %lane.at = getelementptr %row, ptr addrspace(2) %at, i64 0, i32 4, i64 4
  %lane = load i32, ptr addrspace(2) %lane.at
  %v3 = zext i32 %lane to i64
  %six = extractvalue %row %row, 5
  %v4 = sext i48 %six to i64
  %small = extractvalue %row %row, 6
  %third = extractelement <3 x i3> %small, i32 2
  %v5 = zext i3 %third to i64
  %nibbles.at = getelementptr %row, ptr addrspace(2) %at, i64 0, i32 7
  %nibbles = load i8, ptr addrspace(2) %nibbles.at
  %v6 = zext i8 %nibbles to i64
  %last = extractvalue %row %row, 8
  %v7 = zext i8 %last to i64
  %a0 = insertelement <8 x i64> poison, i64 %v0, i32 0
  %a1 = insertelement <8 x i64> %a0, i64 %v1, i32 1
  %a2 = insertelement <8 x i64> %a1, i64 %v2, i32 2
  %a3 = insertelement <8 x i64> %a2, i64 %v3, i32 3
  %a4 = insertelement <8 x i64> %a3, i64 %v4, i32 4
  %a5 = insertelement <8 x i64> %a4, i64 %v5, i32 5
  %a6 = insertelement <8 x i64> %a5, i64 %v6, i32 6
  %a7 = insertelement <8 x i64> %a6, i64 %v7, i32 7
  %to = getelementptr <8 x i64>, ptr addrspace(1) %out, i64 %i
  store <8 x i64> %a7, ptr addrspace(1) %to, align 8
  ret void
}
