; about: llvm.pow with no afn compounds a small rate over many periods
; pending: vulkan
; portable: yes
; run: k global=2
; in: f32 1.0001 0.9999986
; in: f32 10000.0 28500918.0
; out: f32 2.718597 1.0744583e-17 ulp=16
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.pow.f32(float, float)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %y.in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x.in, i64 %i
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y.in, i64 %i
  %y = load float, ptr addrspace(1) %y.at
  %r = call float @llvm.pow.f32(float %x, float %y)
  %at = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %r, ptr addrspace(1) %at
  ret void
}
