; about: a constant ring of nodes in the default address space, whose initializers lead back to themselves
; portable: yes
; run: k global=4
; out: i32 5 7 5 7
target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)

@a = private constant { i32, ptr } { i32 5, ptr @b }
@b = private constant { i32, ptr } { i32 7, ptr @a }

define spir_kernel void @k(ptr %out) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %walk
walk:
  %node = phi ptr [ @a, %entry ], [ %next, %walk ]
  %left = phi i64 [ %i, %entry ], [ %fewer, %walk ]
  %link = getelementptr i8, ptr %node, i64 8
  %next = load ptr, ptr %link
  %fewer = sub i64 %left, 1
  %stops = icmp eq i64 %left, 0
  br i1 %stops, label %done, label %walk
done:
  %v = load i32, ptr %node
  %at = getelementptr i32, ptr %out, i64 %i
  store i32 %v, ptr %at
  ret void
}
