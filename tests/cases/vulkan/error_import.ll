; about: Vulkan links nothing
; flags: --target-env vulkan1.3
; error: elsewhere.*has no definition
target triple = "spirv64-unknown-unknown"

declare spir_func void @elsewhere()

define spir_kernel void @k() {
  call spir_func void @elsewhere()
  ret void
}
