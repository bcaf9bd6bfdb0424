; about: without nsz, llvm.minnum, llvm.maxnum and their reductions put -0 below +0
; portable: yes
; run: k global=1
; in: f32 0 -0.0 0 nan
; in: f32 -0.0 0 0 -0.0
; out: f32 -0.0 -0.0 0 -0.0 0 0 0 -0.0 -0.0 0
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %out) {
  %x = load <4 x float>, ptr addrspace(1) %xs
  %y = load <4 x float>, ptr addrspace(1) %ys
  %least = call <4 x float> @llvm.minnum.v4f32(<4 x float> %x, <4 x float> %y)
  store <4 x float> %least, ptr addrspace(1) %out
  %most = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %x, <4 x float> %y)
  %second = getelementptr float, ptr addrspace(1) %out, i32 4
  store <4 x float> %most, ptr addrspace(1) %second
  %least_lane = call float @llvm.vector.reduce.fmin.v4f32(<4 x float> %x)
  %third = getelementptr float, ptr addrspace(1) %out, i32 8
  store float %least_lane, ptr addrspace(1) %third
  %most_lane = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %y)
  %fourth = getelementptr float, ptr addrspace(1) %out, i32 9
  store float %most_lane, ptr addrspace(1) %fourth
  ret void
}

declare <4 x float> @llvm.minnum.v4f32(<4 x float>, <4 x float>)
declare <4 x float> @llvm.maxnum.v4f32(<4 x float>, <4 x float>)
declare float @llvm.vector.reduce.fmin.v4f32(<4 x float>)
declare float @llvm.vector.reduce.fmax.v4f32(<4 x float>)
