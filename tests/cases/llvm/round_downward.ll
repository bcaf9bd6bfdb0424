; about: constrained arithmetic rounds downward; the floats are given by their bits, and were worked out with exact fractions
; run: k global=6
; in: u32 1065353216 1065353216 3212836864 1036831949 1077936128 2137108966
; in: u32 228737632 2376221280 1077936128 1060320051 3225419776 2137108966
; out: u32 1065353216 1065353215 1073741824 1061997772 2147483648 2139095039
; out: u32 1065353215 1065353216 3229614080 3206125978 1086324736 2147483648
; out: u32 228737632 2376221280 3225419776 1032805416 3239051264 2139095039
; out: u32 1900671689 4048155338 3198855851 1041385764 3212836864 1065353216
; out: u32 1065353216 1065353215 1082130432 1060487823 1086324736 2139095039
; out: u32 1065353216 1065353216 1065353216 1050798235 1071494103 1601199822
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %a.in, ptr addrspace(1) %b.in,
                           ptr addrspace(1) %fadd.out, ptr addrspace(1) %fsub.out,
                           ptr addrspace(1) %fmul.out, ptr addrspace(1) %fdiv.out,
                           ptr addrspace(1) %fma.out, ptr addrspace(1) %sqrt.out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr float, ptr addrspace(1) %a.in, i64 %i
  %a = load float, ptr addrspace(1) %a.at
  %b.at = getelementptr float, ptr addrspace(1) %b.in, i64 %i
  %b = load float, ptr addrspace(1) %b.at
  %size = call float @llvm.fabs.f32(float %a)
  %fadd = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.ignore")
  %fadd.at = getelementptr float, ptr addrspace(1) %fadd.out, i64 %i
  store float %fadd, ptr addrspace(1) %fadd.at
  %fsub = call float @llvm.experimental.constrained.fsub.f32(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.ignore")
  %fsub.at = getelementptr float, ptr addrspace(1) %fsub.out, i64 %i
  store float %fsub, ptr addrspace(1) %fsub.at
  %fmul = call float @llvm.experimental.constrained.fmul.f32(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.ignore")
  %fmul.at = getelementptr float, ptr addrspace(1) %fmul.out, i64 %i
  store float %fmul, ptr addrspace(1) %fmul.at
  %fdiv = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.downward", metadata !"fpexcept.ignore")
  %fdiv.at = getelementptr float, ptr addrspace(1) %fdiv.out, i64 %i
  store float %fdiv, ptr addrspace(1) %fdiv.at
  %fma = call float @llvm.experimental.constrained.fma.f32(float %a, float %a, float %b, metadata !"round.downward", metadata !"fpexcept.ignore")
  %fma.at = getelementptr float, ptr addrspace(1) %fma.out, i64 %i
  store float %fma, ptr addrspace(1) %fma.at
  %sqrt = call float @llvm.experimental.constrained.sqrt.f32(float %size, metadata !"round.downward", metadata !"fpexcept.ignore")
  %sqrt.at = getelementptr float, ptr addrspace(1) %sqrt.out, i64 %i
  store float %sqrt, ptr addrspace(1) %sqrt.at
  ret void
}
