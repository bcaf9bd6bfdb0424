; about: a kernel for NVPTX reads a variable that nothing defines
; error: `elsewhere` has no definition
target triple = "nvptx64-nvidia-cuda"
@elsewhere = external addrspace(1) global i32

define ptx_kernel void @k(ptr %p) {
  %x = load i32, ptr addrspace(1) @elsewhere
  store i32 %x, ptr %p
  ret void
}
