; about: the length of a tiny vector is tiny or zero, and never a NaN
; pending: vulkan
; portable: yes
; run: k global=2
; in: f32 1e-40 3
; in: f32 0 4
; out: f32 1e-40 5 ulp=4 abs=1e-38
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z6lengthDv2_f(<2 x float>)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %y.in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x.in, i64 %i
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y.in, i64 %i
  %y = load float, ptr addrspace(1) %y.at
  %v = insertelement <2 x float> zeroinitializer, float %x, i32 0
  %w = insertelement <2 x float> %v, float %y, i32 1
  %r = call spir_func float @_Z6lengthDv2_f(<2 x float> %w)
  %at = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %r, ptr addrspace(1) %at
  ret void
}
