; about: SPIR-V has no store to constant memory
; error: UniformConstant. cannot be written
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(2) %table) {
  store i32 1, ptr addrspace(2) %table
  ret void
}
