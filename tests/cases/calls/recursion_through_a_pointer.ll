; about: a function calls itself through a table; one with the same signature whose address nobody takes is no candidate
; portable: yes
; run: k global=3
; inout: i32 0 3 5 -> 1 6 120
target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @missing(i32)

@steps = private constant [2 x ptr] [ptr @one, ptr @times]

define internal i32 @one(i32 %n) {
  ret i32 1
}

define internal i32 @times(i32 %n) {
  %m = sub i32 %n, 1
  %r = call i32 @factorial(i32 %m)
  %p = mul i32 %r, %n
  ret i32 %p
}

define i32 @unreached(i32 %n) {
  %r = call i32 @missing(i32 %n)
  ret i32 %r
}

define internal i32 @factorial(i32 %n) {
  %more = icmp ne i32 %n, 0
  %index = zext i1 %more to i64
  %at = getelementptr ptr, ptr @steps, i64 %index
  %step = load ptr, ptr %at
  %r = call i32 %step(i32 %n)
  ret i32 %r
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %n = load i32, ptr addrspace(1) %at
  %r = call i32 @factorial(i32 %n)
  store i32 %r, ptr addrspace(1) %at
  ret void
}
