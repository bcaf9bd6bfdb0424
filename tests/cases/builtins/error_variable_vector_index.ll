; about: there is no vector of addresses in a built-in variable
; error: `__spirv_BuiltInGlobalSize` can only be loaded
target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>

define spir_kernel void @k(<2 x i64> %lanes) {
  %p = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInGlobalSize, <2 x i64> %lanes
  ret void
}
