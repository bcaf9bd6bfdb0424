; about: an optional buffer is used only if it is not null
; pending: vulkan
; launcher: yes
; portable: yes
; run: k global=2
; in: i32 5 6
; out: i32 105 106
; run: k global=2
; null: i32
; out: i32 -1 -1
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 4 %bias, ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %tobool.not.i = icmp eq ptr addrspace(1) %bias, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  %.pre = shl i64 %call.i, 32
  %.pre1 = ashr exact i64 %.pre, 30
  br i1 %tobool.not.i, label %finished, label %cond.true.i

cond.true.i:
  %arrayidx.i = getelementptr inbounds i8, ptr addrspace(1) %bias, i64 %.pre1
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %add.i = add nsw i32 %0, 100
  br label %finished

finished:
  %cond.i = phi i32 [ %add.i, %cond.true.i ], [ -1, %entry ]
  %arrayidx2.i = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %.pre1
  store i32 %cond.i, ptr addrspace(1) %arrayidx2.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent
