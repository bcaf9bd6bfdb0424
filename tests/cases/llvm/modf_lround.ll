; about: llvm.modf keeps the sign in both parts, lround takes ties away from zero and lrint to even
; portable: yes
; run: k global=4
; in: f32 2.5 -2.5 0.25 -3.0
; out: f32 0.5 -0.5 0.25 -0.0
; out: f32 2.0 -2.0 0.0 -3.0
; out: f32 3.0 -3.0 0.0 -3.0
; out: f32 2.0 -2.0 0.0 -3.0
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %x.in, ptr addrspace(1) %fraction.out,
                           ptr addrspace(1) %whole.out, ptr addrspace(1) %away.out,
                           ptr addrspace(1) %even.out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr float, ptr addrspace(1) %x.in, i64 %i
  %x = load float, ptr addrspace(1) %x.at
  %parts = call { float, float } @llvm.modf.f32(float %x)
  %lround = call i32 @llvm.lround.i32.f32(float %x)
  %lrint = call i64 @llvm.lrint.i64.f32(float %x)
  %fraction = extractvalue { float, float } %parts, 0
  %fraction.at = getelementptr float, ptr addrspace(1) %fraction.out, i64 %i
  store float %fraction, ptr addrspace(1) %fraction.at
  %whole = extractvalue { float, float } %parts, 1
  %whole.at = getelementptr float, ptr addrspace(1) %whole.out, i64 %i
  store float %whole, ptr addrspace(1) %whole.at
  %away = sitofp i32 %lround to float
  %away.at = getelementptr float, ptr addrspace(1) %away.out, i64 %i
  store float %away, ptr addrspace(1) %away.at
  %even = sitofp i64 %lrint to float
  %even.at = getelementptr float, ptr addrspace(1) %even.out, i64 %i
  store float %even, ptr addrspace(1) %even.at
  ret void
}
