; about: remainders of negative numbers, and counts of zeros
; flags: --target-env vulkan1.3
; run: k global=6
; in: i32 -7 7 -7 0 -2147483648 40
; in: i32 2 -2 -2 5 3 7
; out: i32 -1 0 0 1 29 0 -1 0 0 0 32 32 -2 0 31 5 26 3
; lacks: OpSRem
; has: FindUMsb
; has: FindILsb
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %ys, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %px = getelementptr i32, ptr addrspace(1) %xs, i64 %id
  %x = load i32, ptr addrspace(1) %px
  %py = getelementptr i32, ptr addrspace(1) %ys, i64 %id
  %y = load i32, ptr addrspace(1) %py
  %r0 = srem i32 %x, %y
  %q0 = getelementptr [3 x i32], ptr addrspace(1) %out, i64 %id, i64 0
  store i32 %r0, ptr addrspace(1) %q0
  %r1 = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %q1 = getelementptr [3 x i32], ptr addrspace(1) %out, i64 %id, i64 1
  store i32 %r1, ptr addrspace(1) %q1
  %r2 = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %q2 = getelementptr [3 x i32], ptr addrspace(1) %out, i64 %id, i64 2
  store i32 %r2, ptr addrspace(1) %q2
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)
