; about: the work-item variables are as wide as a pointer, whatever width the call asks for
; has: OpVariable %_ptr_Input_v3ulong Input
; lacks: OpTypePointer Input %(v3)?uint
target triple = "spirv64-unknown-unknown"

declare i32 @_Z13get_global_idj(i32)
declare i32 @_Z19get_local_linear_idv()

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = call i32 @_Z13get_global_idj(i32 0)
  %b = call i32 @_Z19get_local_linear_idv()
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
