; about: a module holds a precise formula once, for every call, lane and width that comes down to it
; flags: --target-env vulkan1.3
; has: OpName %\w+ "spvisel.pow.f32"
; lacks: "spvisel.pow.f32"[\s\S]*"spvisel.pow.f32"
; lacks: "spvisel.(sin|exp|log)
; run: k global=1
; inout: f32 2 3 0.5 -2 4 2 -> 16 9 0.5 16 16 2
target triple = "spirv64-unknown-unknown"

define spir_func float @squared(float %x) noinline {
  %short = fptrunc float %x to half
  %square = call half @llvm.pow.f16(half %short, half 2.0)
  %long = fpext half %square to float
  ret float %long
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %v = load <4 x float>, ptr addrspace(1) %p
  %powers = call <4 x float> @llvm.pow.v4f32(<4 x float> %v, <4 x float> <float 4.0, float 2.0, float 1.0, float 4.0>)
  store <4 x float> %powers, ptr addrspace(1) %p
  %q = getelementptr float, ptr addrspace(1) %p, i32 4
  %x = load float, ptr addrspace(1) %q
  %y = call spir_func float @squared(float %x)
  store float %y, ptr addrspace(1) %q
  ret void
}

declare half @llvm.pow.f16(half, half)
declare <4 x float> @llvm.pow.v4f32(<4 x float>, <4 x float>)
