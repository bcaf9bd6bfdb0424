; about: from SPIR-V 1.5 on a broadcast takes any id, and needs no extension for shuffles
; has: OpGroupNonUniformBroadcast %v2float
; lacks: Shuffle
target triple = "spirv64v1.5-unknown-unknown"

declare <2 x float> @_Z31sub_group_non_uniform_broadcastDv2_fj(<2 x float>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, <2 x float> %x, i32 %id) {
  %y = call <2 x float> @_Z31sub_group_non_uniform_broadcastDv2_fj(<2 x float> %x, i32 %id)
  store <2 x float> %y, ptr addrspace(1) %out
  ret void
}
