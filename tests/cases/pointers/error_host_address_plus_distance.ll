; about: a number from the host stays one when a difference of addresses is added
; flags: --target-env vulkan1.3
; error: from the host.*--device-addresses
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
  %end = getelementptr inbounds i8, ptr addrspace(1) %a, i64 %n
  %high = ptrtoint ptr addrspace(1) %end to i64
  %low = ptrtoint ptr addrspace(1) %a to i64
  %distance = sub i64 %high, %low
  %base = load i64, ptr addrspace(1) %b
  %sum = add i64 %base, %distance
  %p = inttoptr i64 %sum to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %p
  ret void
}
