; about: Vulkan has no recursion, even of functions that take no pointer
; flags: --target-env vulkan1.3
; error: is recursive
target triple = "spirv64-unknown-unknown"

define spir_func void @ping() {
  call spir_func void @pong()
  ret void
}

define spir_func void @pong() {
  call spir_func void @ping()
  ret void
}

define spir_kernel void @k() {
  call spir_func void @ping()
  ret void
}
