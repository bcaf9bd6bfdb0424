; about: 256 invocations add to one float and do not look at it; the sum is exact in any order
; portable: yes
; run: k global=256 local=64
; inout: f32 0.5 -> 32640.5
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %sum) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %word = trunc i64 %i to i32
  %x = uitofp i32 %word to float
  %old = atomicrmw fadd ptr addrspace(1) %sum, float %x monotonic
  ret void
}
