; about: no loop can make 16 bytes atomic
; error: no G_ATOMIC_LOAD for i128
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i128 1 monotonic, align 16
  ret void
}
