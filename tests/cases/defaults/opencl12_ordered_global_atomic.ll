; about: OpenCL 1.2 cannot order memory between work-groups
; flags: --target-env opencl1.2
; error: orders memory only within a work-group
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 acquire
  ret void
}
