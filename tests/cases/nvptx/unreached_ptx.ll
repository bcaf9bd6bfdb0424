; about: inline PTX and textures that no kernel reaches do no harm, and assembly with no text is its operand
; portable: yes
; run: k global=1
; out: i32 7
target triple = "nvptx64-nvidia-cuda"
define i32 @unused(i64 %texture) {
  %id = call i32 asm "mov.u32 $0, %smid;", "=r"()
  %width = call i32 @llvm.nvvm.txq.width(i64 %texture)
  ret i32 %width
}
define ptx_kernel void @k(ptr %out) {
  %hidden = call i32 asm sideeffect "", "=r,0"(i32 7)
  store i32 %hidden, ptr %out
  ret void
}
