; about: derivatives of halves and doubles go through floats, and discard brings its extension to Vulkan 1.2
; has: OpDPdyFine %float
; has: SPV_EXT_demote_to_helper_invocation
; lacks: OpDPd\w+ %(half|double)
target triple = "spirv1.5-unknown-vulkan1.2-pixel"

@f64 = internal addrspace(10) global double zeroinitializer
@f32 = internal addrspace(10) global float zeroinitializer
@f16 = internal addrspace(10) global half zeroinitializer

define void @main() #0 {
  %f64 = load volatile double, ptr addrspace(10) @f64
  %f32 = load volatile float, ptr addrspace(10) @f32
  %f16 = load volatile half, ptr addrspace(10) @f16
  %r0 = call float @llvm.spv.ddx.f32(float %f32)
  store volatile float %r0, ptr addrspace(10) @f32
  %r1 = call half @llvm.spv.ddx.f16(half %f16)
  store volatile half %r1, ptr addrspace(10) @f16
  %r2 = call double @llvm.spv.ddx.f64(double %f64)
  store volatile double %r2, ptr addrspace(10) @f64
  %r3 = call float @llvm.spv.ddy.f32(float %f32)
  store volatile float %r3, ptr addrspace(10) @f32
  %r4 = call half @llvm.spv.ddy.f16(half %f16)
  store volatile half %r4, ptr addrspace(10) @f16
  %r5 = call double @llvm.spv.ddy.f64(double %f64)
  store volatile double %r5, ptr addrspace(10) @f64
  %r6 = call float @llvm.spv.ddx.coarse.f32(float %f32)
  store volatile float %r6, ptr addrspace(10) @f32
  %r7 = call half @llvm.spv.ddx.coarse.f16(half %f16)
  store volatile half %r7, ptr addrspace(10) @f16
  %r8 = call double @llvm.spv.ddx.coarse.f64(double %f64)
  store volatile double %r8, ptr addrspace(10) @f64
  %r9 = call float @llvm.spv.ddy.coarse.f32(float %f32)
  store volatile float %r9, ptr addrspace(10) @f32
  %r10 = call half @llvm.spv.ddy.coarse.f16(half %f16)
  store volatile half %r10, ptr addrspace(10) @f16
  %r11 = call double @llvm.spv.ddy.coarse.f64(double %f64)
  store volatile double %r11, ptr addrspace(10) @f64
  %r12 = call float @llvm.spv.ddx.fine.f32(float %f32)
  store volatile float %r12, ptr addrspace(10) @f32
  %r13 = call half @llvm.spv.ddx.fine.f16(half %f16)
  store volatile half %r13, ptr addrspace(10) @f16
  %r14 = call double @llvm.spv.ddx.fine.f64(double %f64)
  store volatile double %r14, ptr addrspace(10) @f64
  %r15 = call float @llvm.spv.ddy.fine.f32(float %f32)
  store volatile float %r15, ptr addrspace(10) @f32
  %r16 = call half @llvm.spv.ddy.fine.f16(half %f16)
  store volatile half %r16, ptr addrspace(10) @f16
  %r17 = call double @llvm.spv.ddy.fine.f64(double %f64)
  store volatile double %r17, ptr addrspace(10) @f64
  %r18 = call float @llvm.spv.fwidth.f32(float %f32)
  store volatile float %r18, ptr addrspace(10) @f32
  %r19 = call half @llvm.spv.fwidth.f16(half %f16)
  store volatile half %r19, ptr addrspace(10) @f16
  %r20 = call double @llvm.spv.fwidth.f64(double %f64)
  store volatile double %r20, ptr addrspace(10) @f64
  call void @llvm.spv.discard()
  ret void
}

declare float @llvm.spv.ddx.f32(float)
declare half @llvm.spv.ddx.f16(half)
declare double @llvm.spv.ddx.f64(double)
declare float @llvm.spv.ddy.f32(float)
declare half @llvm.spv.ddy.f16(half)
declare double @llvm.spv.ddy.f64(double)
declare float @llvm.spv.ddx.coarse.f32(float)
declare half @llvm.spv.ddx.coarse.f16(half)
declare double @llvm.spv.ddx.coarse.f64(double)
declare float @llvm.spv.ddy.coarse.f32(float)
declare half @llvm.spv.ddy.coarse.f16(half)
declare double @llvm.spv.ddy.coarse.f64(double)
declare float @llvm.spv.ddx.fine.f32(float)
declare half @llvm.spv.ddx.fine.f16(half)
declare double @llvm.spv.ddx.fine.f64(double)
declare float @llvm.spv.ddy.fine.f32(float)
declare half @llvm.spv.ddy.fine.f16(half)
declare double @llvm.spv.ddy.fine.f64(double)
declare float @llvm.spv.fwidth.f32(float)
declare half @llvm.spv.fwidth.f16(half)
declare double @llvm.spv.fwidth.f64(double)
declare void @llvm.spv.discard()

attributes #0 = { "hlsl.shader"="pixel" }
