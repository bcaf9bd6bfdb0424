; about: a function that can trap gets a result, which one with an `sret` parameter must not have
; portable: yes
; run: k global=1
; out: i32 5
; value: i32 5
; lacks: Sret
target triple = "nvptx64-nvidia-cuda"
define internal void @checked(ptr sret(i32) %result, i32 %x) noinline {
  %is_bad = icmp eq i32 %x, 0
  br i1 %is_bad, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  store i32 %x, ptr %result
  ret void
}
define ptx_kernel void @k(ptr %out, i32 %x) {
  %result = alloca i32
  call void @checked(ptr sret(i32) %result, i32 %x)
  %y = load i32, ptr %result
  store i32 %y, ptr %out
  ret void
}
