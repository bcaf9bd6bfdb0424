; about: a pointer and a length from the host are copied as one vector, and the pointer is still the kernel's own
; portable: yes
; run: k global=1
; inout: u64 1 0 -> 1 5
; value: i32 0
; lacks: PhysicalStorageBuffer
target triple = "spirv64-unknown-unknown"

%span = type { ptr addrspace(1), i64 }

define spir_kernel void @k(ptr addrspace(1) %data, i32 %zero) {
  %spans = alloca [2 x %span], align 16
  %first = getelementptr inbounds %span, ptr %spans, i32 %zero
  store ptr addrspace(1) %data, ptr %first
  %length = load i64, ptr addrspace(1) %data
  %first_length = getelementptr inbounds i8, ptr %first, i32 8
  store i64 %length, ptr %first_length
  %both = load <2 x i64>, ptr %spans, align 16
  %second = getelementptr inbounds %span, ptr %spans, i32 1
  store <2 x i64> %both, ptr %second, align 16
  %start = load ptr addrspace(1), ptr %second
  %index = extractelement <2 x i64> %both, i32 1
  %element = getelementptr inbounds i64, ptr addrspace(1) %start, i64 %index
  store i64 5, ptr addrspace(1) %element
  ret void
}
