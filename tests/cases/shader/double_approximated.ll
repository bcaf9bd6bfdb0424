; about: afn lets a transcendental of doubles run in single precision
; flags: --target-env vulkan1.3
; run: k global=1
; inout: f64 3 -> 8 abs=1e-5
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %y = call afn double @llvm.exp2.f64(double %x)
  store double %y, ptr addrspace(1) %p
  ret void
}

declare double @llvm.exp2.f64(double)
