; about: a load from a built-in variable stays within one lane
; error: `__spirv_BuiltInGlobalSize` can only be loaded
target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 4), align 4
  store i64 %x, ptr addrspace(1) %out
  ret void
}
