; about: llvm.sin with no afn is a sine for large angles too
; pending: vulkan
; portable: yes
; run: k global=3
; in: f32 1000000000.0 10000000000000.0 1000000.0
; out: f32 0.5458434 0.96887577 -0.3499935 ulp=4
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.sin.f32(float)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x.in, i64 %i
  %x = load float, ptr addrspace(1) %x.at
  %r = call float @llvm.sin.f32(float %x)
  %at = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %r, ptr addrspace(1) %at
  ret void
}
