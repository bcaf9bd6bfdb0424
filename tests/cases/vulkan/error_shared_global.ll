; about: a buffer's initial value is plain bytes, so it cannot hold an address
; flags: --target-env vulkan1.3
; error: total.*starts with an address
target triple = "spirv64-unknown-unknown"

@total = addrspace(1) global ptr addrspace(1) @total

define spir_kernel void @k() {
  store i32 1, ptr addrspace(1) @total
  ret void
}
