; about: the flags that clang's HIP driver gives to llvm-spirv
; pending: opencl
; flags: --spirv-max-version=1.1 --spirv-ext=+all
; run: k global=1 local=1
; out: i32 7
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
