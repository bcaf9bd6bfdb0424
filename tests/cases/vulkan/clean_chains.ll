; about: typed access stays an access chain on the program's own types, also through a pointer that a loop advances
; flags: --target-env vulkan1.3
; run: k global=1
; inout: i32 1 2 3 4 5 6 7 8 -> 1 2 3 4 5 6 60 8
; in: i32 10 0 20 0 30 0
; value: i32 1
; has: OpAccessChain %_ptr_StorageBuffer_uint %cells %uint_0 %\d+ %uint_1 %\d+
; has: OpTypeRuntimeArray %v2uint
; has: OpDecorate %pairs NonWritable
; lacks: OpBitcast|OpShiftRight|OpUDiv|VariablePointers|Int8|Int64
target triple = "spirv64-unknown-unknown"

%cell = type { i32, [3 x i32] }

define spir_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %pairs, i32 %n) {
entry:
  %end = getelementptr i8, ptr addrspace(1) %pairs, i64 24
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %pairs, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %pair = load <2 x i32>, ptr addrspace(1) %p, align 8
  %x = extractelement <2 x i32> %pair, i32 0
  %more = add i32 %sum, %x
  %next = getelementptr i8, ptr addrspace(1) %p, i64 8
  %done = icmp eq ptr addrspace(1) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %i = zext i32 %n to i64
  %inside = and i32 %n, 1
  %to = getelementptr %cell, ptr addrspace(1) %cells, i64 %i, i32 1, i32 %inside
  store i32 %more, ptr addrspace(1) %to, align 4
  ret void
}
