; about: a kernel that prints on a path which this launch never takes still has to run
; pending: vulkan
; launcher: yes
; portable: yes
; run: k global=4
; in: i32 1 2 3 4
; out: i32 2 4 6 8
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

@.str = private addrspace(2) constant [18 x i8] c"bad %d %v2hhx %s\0A\00", align 1
@.str.1 = private addrspace(2) constant [6 x i8] c"input\00", align 1

define spir_kernel void @k(ptr addrspace(1) align 4 %in, ptr addrspace(1) align 4 %out) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %cmp.i = icmp slt i32 %0, 0
  br i1 %cmp.i, label %if.then.i, label %finished

if.then.i:
  %conv4.i = trunc i64 %call.i to i8
  %vecinit5.i = insertelement <2 x i8> <i8 poison, i8 1>, i8 %conv4.i, i64 0
  %call6.i = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @.str, i32 %0, <2 x i8> %vecinit5.i, ptr addrspace(2) @.str.1) convergent
  %.pre = load i32, ptr addrspace(1) %arrayidx.i, align 4
  br label %finished

finished:
  %1 = phi i32 [ %0, %entry ], [ %.pre, %if.then.i ]
  %mul.i = shl nsw i32 %1, 1
  %arrayidx10.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  store i32 %mul.i, ptr addrspace(1) %arrayidx10.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent

declare spir_func i32 @printf(ptr addrspace(2), ...) convergent
