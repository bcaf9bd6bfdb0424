; about: a program-scope variable in global memory hands out tickets
; pending: vulkan
; launcher: yes
; portable: yes
; run: k global=4 local=4
; out: i32 14 14 14 14
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

@tickets = addrspace(1) global i32 10, align 4

define spir_kernel void @k(ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) @tickets) convergent
  call spir_func void @_Z7barrierj(i32 2) convergent
  %0 = load i32, ptr addrspace(1) @tickets, align 4
  %call1.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %call1.i
  store i32 %0, ptr addrspace(1) %arrayidx.i, align 4
  ret void
}

declare spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1)) convergent

declare spir_func void @_Z7barrierj(i32) convergent

declare spir_func i64 @_Z13get_global_idj(i32) convergent
