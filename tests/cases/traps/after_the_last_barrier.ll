; about: a trap that no barrier follows is a plain return, and costs no workgroup memory
; portable: yes
; lacks: OpTypePointer Workgroup
; run: k global=2 local=2
; inout: i32 0 5 -> 0 20
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
declare void @llvm.debugtrap()

define spir_kernel void @k(ptr addrspace(1) %p) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  call spir_func void @_Z7barrierj(i32 2)
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %fail, label %fine
fail:
  call void @llvm.debugtrap()
  br label %fine
fine:
  %y = udiv i32 100, %x
  store i32 %y, ptr addrspace(1) %at
  ret void
}
