; about: GLSL.std.450 has no transcendentals of doubles
; flags: --target-env vulkan1.3
; error: no exp2 of doubles
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %y = call double @llvm.exp2.f64(double %x)
  store double %y, ptr addrspace(1) %p
  ret void
}

declare double @llvm.exp2.f64(double)
