; about: an array of structs whose pointer members are all null; one is tested against null and never followed.
; pending: vulkan
; portable: yes
; run: k global=1 local=1
; in: i32 1
; out: i32 1
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %nodes = alloca [2 x { ptr, i64 }], align 8
  call void @llvm.memset.p0.i64(ptr align 8 %nodes, i8 0, i64 32, i1 false)
  %i = load i32, ptr addrspace(1) %in, align 4
  %node = getelementptr inbounds { ptr, i64 }, ptr %nodes, i32 %i
  %next = load ptr, ptr %node, align 8
  %is_last = icmp eq ptr %next, null
  %r = zext i1 %is_last to i32
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
