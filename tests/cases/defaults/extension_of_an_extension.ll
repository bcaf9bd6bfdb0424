; about: an atomic addition of halves needs two SPIR-V extensions, and the device extension that its own depends on
; flags: --target-env vulkan1.3 --spirv-ext=+SPV_EXT_shader_atomic_float16_add,+SPV_EXT_shader_atomic_float_add
; has: "SPV_EXT_shader_atomic_float_add"
; has: "SPV_EXT_shader_atomic_float16_add"
; reflects: "VK_EXT_shader_atomic_float"
; reflects: "VK_EXT_shader_atomic_float2"
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw fadd ptr addrspace(1) %p, half 1.0 syncscope("device") monotonic
  ret void
}
