; about: LLVM 23 prints infinities and NaNs as words; clang 23 does so for OpenCL's INFINITY and NAN
; pending: opencl vulkan
; portable: yes
; run: k global=1
; out: u32 0x7f800000 0xff800000 0x7fc00000 0x7fffffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  store <4 x float> <float +inf, float -inf, float +qnan, float +nan(0x3FFFFF)>, ptr addrspace(1) %out, align 4
  ret void
}
