; about: every instruction and kind of constant, with forward references; the reader's tests also respell and assemble it
; run: k global=1
; in: i32 7 -3
; out: i32 4 10 -21 -2 1 28 -1 5 -1 -6 1 7 65533 -3 30 20 3 21 99 7 8 9 104 11 2 3
; out: f32 4.0 10.0 -21.0 1.0 -7.0 0.5 -3.0 1.5
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64-unknown-unknown"

%pair = type { i32, [2 x i16] }
%"a name; with {odd} bytes" = type <{ i8, %pair }>

@table = internal addrspace(2) constant [3 x i32] [i32 10, i32 20, i32 30], align 4
@last = internal alias i32, getelementptr inbounds ([3 x i32], ptr addrspace(2) @table, i64 0, i64 2)
@text = private unnamed_addr addrspace(2) constant [5 x i8] c"h};\22\00", align 1
@packed = internal addrspace(2) constant %"a name; with {odd} bytes" <{ i8 1, %pair { i32 2, [2 x i16] [i16 3, i16 11] } }>
@counter = internal addrspace(3) global i32 undef, align 4

define spir_kernel void @k(ptr addrspace(1) noundef readonly align 4 %in, ptr addrspace(1) noalias %ints, ptr addrspace(1) %floats) #0 {
entry:
  %slot = alloca %pair, align 4
  %both = load <2 x i32>, ptr addrspace(1) %in, align 4, !nontemporal !0
  %a = extractelement <2 x i32> %both, i64 0
  %b = extractelement <2 x i32> %both, i32 1
  br label %integers

"größe":
  %x = sitofp i32 %a to float
  %wide = sitofp i32 %b to double
  %y = fptrunc double %wide to float
  %0 = fadd nnan float %x, %y
  %1 = fsub float %x, %y
  %2 = fmul float %x, %y
  %3 = frem float %x, %y
  %4 = fneg float %x
  %5 = fdiv float %3, 2.000000e+00
  %less = fcmp olt float %x, %y
  %6 = select i1 %less, float %x, float %y
  %7 = insertelement <4 x float> poison, float %0, i64 0
  %8 = insertelement <4 x float> %7, float %1, i64 1
  %9 = insertelement <4 x float> %8, float %2, i64 2
  %10 = insertelement <4 x float> %9, float %3, i32 %three
  %11 = insertelement <4 x float> splat (float 0x3FF8000000000000), float %4, i64 0
  %12 = insertelement <4 x float> %11, float %5, i64 1
  %13 = insertelement <4 x float> %12, float %6, i64 2
  %14 = shufflevector <4 x float> %10, <4 x float> %13, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  store <8 x float> %14, ptr addrspace(1) %floats, align 4
  ret void

integers:
  %sum = add nsw i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 0, i32 %sum)
  %difference = sub i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 1, i32 noundef %difference) nounwind
  %product = mul i32 %a, %b
  tail call spir_func void @put(ptr addrspace(1) %ints, i64 2, i32 %product) #0
  %quotient = sdiv i32 %a, %b
  call spir_func void (ptr addrspace(1), i64, i32) @put(ptr addrspace(1) %ints, i64 3, i32 %quotient)
  %remainder = srem i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 4, i32 %remainder)
  %left = shl nuw i32 %a, 2
  call spir_func void @put(ptr addrspace(1) %ints, i64 5, i32 %left)
  %right = ashr i32 %b, 2
  call spir_func void @put(ptr addrspace(1) %ints, i64 6, i32 %right)
  %and = and i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 7, i32 %and)
  %or = or i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 8, i32 %or)
  %xor = xor i32 %a, %b
  call spir_func void @put(ptr addrspace(1) %ints, i64 9, i32 %xor)
  %below = icmp ult i32 %a, %b
  %bit = zext i1 %below to i32
  call spir_func void @put(ptr addrspace(1) %ints, i64 10, i32 %bit)
  %top = lshr i32 %b, 29
  call spir_func void @put(ptr addrspace(1) %ints, i64 11, i32 %top)
  %short = trunc i32 %b to i16
  %unsigned = zext i16 %short to i32
  call spir_func void @put(ptr addrspace(1) %ints, i64 12, i32 %unsigned)
  %signed = sext i16 %short to i32
  call spir_func void @put(ptr addrspace(1) %ints, i64 13, i32 %signed)
  %aliased = load i32, ptr addrspace(2) @last, align 4
  call spir_func void @put(ptr addrspace(1) %ints, i64 14, i32 %aliased)
  %middle = load i32, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4), align 4
  call spir_func void @put(ptr addrspace(1) %ints, i64 15, i32 %middle)
  %half = udiv i32 %a, 2
  %three = freeze i32 %half
  call spir_func void @put(ptr addrspace(1) %ints, i64 16, i32 %three)
  br label %loop

loop:
  %count = phi i32 [ 0, %integers ], [ %next, %loop ]
  %total = phi i32 [ 0, %integers ], [ %more, %loop ]
  %more = add i32 %total, %count
  %next = add nuw nsw i32 %count, 1
  %again = icmp slt i32 %next, %a
  br i1 %again, label %loop, label %choose, !llvm.loop !1

choose:
  call spir_func void @put(ptr addrspace(1) %ints, i64 17, i32 %more)
  switch i32 %b, label %never [
    i32 -3, label %memory
    i32 5, label %memory
  ]

never:
  unreachable

memory:
  %chosen = phi i32 [ 99, %choose ], [ 99, %choose ]
  call spir_func void @put(ptr addrspace(1) %ints, i64 18, i32 %chosen)
  store atomic i32 %a, ptr addrspace(3) @counter syncscope("workgroup") release, align 4
  %before = atomicrmw add ptr addrspace(3) @counter, i32 1 monotonic, align 4
  call spir_func void @put(ptr addrspace(1) %ints, i64 19, i32 %before)
  %exchange = cmpxchg weak ptr addrspace(3) @counter, i32 8, i32 9 acq_rel acquire, align 4
  %old = extractvalue { i32, i1 } %exchange, 0
  call spir_func void @put(ptr addrspace(1) %ints, i64 20, i32 %old)
  fence syncscope("workgroup") seq_cst
  %after = load atomic i32, ptr addrspace(3) @counter acquire, align 4
  call spir_func void @put(ptr addrspace(1) %ints, i64 21, i32 %after)
  %letter = load volatile i8, ptr addrspace(2) @text, align 1
  %code = zext nneg i8 %letter to i32
  call spir_func void @put(ptr addrspace(1) %ints, i64 22, i32 %code)
  call void @llvm.memcpy.p0.p2.i64(ptr align 4 %slot, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @packed, i64 1), i64 8, i1 false)
  %copy = load %pair, ptr %slot, align 4
  %member = extractvalue %pair %copy, 1, 1
  %eleven = zext i16 %member to i32
  call spir_func void @put(ptr addrspace(1) %ints, i64 23, i32 %eleven)
  %changed = insertvalue %pair %copy, i16 0, 1, 1
  store %pair %changed, ptr %slot, align 4
  %lanes = load <2 x i32>, ptr %slot, align 4
  %word = bitcast <2 x i32> %lanes to i64
  %address = ptrtoint ptr addrspace(1) %ints to i64
  %moved = add i64 %address, 96
  %tail = inttoptr i64 %moved to ptr addrspace(1)
  store i64 %word, ptr addrspace(1) %tail, align 4
  br label %"größe"
}

define internal spir_func void @put(ptr addrspace(1) %0, i64 %1, i32 %2) #0 {
  %4 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %1
  store i32 %2, ptr addrspace(1) %4, align 4
  ret void
}

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1 immarg)

attributes #0 = { nounwind "key"="value" }

!0 = !{i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
