; about: of all the invocations, one initializes a local static of C++, and all see the result
; portable: yes
; launcher: yes
; run: k global=16 local=8
; out: i32 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5 5
target triple = "spirv64"

@guard = internal global i64 0
@value = internal global i32 0

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @__cxa_guard_acquire(ptr)
declare void @__cxa_guard_release(ptr)

define spir_kernel void @k(ptr %out) {
  %state = load atomic i8, ptr @guard acquire, align 8
  %is_new = icmp eq i8 %state, 0
  br i1 %is_new, label %ask, label %use
ask:
  %is_first = call i32 @__cxa_guard_acquire(ptr @guard)
  %must = icmp ne i32 %is_first, 0
  br i1 %must, label %initialize, label %use
initialize:
  %old = atomicrmw add ptr @value, i32 5 monotonic
  call void @__cxa_guard_release(ptr @guard)
  br label %use
use:
  %v = load i32, ptr @value
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr %out, i64 %i
  store i32 %v, ptr %at
  ret void
}
