; about: sequential consistency, the system scope and idle fences become what Vulkan has
; flags: --target-env vulkan1.3
; run: k global=1
; inout: i32 5 0 0 -> 9 7 9
; has: OpMemoryBarrier
; has: OpAtomicCompareExchange
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 2 seq_cst
  %pair = cmpxchg ptr addrspace(1) %p, i32 7, i32 9 release acquire
  fence seq_cst
  fence syncscope("singlethread") acquire
  %seen = extractvalue { i32, i1 } %pair, 0
  %second = getelementptr i32, ptr addrspace(1) %p, i64 1
  store atomic i32 %seen, ptr addrspace(1) %second seq_cst, align 4
  %now = load atomic i32, ptr addrspace(1) %p seq_cst, align 4
  %third = getelementptr i32, ptr addrspace(1) %p, i64 2
  %none = atomicrmw xchg ptr addrspace(1) %third, i32 %now syncscope("workgroup") monotonic
  ret void
}
