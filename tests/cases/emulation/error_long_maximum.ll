; about: no atomics on words find the maximum of 64 bits in a buffer
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; error: needs shaderBufferInt64Atomics(.|\n)*:7:3
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %most, i64 %x) {
  atomicrmw max ptr addrspace(1) %most, i64 %x monotonic
  ret void
}
