; about: a __spirv_ name is never left as an import
; error: `__spirv_Frobnicate` names nothing
target triple = "spirv64-unknown-unknown"

declare i32 @__spirv_Frobnicate(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @__spirv_Frobnicate(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
