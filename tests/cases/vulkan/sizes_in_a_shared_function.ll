; about: a function that two kernels share sees the work-group size of each
; portable: yes
; run: two global=2 local=2
; out: u64 2
; run: four global=4 local=4
; out: u64 4
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z15get_global_sizej(i32)

define internal spir_func i64 @size() noinline {
  %size = call spir_func i64 @_Z15get_global_sizej(i32 0)
  ret i64 %size
}

define spir_kernel void @two(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %size = call spir_func i64 @size()
  %old = atomicrmw xchg ptr addrspace(1) %out, i64 %size monotonic
  ret void
}

define spir_kernel void @four(ptr addrspace(1) %out) !reqd_work_group_size !1 {
  %size = call spir_func i64 @size()
  %old = atomicrmw xchg ptr addrspace(1) %out, i64 %size monotonic
  ret void
}

!0 = !{i32 2, i32 1, i32 1}
!1 = !{i32 4, i32 1, i32 1}
