; about: __spirv_ calls follow the grammar: suffixes, literals, integer truths, specialization
; run: k global=1
; in: f32 300.7 nan 2.5
; out: i32 255 0 -1 3 7 1 42 6
; has: OpDecorate %\w+ SpecId 5
; has: OpStore %\w+ %\w+ Volatile\|Aligned 4
target triple = "spirv64-unknown-unknown"

declare i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float)
declare i32 @_Z28__spirv_ConvertFToS_Rint_rtpf(float)
declare <2 x i8> @_Z13__spirv_IsNanIDv2_aDv2_fET_T0_(<2 x float>)
declare i32 @_Z17__spirv_ocl_u_minjj(i32, i32)
declare float @_Z17__spirv_ocl_frexpfPi(float, ptr)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i32 @_Z12__spirv_IMulii(i32, i32)
declare void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1), i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %exponent = alloca i32
  %pair = load <2 x float>, ptr addrspace(1) %in, align 4
  %large = extractelement <2 x float> %pair, i32 0
  %third = getelementptr float, ptr addrspace(1) %in, i64 2
  %tie = load float, ptr addrspace(1) %third
  %byte = call i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float %large)
  %saturated = zext i8 %byte to i32
  store i32 %saturated, ptr addrspace(1) %out
  %truths = call <2 x i8> @_Z13__spirv_IsNanIDv2_aDv2_fET_T0_(<2 x float> %pair)
  %words = sext <2 x i8> %truths to <2 x i32>
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store <2 x i32> %words, ptr addrspace(1) %out1, align 4
  %up = call i32 @_Z28__spirv_ConvertFToS_Rint_rtpf(float %tie)
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %up, ptr addrspace(1) %out3
  %least = call i32 @_Z17__spirv_ocl_u_minjj(i32 -1, i32 7)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %least, ptr addrspace(1) %out4
  %fraction = call float @_Z17__spirv_ocl_frexpfPi(float 1.5, ptr %exponent)
  %power = load i32, ptr %exponent
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %power, ptr addrspace(1) %out5
  %setting = call i32 @_Z20__spirv_SpecConstantii(i32 5, i32 42)
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %setting, ptr addrspace(1) %out6
  %twice = call i32 @_Z12__spirv_IMulii(i32 %up, i32 2)
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  call void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1) %out7, i32 %twice, i32 3, i32 4)
  ret void
}
