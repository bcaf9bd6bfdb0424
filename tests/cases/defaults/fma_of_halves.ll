; about: fma of halves rounds once, so the product may leave the range and a residual is exact
; pending: vulkan
; portable: vulkan
; run: k global=2
; in: f16 300 0x1.004p0
; in: f16 300 0x1.004p0
; in: f16 -60000 -0x1.008p0
; out: f16 30000 0x1p-20
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func half @_Z3fmaDhDhDh(half, half, half)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %y.in, ptr addrspace(1) %z.in, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds half, ptr addrspace(1) %x.in, i64 %i
  %x = load half, ptr addrspace(1) %x.at
  %y.at = getelementptr inbounds half, ptr addrspace(1) %y.in, i64 %i
  %y = load half, ptr addrspace(1) %y.at
  %z.at = getelementptr inbounds half, ptr addrspace(1) %z.in, i64 %i
  %z = load half, ptr addrspace(1) %z.at
  %r = call spir_func half @_Z3fmaDhDhDh(half %x, half %y, half %z)
  %at = getelementptr inbounds half, ptr addrspace(1) %out, i64 %i
  store half %r, ptr addrspace(1) %at
  ret void
}
