; about: calls through pointers of two signatures, whose dispatchers must not share a name
; portable: yes
; run: k global=2 local=2
; out: i32 4 9
target triple = "nvptx64-nvidia-cuda"
define i32 @one() { ret i32 1 }
define i32 @three() { ret i32 3 }
define i32 @plus_three(i32 %x) {
  %y = add i32 %x, 3
  ret i32 %y
}
define i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define ptx_kernel void @k(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp eq i32 %thread, 0
  %source = select i1 %is_first, ptr @one, ptr @three
  %step = select i1 %is_first, ptr @plus_three, ptr @square
  %x = call i32 %source()
  %y = call i32 %step(i32 %x)
  %to = getelementptr i32, ptr %out, i32 %thread
  store i32 %y, ptr %to
  ret void
}
