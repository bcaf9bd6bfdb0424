; about: a kernel makes a linear index from as many dimensions as it was launched with
; pending: vulkan
; launcher: yes
; portable: yes
; run: k global=3,2 local=1,1
; out: i32 0 7 14 21 28 35
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i32 @_Z12get_work_dimv() convergent
  %d.0.i1 = add i32 %call.i, -1
  %cmp.i2 = icmp sgt i32 %d.0.i1, -1
  br i1 %cmp.i2, label %for.body.i, label %finished

for.body.i:
  %d.0.i4 = phi i32 [ %d.0.i, %for.body.i ], [ %d.0.i1, %entry ]
  %at.0.i3 = phi i64 [ %add.i, %for.body.i ], [ 0, %entry ]
  %call1.i = call spir_func i64 @_Z15get_global_sizej(i32 %d.0.i4) convergent
  %mul.i = mul i64 %call1.i, %at.0.i3
  %call2.i = call spir_func i64 @_Z13get_global_idj(i32 %d.0.i4) convergent
  %add.i = add i64 %mul.i, %call2.i
  %d.0.i = add nsw i32 %d.0.i4, -1
  %cmp.i.not = icmp eq i32 %d.0.i4, 0
  br i1 %cmp.i.not, label %finished, label %for.body.i

finished:
  %at.0.i.lcssa = phi i64 [ 0, %entry ], [ %add.i, %for.body.i ]
  %0 = trunc i64 %at.0.i.lcssa to i32
  %conv.i = mul i32 %0, 7
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i64 %at.0.i.lcssa
  store i32 %conv.i, ptr addrspace(1) %arrayidx.i, align 4
  ret void
}

declare spir_func i32 @_Z12get_work_dimv() convergent

declare spir_func i64 @_Z15get_global_sizej(i32) convergent

declare spir_func i64 @_Z13get_global_idj(i32) convergent
