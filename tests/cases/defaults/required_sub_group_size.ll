; about: a kernel requires sub-groups of 4, which its host must learn
; pending: vulkan
; reflects: "subgroup_size": ?4
; portable: vulkan
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 4 %out) convergent !intel_reqd_sub_group_size !12 {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %conv.i = trunc i64 %call.i to i32
  %call1.i = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %conv.i) convergent
  %sext.i = shl i64 %call.i, 32
  %0 = ashr exact i64 %sext.i, 30
  %arrayidx.i = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %0
  store i32 %call1.i, ptr addrspace(1) %arrayidx.i, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent

declare spir_func i32 @_Z20sub_group_reduce_addi(i32) convergent

!12 = !{i32 4}
