; about: clang calls C's erff where LLVM has no intrinsic; OpenCL.std has the same function
; pending: opencl vulkan
; portable: yes
; run: k global=1 local=1
; inout: f32 0.5 -> 0.5204999 abs=0.00001
target triple = "spirv64"
declare spir_func float @erff(float)
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %y = call spir_func float @erff(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}
