; about: normalize keeps its precision at any magnitude, a lane far below the others, and the sign of a zero
; portable: vulkan
; run: k global=4
; in: f32 3 -0.0 4 0  3e37 0 -4e37 0  3e-37 4e-37 0 0  1 1e-36 -1e-30 0
; out: f32 0.6 -0.0 0.8 0  0.6 0 -0.8 0  0.6 0.8 0 0  1 1e-36 -1e-30 0 ulp=3
; out: u32 1 0 0 0
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func <3 x float> @_Z9normalizeDv3_f(<3 x float>)

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %signs) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr inbounds <4 x float>, ptr addrspace(1) %in, i64 %i
  %four = load <4 x float>, ptr addrspace(1) %from
  %v = shufflevector <4 x float> %four, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %unit = call spir_func <3 x float> @_Z9normalizeDv3_f(<3 x float> %v)
  %padded = shufflevector <3 x float> %unit, <3 x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %to = getelementptr inbounds <4 x float>, ptr addrspace(1) %out, i64 %i
  store <4 x float> %padded, ptr addrspace(1) %to
  %y = extractelement <3 x float> %unit, i32 1
  %bits = bitcast float %y to i32
  %sign = lshr i32 %bits, 31
  %at = getelementptr inbounds i32, ptr addrspace(1) %signs, i64 %i
  store i32 %sign, ptr addrspace(1) %at
  ret void
}
