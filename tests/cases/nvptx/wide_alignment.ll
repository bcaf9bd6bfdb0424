; about: NVPTX aligns an i128 to 16 bytes, in a constant, in a variable and in a buffer
; portable: yes
; run: k global=1
; inout: i32 0 0 0 0 0 0 0 0 0 0 -> 3 0 0 0 4 0 0 0 2 4
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
%pair = type { i32, i128 }
@pairs = internal constant [2 x %pair] [%pair { i32 1, i128 2 }, %pair { i32 3, i128 4 }]
define ptx_kernel void @k(ptr %out) {
  %copy = alloca %pair
  %second = load %pair, ptr getelementptr ([2 x %pair], ptr @pairs, i32 0, i32 1)
  store %pair %second, ptr %out
  store %pair %second, ptr %copy
  %in_constant = load i32, ptr getelementptr (i8, ptr @pairs, i32 16)
  %after = getelementptr %pair, ptr %out, i32 1
  store i32 %in_constant, ptr %after
  %wide = getelementptr i8, ptr %copy, i32 16
  %in_variable = load i32, ptr %wide
  %last = getelementptr i32, ptr %out, i32 9
  store i32 %in_variable, ptr %last
  ret void
}
