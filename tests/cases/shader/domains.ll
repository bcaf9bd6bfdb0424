; about: outside their domains, square roots, logarithms and inverse sines give what C does
; flags: --target-env vulkan1.3
; run: k global=7
; in: f32 -4 -1 0 0.25 1 4 nan
; out: f32 nan nan nan nan nan nan nan nan -1.57079633 3.14159265 0 -inf -inf 0 1.57079633 0.5 -1.38629436 -2 0.252680255 1.31811607 1 0 0 1.57079633 0 2 1.38629436 2 nan nan nan nan nan nan nan abs=1e-3
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %px = getelementptr float, ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %px
  %r0 = call float @llvm.sqrt.f32(float %x)
  %q0 = getelementptr [5 x float], ptr addrspace(1) %out, i64 %id, i64 0
  store float %r0, ptr addrspace(1) %q0
  %r1 = call float @llvm.log.f32(float %x)
  %q1 = getelementptr [5 x float], ptr addrspace(1) %out, i64 %id, i64 1
  store float %r1, ptr addrspace(1) %q1
  %r2 = call float @llvm.log2.f32(float %x)
  %q2 = getelementptr [5 x float], ptr addrspace(1) %out, i64 %id, i64 2
  store float %r2, ptr addrspace(1) %q2
  %r3 = call float @llvm.asin.f32(float %x)
  %q3 = getelementptr [5 x float], ptr addrspace(1) %out, i64 %id, i64 3
  store float %r3, ptr addrspace(1) %q3
  %r4 = call float @llvm.acos.f32(float %x)
  %q4 = getelementptr [5 x float], ptr addrspace(1) %out, i64 %id, i64 4
  store float %r4, ptr addrspace(1) %q4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.sqrt.f32(float)
declare float @llvm.log.f32(float)
declare float @llvm.log2.f32(float)
declare float @llvm.asin.f32(float)
declare float @llvm.acos.f32(float)
