; about: a failed bounds check sets a flag and traps; that work-item must not go on to the store which the check guards
; pending: opencl
; portable: yes
; run: k global=4 local=1
; in: i32 0 5 1 7
; value: i32 2
; inout: i32 0 0 0 0 0 0 0 0 -> 1 1 0 0 0 0 0 0
; inout: i32 0 -> 1
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.trap()

define spir_kernel void @k(ptr addrspace(1) %places, i32 %length, ptr addrspace(1) %marks, ptr addrspace(1) %failed) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place.at = getelementptr inbounds i32, ptr addrspace(1) %places, i64 %i
  %place = load i32, ptr addrspace(1) %place.at
  %inside = icmp ult i32 %place, %length
  br i1 %inside, label %mark, label %fail
fail:
  store i32 1, ptr addrspace(1) %failed
  call void @llvm.trap()
  unreachable
mark:
  %mark.at = getelementptr inbounds i32, ptr addrspace(1) %marks, i32 %place
  store i32 1, ptr addrspace(1) %mark.at
  ret void
}
