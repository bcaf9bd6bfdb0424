; about: OpenCL 1.2 has only relaxed atomics, so fences order one within a work-group
; flags: --target-env opencl1.2
; has: OpMemoryBarrier %uint_2 .*\n.*OpAtomicIAdd %uint %p %uint_1 %uint_0 .*\n.*OpMemoryBarrier %uint_2
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(3) %p) {
  %old = atomicrmw add ptr addrspace(3) %p, i32 1 seq_cst
  ret void
}
