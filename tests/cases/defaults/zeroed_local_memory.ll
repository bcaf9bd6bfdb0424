; about: workgroup memory with a zero initializer starts as zeros in every work-group
; pending: opencl
; portable: yes
; run: k global=16 local=4
; out: i32 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 4
target triple = "spirv64-unknown-unknown"

@counts = internal addrspace(3) global [2 x i32] zeroinitializer

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %count.at = getelementptr inbounds i32, ptr addrspace(3) @counts, i64 1
  %old = atomicrmw add ptr addrspace(3) %count.at, i32 1 syncscope("workgroup") monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %count = load i32, ptr addrspace(3) %count.at
  %out.at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %count, ptr addrspace(1) %out.at
  ret void
}
