; about: helpers on generic pointers get the named pointer back with to_global, to_local and to_private
; portable: yes
; driver: yes
; run: k global=3 local=3
; in: i32 7 8 9
; out: i32 327 338 349
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

@k.shared = internal addrspace(3) global [3 x i32] undef, align 4

define spir_func i32 @from_global(ptr addrspace(4) %p) noinline {
entry:
  %0 = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %tobool.not = icmp eq ptr addrspace(1) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %1 = load i32, ptr addrspace(1) %0, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))

define spir_func i32 @from_local(ptr addrspace(4) %p) noinline {
entry:
  %0 = call spir_func ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  %tobool.not = icmp eq ptr addrspace(3) %0, addrspacecast (ptr addrspace(4) null to ptr addrspace(3))
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %1 = load i32, ptr addrspace(3) %0, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

declare spir_func ptr addrspace(3) @__to_local(ptr addrspace(4))

define spir_func i32 @from_private(ptr addrspace(4) %p) noinline {
entry:
  %0 = call spir_func ptr @__to_private(ptr addrspace(4) %p)
  %tobool.not = icmp eq ptr %0, addrspacecast (ptr addrspace(4) null to ptr)
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %1 = load i32, ptr %0, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %1, %cond.true ], [ -1, %entry ]
  ret i32 %cond
}

declare spir_func ptr @__to_private(ptr addrspace(4))

define spir_kernel void @k(ptr addrspace(1) align 4 %in, ptr addrspace(1) align 4 %out) convergent {
entry:
  %mine.i = alloca i32, align 4
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %conv.i = trunc i64 %call.i to i32
  store i32 300, ptr %mine.i, align 4
  %mul.i = mul nsw i32 %conv.i, 10
  %add.i = add nsw i32 %mul.i, 20
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(3) @k.shared, i64 %idxprom.i
  store i32 %add.i, ptr addrspace(3) %arrayidx.i, align 4
  %add.ptr.i = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom.i
  %add.ptr.ascast.i = addrspacecast ptr addrspace(1) %add.ptr.i to ptr addrspace(4)
  %call1.i = call spir_func i32 @from_global(ptr addrspace(4) %add.ptr.ascast.i)
  %add.ptr3.ascast.i = addrspacecast ptr addrspace(3) %arrayidx.i to ptr addrspace(4)
  %call4.i = call spir_func i32 @from_local(ptr addrspace(4) %add.ptr3.ascast.i)
  %add5.i = add nsw i32 %call4.i, %call1.i
  %mine.ascast.i = addrspacecast ptr %mine.i to ptr addrspace(4)
  %call6.i = call spir_func i32 @from_private(ptr addrspace(4) %mine.ascast.i)
  %add7.i = add nsw i32 %add5.i, %call6.i
  %arrayidx9.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  store i32 %add7.i, ptr addrspace(1) %arrayidx9.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent
