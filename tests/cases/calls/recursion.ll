; about: two calls in one function, a mutual recursion that is entered at both ends, and a call inside a loop that passes a local's address
; portable: yes
; run: k global=4 local=2
; inout: i32 0 1 6 9 -> 1000001 11 1000639 5144
target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)

define internal i32 @fibonacci(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %a = sub i32 %n, 1
  %x = call i32 @fibonacci(i32 %a)
  %b = sub i32 %n, 2
  %y = call i32 @fibonacci(i32 %b)
  %sum = add i32 %x, %y
  ret i32 %sum
done:
  ret i32 %n
}

define internal i1 @even(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %more
more:
  %m = sub i32 %n, 1
  %r = call i1 @odd(i32 %m)
  ret i1 %r
yes:
  ret i1 true
}

define internal i1 @odd(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %no, label %more
more:
  %m = sub i32 %n, 1
  %r = call i1 @even(i32 %m)
  ret i1 %r
no:
  ret i1 false
}

; Stores 2^n - 1: for each i below n, one more than it gives for i.
define internal void @count(i32 %n, ptr %out) {
entry:
  %part = alloca i32, align 16
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %step, label %done
step:
  store i32 0, ptr %part
  %skip = icmp eq i32 %i, 0
  br i1 %skip, label %join, label %deeper
deeper:
  call void @count(i32 %i, ptr %part)
  br label %join
join:
  %got = load i32, ptr %part
  %with = add i32 %total, %got
  %sum = add i32 %with, 1
  %next = add i32 %i, 1
  br label %test
done:
  store i32 %total, ptr %out
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %counted = alloca i32
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %n = load i32, ptr addrspace(1) %at
  %f = call i32 @fibonacci(i32 %n)
  call void @count(i32 %n, ptr %counted)
  %c = load i32, ptr %counted
  %tens = mul i32 %c, 10
  %is_even = call i1 @even(i32 %n)
  %is_odd = call i1 @odd(i32 %n)
  %e = select i1 %is_even, i32 1000000, i32 0
  %o = select i1 %is_odd, i32 0, i32 1
  %fc = add i32 %f, %tens
  %eo = add i32 %e, %o
  %r = add i32 %fc, %eo
  store i32 %r, ptr addrspace(1) %at
  ret void
}
