; about: before SPIR-V 1.5 a broadcast from a work-item that is chosen at run time is a shuffle, which OpenCL has for scalars
; has: (?s)OpGroupNonUniformShuffle %float .*OpGroupNonUniformShuffle %float .*OpCompositeConstruct %v2float
; lacks: OpGroupNonUniformBroadcast
target triple = "spirv64-unknown-unknown"

declare <2 x float> @_Z31sub_group_non_uniform_broadcastDv2_fj(<2 x float>, i32)

define spir_kernel void @k(ptr addrspace(1) %out, <2 x float> %x, i32 %id) {
  %y = call <2 x float> @_Z31sub_group_non_uniform_broadcastDv2_fj(<2 x float> %x, i32 %id)
  store <2 x float> %y, ptr addrspace(1) %out
  ret void
}
