; about: a built-in variable has no address to keep
; error: `__spirv_BuiltInWorkDim` can only be loaded
target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInWorkDim = external addrspace(1) global i32

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = ptrtoint ptr addrspace(1) @__spirv_BuiltInWorkDim to i32
  store i32 %y, ptr addrspace(1) %out
  ret void
}
