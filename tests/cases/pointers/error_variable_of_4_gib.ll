; about: offsets have 32 bits
; flags: --target-env vulkan1.3
; error: may take 4294967295 bytes
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  %v = alloca [1073741825 x i32]
  %p = getelementptr i32, ptr %v, i64 %n
  store volatile i32 1, ptr %p
  ret void
}
