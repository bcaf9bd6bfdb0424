; about: a 64-bit atomic for OpenCL 1.2 is refused for its width, after its scope has been rewritten
; flags: --target-env opencl1.2
; error: needs the capability Int64Atomics
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i64 3 monotonic
  ret void
}
