; about: constants in address space 0, as Julia and Rust leave them, are indexed, copied and chosen against a local variable
; pending: opencl
; portable: yes
; run: k global=4
; out: i64 110 25 130 45
target triple = "spirv64-unknown-unknown"

@hundred = private unnamed_addr constant i64 100
@tens = private unnamed_addr constant [4 x i64] [i64 10, i64 20, i64 30, i64 40]

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i64 @fetch(ptr %p) noinline {
  %v = load i64, ptr %p
  ret i64 %v
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %five = alloca i64
  store i64 5, ptr %five
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %odd = trunc i64 %i to i1
  %p = select i1 %odd, ptr %five, ptr @hundred
  %a = call spir_func i64 @fetch(ptr %p)
  %ten.at = getelementptr inbounds [4 x i64], ptr @tens, i64 0, i64 %i
  %b = call spir_func i64 @fetch(ptr %ten.at)
  %r = add i64 %a, %b
  %out.at = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %i
  store i64 %r, ptr addrspace(1) %out.at
  ret void
}
