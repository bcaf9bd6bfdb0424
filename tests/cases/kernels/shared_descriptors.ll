; about: kernels share the variable of a buffer that they use alike, and each loads its values at once
; portable: vulkan
; lacks: (?s)Binding 0.*Binding 0
; has: (?s)Binding 1.*Binding 1
; run: scale global=2 local=2
; out: f32 7 14
; in: f32 2 4
; value: f32 3.5
; value: i32 0
; run: convert global=2 local=2
; out: f32 11 12
; in: i32 1 2
; value: i32 10
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @scale(ptr addrspace(1) %out, ptr addrspace(1) %in, float %factor, i32 %first) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %start = getelementptr float, ptr addrspace(1) %in, i32 %first
  %from = getelementptr float, ptr addrspace(1) %start, i64 %id
  %x = load float, ptr addrspace(1) %from
  %y = fmul float %x, %factor
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %y, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @convert(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %more) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %x = load i32, ptr addrspace(1) %from
  %sum = add i32 %x, %more
  %y = sitofp i32 %sum to float
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %y, ptr addrspace(1) %to
  ret void
}
