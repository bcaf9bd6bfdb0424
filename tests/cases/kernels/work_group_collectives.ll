; about: a reduction, a scan, a vote and a broadcast across a work-group of two sub-groups
; driver: yes
; portable: yes
; run: k global=16 local=16
; in: i32 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
; out: i32 136005 136006 136008 136011 136015 136020 136026 136033 136041 136050 136060 136071 136083 136096 136110 136125
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 4 %in, ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %call1.i = call spir_func i32 @_Z21work_group_reduce_addi(i32 %0) convergent
  %mul.i = mul nsw i32 %call1.i, 1000
  %call2.i = call spir_func i32 @_Z29work_group_scan_exclusive_addi(i32 %0) convergent
  %add.i = add nsw i32 %mul.i, %call2.i
  %cmp.i = icmp eq i32 %0, 16
  %conv3.i = zext i1 %cmp.i to i32
  %call4.i = call spir_func i32 @_Z14work_group_anyi(i32 %conv3.i) convergent
  %tobool.i = icmp ne i32 %call4.i, 0
  %lnot.ext.i = zext i1 %tobool.i to i32
  %call7.i = call spir_func i32 @_Z20work_group_broadcastim(i32 %0, i64 3) convergent
  %add6.i = add i32 %add.i, %call7.i
  %add8.i = add i32 %add6.i, %lnot.ext.i
  %arrayidx10.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  store i32 %add8.i, ptr addrspace(1) %arrayidx10.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent

declare spir_func i32 @_Z21work_group_reduce_addi(i32) convergent

declare spir_func i32 @_Z29work_group_scan_exclusive_addi(i32) convergent

declare spir_func i32 @_Z14work_group_anyi(i32) convergent

declare spir_func i32 @_Z20work_group_broadcastim(i32, i64) convergent
