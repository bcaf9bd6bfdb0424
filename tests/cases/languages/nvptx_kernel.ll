; about: the least that CUDA, Rust, Zig, D and numba emit: ptx_kernel, flat pointers and a thread id
; pending: opencl vulkan
; portable: yes
; run: k global=4 local=4
; out: i32 0 1 2 3
target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define ptx_kernel void @k(ptr %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %to
  ret void
}
