; about: the length of a buffer is a plain number, also in a kernel whose pointers are analyzed
; flags: --target-env vulkan1.3 --device-addresses
; has: OpArrayLength
target triple = "spirv64-unknown-unknown"

@format = internal addrspace(2) constant [4 x i8] c"%d\0A\00"

declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_kernel void @k(ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  %r = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %x)
  ret void
}
