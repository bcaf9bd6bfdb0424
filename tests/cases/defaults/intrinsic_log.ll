; about: llvm.log with no afn keeps its relative precision near 1
; pending: vulkan
; portable: yes
; run: k global=3
; in: f32 0.99999994 1.0001 0.999
; out: f32 -5.9604645e-08 0.000100011595 -0.0010004875 ulp=3
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.log.f32(float)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x.in, i64 %i
  %x = load float, ptr addrspace(1) %x.at
  %r = call float @llvm.log.f32(float %x)
  %at = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %r, ptr addrspace(1) %at
  ret void
}
