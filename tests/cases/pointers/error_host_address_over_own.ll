; about: a copy of bytes puts the host's addresses where the kernel had its own
; flags: --target-env vulkan1.3
; error: from the host.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  %slots = alloca [2 x ptr addrspace(1)]
  store ptr addrspace(1) %a, ptr %slots
  call void @llvm.memcpy.p0.p1.i64(ptr %slots, ptr addrspace(1) %b, i64 %n, i1 false)
  %p = load ptr addrspace(1), ptr %slots
  store i32 1, ptr addrspace(1) %p
  ret void
}
