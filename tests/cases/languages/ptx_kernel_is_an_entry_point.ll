; about: under the --mtriple that the error message advises, a ptx_kernel must not silently become a plain function
; pending: opencl
; flags: --mtriple=spirv64
; has: OpEntryPoint Kernel .* "k"
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
