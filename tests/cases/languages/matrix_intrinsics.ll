; about: llvm.matrix.transpose and llvm.matrix.multiply, which are target-independent and which clang 23 emits for HLSL's transpose and mul
; pending: opencl vulkan
; portable: yes
; run: k global=1
; in: i32 1 2 3 4 5 6
; out: i32 35 44 44 56
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %a = load <6 x i32>, ptr addrspace(1) %in, align 4
  %t = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %a, i32 2, i32 3)
  %m = call <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32> %a, <6 x i32> %t, i32 2, i32 3, i32 2)
  store <4 x i32> %m, ptr addrspace(1) %out, align 4
  ret void
}
declare <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32>, i32, i32)
declare <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32>, <6 x i32>, i32, i32, i32)
