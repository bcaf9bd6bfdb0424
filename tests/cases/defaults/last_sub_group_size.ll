; about: the last sub-group of a work-group of 11 is partly filled, so the sub-groups' sizes add up to 11
; driver: yes
; portable: yes
; run: k global=11 local=11
; inout: u32 0 -> 11
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 4 %total) convergent {
entry:
  %call.i = call spir_func i32 @_Z22get_sub_group_local_idv() convergent
  %cmp.i = icmp eq i32 %call.i, 0
  br i1 %cmp.i, label %if.then.i, label %finished

if.then.i:
  %call1.i = call spir_func i32 @_Z18get_sub_group_sizev() convergent
  %call2.i = call spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) align 4 %total, i32 %call1.i) convergent
  br label %finished

finished:
  ret void
}

declare spir_func i32 @_Z22get_sub_group_local_idv() convergent

declare spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1), i32) convergent

declare spir_func i32 @_Z18get_sub_group_sizev() convergent
