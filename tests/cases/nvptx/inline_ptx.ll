; about: inline PTX is refused by its text
; error: the inline PTX `mov.u32 \$0, %smid;` cannot
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %out) {
  %id = call i32 asm "mov.u32 $0, %smid;", "=r"()
  store i32 %id, ptr %out
  ret void
}
