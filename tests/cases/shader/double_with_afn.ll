; about: afn does not take the range of a double away
; flags: --target-env vulkan1.3
; run: k global=1
; inout: f64 300 -> 0x1p300
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %y = call afn double @llvm.exp2.f64(double %x)
  store double %y, ptr addrspace(1) %p
  ret void
}

declare double @llvm.exp2.f64(double)
