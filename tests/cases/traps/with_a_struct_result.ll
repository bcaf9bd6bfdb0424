; about: a function that returns through `sret` and can trap gives the trap's number, so the attribute must go
; portable: yes
; lacks: Sret
; run: k global=1
; inout: i32 4 -> 5
target triple = "spirv64"

declare void @llvm.trap()

define internal void @next(ptr sret({ i32 }) %result, i32 %x) noinline {
  %is_last = icmp eq i32 %x, -1
  br i1 %is_last, label %fail, label %fine
fail:
  call void @llvm.trap()
  unreachable
fine:
  %y = add i32 %x, 1
  store i32 %y, ptr %result
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %result = alloca { i32 }
  %x = load i32, ptr addrspace(1) %p
  call void @next(ptr sret({ i32 }) %result, i32 %x)
  %y = load i32, ptr %result
  store i32 %y, ptr addrspace(1) %p
  ret void
}
