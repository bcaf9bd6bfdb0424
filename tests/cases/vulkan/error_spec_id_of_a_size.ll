; about: a kernel's own specialization constant cannot have the id that gives a size
; flags: --target-env vulkan1.3
; error: specialization id 3 is for the size of a local argument
target triple = "spirv64-unknown-unknown"

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @k(ptr addrspace(3) %shared) {
  %value = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)
  store i32 %value, ptr addrspace(3) %shared
  ret void
}
