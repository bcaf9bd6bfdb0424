; about: with fast-math flags, formulas become the instructions that they spell; crossed bounds are no clamp
; flags: --target-env vulkan1.3
; run: k global=1
; in: f32 1 2 2 4
; in: f32 3 2 -1 2
; out: f32 1.4 2 1 2.25 0.123105626 0.447213595 12 20 abs=1e-4
; has: Distance
; has: Normalize
; has: FMix
; has: NClamp
; has: SClamp
; has: Fract
; has: InverseSqrt
; lacks: UClamp
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %out) {
  %a = load <4 x float>, ptr addrspace(1) %pa
  %b = load <4 x float>, ptr addrspace(1) %pb
  %d = fsub fast <4 x float> %b, %a
  %dd = call fast float @llvm.spv.fdot.v4f32(<4 x float> %d, <4 x float> %d)
  %distance = call fast float @llvm.sqrt.f32(float %dd)

  %aa = call fast float @llvm.spv.fdot.v4f32(<4 x float> %a, <4 x float> %a)
  %length = call fast float @llvm.sqrt.f32(float %aa)
  %lane = insertelement <4 x float> poison, float %length, i64 0
  %lengths = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %unit = fdiv fast <4 x float> %a, %lengths

  %step = fmul fast <4 x float> %unit, %d
  %mixed = fadd fast <4 x float> %a, %step
  %above = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %mixed, <4 x float> splat (float 1.0))
  %clamped = call <4 x float> @llvm.minnum.v4f32(<4 x float> %above, <4 x float> splat (float 2.25))
  store <4 x float> %clamped, ptr addrspace(1) %out

  %floor = call fast float @llvm.floor.f32(float %distance)
  %fraction = fsub fast float %distance, %floor
  %root = call fast float @llvm.sqrt.f32(float %length)
  %inverse = fdiv fast float 1.0, %root
  %whole = fptosi float %dd to i32
  %below = call i32 @llvm.smin.i32(i32 %whole, i32 12)
  %within = call i32 @llvm.smax.i32(i32 %below, i32 -3)
  %high = call i32 @llvm.umax.i32(i32 %whole, i32 30)
  %crossed = call i32 @llvm.umin.i32(i32 %high, i32 20)
  %r2 = sitofp i32 %within to float
  %r3 = sitofp i32 %crossed to float
  %v0 = insertelement <4 x float> poison, float %fraction, i64 0
  %v1 = insertelement <4 x float> %v0, float %inverse, i64 1
  %v2 = insertelement <4 x float> %v1, float %r2, i64 2
  %v3 = insertelement <4 x float> %v2, float %r3, i64 3
  %second = getelementptr <4 x float>, ptr addrspace(1) %out, i64 1
  store <4 x float> %v3, ptr addrspace(1) %second
  ret void
}

declare float @llvm.spv.fdot.v4f32(<4 x float>, <4 x float>)
declare float @llvm.sqrt.f32(float)
declare float @llvm.floor.f32(float)
declare <4 x float> @llvm.maxnum.v4f32(<4 x float>, <4 x float>)
declare <4 x float> @llvm.minnum.v4f32(<4 x float>, <4 x float>)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
