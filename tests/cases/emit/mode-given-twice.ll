; about: two different work-group sizes are an error
; error: LocalSize is given twice
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k() !reqd_work_group_size !1 {
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 17, i32 2, i32 1, i32 1}
!1 = !{i32 4, i32 1, i32 1}
