; about: a trap cannot return through an indirect call, so that is refused
; flags: --spirv-ext=+SPV_INTEL_function_pointers
; error: `fail`, whose trap
target triple = "spirv64"

declare void @llvm.trap()

define internal spir_func void @fail() {
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @k(ptr addrspace(1) %other, i32 %n) {
  %given = load ptr, ptr addrspace(1) %other
  %c = icmp eq i32 %n, 0
  %callee = select i1 %c, ptr @fail, ptr %given
  call spir_func void %callee()
  ret void
}
