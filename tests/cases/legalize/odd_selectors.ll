; about: booleans, odd and wide integers as the selector of a switch, an address index and a lane index
; portable: yes
; run: k global=4
; in: i32 10 20 30 40
; out: i32 1110 1221 2032 3143
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %table, ptr addrspace(1) %out) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %wide = zext i64 %i to i100
  %high = shl i100 %wide, 70
  switch i100 %high, label %join [ i100 2361183241434822606848, label %two  i100 3541774862152233910272, label %three
                                   i100 1, label %three ]
two:
  br label %join
three:
  br label %join
join:
  %thousands = phi i32 [ 1000, %entry ], [ 2000, %two ], [ 3000, %three ]
  %back = trunc i64 %i to i3
  %index = add i3 %back, -4
  %end = getelementptr i32, ptr addrspace(1) %table, i128 4
  %at = getelementptr i32, ptr addrspace(1) %end, i3 %index
  %tens = load i32, ptr addrspace(1) %at
  %ones = extractelement <4 x i32> <i32 0, i32 1, i32 2, i32 3>, i100 %wide
  %odd = trunc i64 %i to i1
  %late = icmp ugt i64 %i, 1
  %pair = insertelement <2 x i32> <i32 100, i32 100>, i32 0, i1 %odd
  switch i1 %late, label %early [ i1 true, label %done ]
early:
  %step = extractelement <2 x i32> <i32 100, i32 200>, i1 %odd
  br label %done
done:
  %chosen = phi i32 [ %step, %early ], [ -1, %join ]
  %first = extractelement <2 x i32> %pair, i32 0
  %hundreds = select i1 %late, i32 %first, i32 %chosen
  %a = add i32 %thousands, %hundreds
  %b = add i32 %tens, %ones
  %sum = add i32 %a, %b
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
