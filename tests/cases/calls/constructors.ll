; about: global constructors run by their priorities before any kernel, and may leave the address of a function
; portable: yes
; lacks: Initializer
; run: k global=1
; out: i32 70
target triple = "spirv64"

%entry = type { i32, ptr, ptr }

@state = internal global i32 2
@step = internal global ptr null
@__dso_handle = external global i8
@llvm.global_ctors = appending global [2 x %entry] [%entry { i32 200, ptr @late, ptr null }, %entry { i32 100, ptr @early, ptr null }]

declare i32 @__cxa_atexit(ptr, ptr, ptr)

define internal i32 @times_ten(i32 %x) {
  %r = mul i32 %x, 10
  ret i32 %r
}

define internal void @early() {
  %old = load i32, ptr @state
  %new = mul i32 %old, 3
  store i32 %new, ptr @state
  store ptr @times_ten, ptr @step
  call i32 @__cxa_atexit(ptr @late, ptr null, ptr @__dso_handle)
  ret void
}

define internal void @late() {
  %old = load i32, ptr @state
  %new = add i32 %old, 1
  store i32 %new, ptr @state
  ret void
}

define spir_kernel void @k(ptr %out) {
  %x = load i32, ptr @state
  %step = load ptr, ptr @step
  %r = call i32 %step(i32 %x)
  store i32 %r, ptr %out
  ret void
}
