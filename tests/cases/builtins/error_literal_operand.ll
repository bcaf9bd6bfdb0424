; about: a literal operand must be a constant
; error: OpGroupIAdd needs a constant
target triple = "spirv64-unknown-unknown"

declare i32 @__spirv_GroupIAdd(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @__spirv_GroupIAdd(i32 2, i32 %x, i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
