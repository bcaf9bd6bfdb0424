; about: a program-scope table in global memory that nothing writes, though it is not declared const
; pending: vulkan
; portable: yes
; run: k global=4
; out: i32 2 3 5 7
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

@primes = addrspace(1) global [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4

define spir_kernel void @k(ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) @primes, i64 %idxprom.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %arrayidx2.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  store i32 %0, ptr addrspace(1) %arrayidx2.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent
