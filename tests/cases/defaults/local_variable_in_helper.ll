; about: a helper stores to a module-level workgroup array that the kernel reads after a barrier, as HIP and Julia emit it
; pending: opencl
; portable: yes
; run: k global=4 local=4
; out: i32 13 12 11 10
target triple = "spirv64-unknown-unknown"

@tile = internal addrspace(3) global [4 x i32] undef, align 4

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define internal spir_func void @put(i64 %i, i32 %x) {
  %at = getelementptr inbounds [4 x i32], ptr addrspace(3) @tile, i64 0, i64 %i
  store i32 %x, ptr addrspace(3) %at
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z12get_local_idj(i32 0)
  %n = trunc i64 %i to i32
  %x = add i32 %n, 10
  call spir_func void @put(i64 %i, i32 %x)
  call spir_func void @_Z7barrierj(i32 1)
  %other = sub i64 3, %i
  %other.at = getelementptr inbounds [4 x i32], ptr addrspace(3) @tile, i64 0, i64 %other
  %y = load i32, ptr addrspace(3) %other.at
  %out.at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %y, ptr addrspace(1) %out.at
  ret void
}
