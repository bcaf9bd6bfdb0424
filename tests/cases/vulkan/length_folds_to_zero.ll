; about: a copy whose length only turns out to be zero touches nothing
; portable: yes
; run: k global=1
; in: i32 1 2
; inout: i32 3 4 -> 3 4
target triple = "spirv64-unknown-unknown"

declare void @llvm.memcpy.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)

define spir_kernel void @k(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %length = and i32 8, 7
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length, i1 false)
  ret void
}
