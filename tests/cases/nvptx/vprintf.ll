; about: vprintf takes its values from a buffer by its format, which OpenCL C spells with one `l`
; portable: yes
; has: OpExtInst .* printf %\w+ %\w+ %\w+ %\w+$
; lacks: OpExtension
; lacks: OpTypePointer Generic
target triple = "nvptx64-nvidia-cuda"
@format = private constant [14 x i8] c"%s %d %lld%%\0A\00"
@name = private constant [2 x i8] c"n\00"
declare i32 @vprintf(ptr, ptr)
define ptx_kernel void @k(i32 %small, i64 %large) {
  %values = alloca { ptr, i32, i64 }
  store ptr @name, ptr %values
  %second = getelementptr i8, ptr %values, i32 8
  store i32 %small, ptr %second
  %third = getelementptr i8, ptr %values, i32 16
  store i64 %large, ptr %third
  %count = call i32 @vprintf(ptr @format, ptr %values)
  ret void
}
