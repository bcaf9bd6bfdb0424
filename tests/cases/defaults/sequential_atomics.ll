; about: sequentially consistent loads, stores and exchanges give the right values, though Vulkan lacks the ordering
; portable: yes
; run: k global=1
; inout: i32 5 6 7 -> 9 6 1
; out: i32 5 6 7
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %p1 = getelementptr i32, ptr addrspace(1) %p, i64 1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i64 2
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  %x = load atomic i32, ptr addrspace(1) %p syncscope("device") seq_cst, align 4
  store atomic i32 9, ptr addrspace(1) %p syncscope("device") seq_cst, align 4
  %fails = cmpxchg ptr addrspace(1) %p1, i32 0, i32 1 syncscope("device") seq_cst seq_cst
  %stores = cmpxchg ptr addrspace(1) %p2, i32 7, i32 1 syncscope("device") seq_cst seq_cst
  %y = extractvalue {i32, i1} %fails, 0
  %z = extractvalue {i32, i1} %stores, 0
  store i32 %x, ptr addrspace(1) %out
  store i32 %y, ptr addrspace(1) %out1
  store i32 %z, ptr addrspace(1) %out2
  ret void
}
