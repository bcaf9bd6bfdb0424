; about: a variable that starts as the address of another is moved on by the kernel
; flags: --device-addresses
; portable: yes
; launcher: yes
; run: k global=1
; out: i32 4 9
target triple = "spirv64"

@numbers = internal global [2 x i32] [i32 4, i32 9]
@cursor = internal global ptr @numbers

define internal i32 @next() noinline {
  %at = load volatile ptr, ptr @cursor
  %after = getelementptr i32, ptr %at, i64 1
  store volatile ptr %after, ptr @cursor
  %v = load i32, ptr %at
  ret i32 %v
}

define spir_kernel void @k(ptr %out) {
  %a = call i32 @next()
  %b = call i32 @next()
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %a, ptr %out
  store i32 %b, ptr %second
  ret void
}
