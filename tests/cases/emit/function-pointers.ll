; about: a function whose address is taken is printed, and its globals are in the interface
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; has: OpConstantFunctionPointerINTEL %\w+ %f$
; has: OpFunctionPointerCallINTEL
; has: OpEntryPoint Kernel %k "k" %g$
target triple = "spirv64v1.4-unknown-unknown"
@g = internal addrspace(1) global i32 0
define internal spir_func void @f() {
  store i32 1, ptr addrspace(1) @g
  ret void
}
define spir_kernel void @k(i32 %which) {
  %slot = alloca ptr
  store volatile ptr @f, ptr %slot
  %callee = load volatile ptr, ptr %slot
  call spir_func void %callee()
  ret void
}
