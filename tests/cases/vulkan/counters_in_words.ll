; about: counting in size_t needs no 64-bit integers, and is still right past 32 bits
; portable: vulkan
; lacks: OpCapability Int64
; run: k global=1
; out: u32 4 3 1
; value: u32 4294967294
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %word) {
entry:
  %start = zext i32 %word to i64
  br label %rise
rise:
  %i = phi i64 [ %start, %entry ], [ %next, %rise ]
  %turns = phi i32 [ 1, %entry ], [ %more, %rise ]
  %next = add nuw nsw i64 %i, 1
  %more = add i32 %turns, 1
  %goes_on = icmp ult i64 %next, 4294967298
  br i1 %goes_on, label %rise, label %fall
fall:
  %j = phi i64 [ 2, %rise ], [ %previous, %fall ]
  %previous = add nsw i64 %j, -2
  %is_done = icmp eq i64 %previous, -6
  br i1 %is_done, label %done, label %fall
done:
  store i32 %turns, ptr addrspace(1) %out
  %size = sub i64 %j, -7
  %third = trunc i64 %size to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %third, ptr addrspace(1) %second
  %high = lshr i64 %next, 32
  %carry = trunc i64 %high to i32
  %last = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %carry, ptr addrspace(1) %last
  ret void
}
