; about: pow, atan2 and frem of zeros, infinities and negative numbers
; flags: --target-env vulkan1.3
; run: k global=20
; in: f32 -2 -2 -2 0 0 -0 -0 0 1 nan nan -1 0.5 0.5 -inf -inf inf inf 3 -7.5
; in: f32 3 2 0.5 0 -1 -3 -0 2 nan 0 2 inf inf -inf 3 0.5 -inf inf 2 -2
; out: f32 -8 -0.588002604 -2 4 -0.785398163 -0.0 nan -1.32581766 -0.0 1 0 nan inf 3.14159265 0 -inf -3.14159265 -0.0 1 -3.14159265 nan 0 0 0 1 nan nan 1 nan nan nan nan nan 1 -0.0 -1 0 0 0.5 inf 3.14159265 0.5 -inf -1.57079633 nan inf -1.57079633 nan 0 2.35619449 nan inf 0.785398163 nan 9 0.982793723 1 0.0177777778 -1.83139872 -1.5 abs=1e-3
; lacks: OpFRem
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %px = getelementptr float, ptr addrspace(1) %xs, i64 %id
  %x = load float, ptr addrspace(1) %px
  %py = getelementptr float, ptr addrspace(1) %ys, i64 %id
  %y = load float, ptr addrspace(1) %py
  %r0 = call float @llvm.pow.f32(float %x, float %y)
  %q0 = getelementptr [3 x float], ptr addrspace(1) %out, i64 %id, i64 0
  store float %r0, ptr addrspace(1) %q0
  %r1 = call float @llvm.atan2.f32(float %x, float %y)
  %q1 = getelementptr [3 x float], ptr addrspace(1) %out, i64 %id, i64 1
  store float %r1, ptr addrspace(1) %q1
  %r2 = frem float %x, %y
  %q2 = getelementptr [3 x float], ptr addrspace(1) %out, i64 %id, i64 2
  store float %r2, ptr addrspace(1) %q2
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.pow.f32(float, float)
declare float @llvm.atan2.f32(float, float)
