; about: the OpenCL 1.2 environment takes only relaxed atomics of Device scope, and has no other device to share with
; pending: opencl
; flags: --target-env opencl1.2
; lacks: OpAtomicIAdd %uint %p %uint_0
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
