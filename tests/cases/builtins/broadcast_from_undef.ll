; about: an undefined id is no constant, so the broadcast needs SPIR-V 1.5
; has: Version: 1\.5
target triple = "spirv64-unknown-unknown"

declare i32 @_Z32__spirv_GroupNonUniformBroadcastiij(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @_Z32__spirv_GroupNonUniformBroadcastiij(i32 3, i32 %x, i32 undef)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
