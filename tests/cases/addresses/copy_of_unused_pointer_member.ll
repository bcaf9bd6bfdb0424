; about: a struct with a pointer member is copied from one buffer to another. The pointer is only moved, never followed.
; pending: vulkan
; portable: yes
; run: k global=1 local=1
; in: u64 0x1122334455667788 5
; out: u64 0x1122334455667788 5
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %node = alloca { ptr addrspace(1), i64 }, align 8
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %node, ptr addrspace(1) align 8 %in, i64 16, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %out, ptr align 8 %node, i64 16, i1 false)
  ret void
}
