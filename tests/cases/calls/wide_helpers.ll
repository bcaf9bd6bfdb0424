; about: compiler-rt's functions for 128-bit integers
; portable: yes
; run: k global=1
; inout: i64 7 3 5 0 0 0 -> 11068046444225730971 0 35 15 0 3
target triple = "spirv64"
declare i128 @__udivti3(i128, i128)
declare i128 @__multi3(i128, i128)
declare i128 @__lshrti3(i128, i32)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %q = getelementptr i128, ptr addrspace(1) %p, i64 1
  %last = getelementptr i64, ptr addrspace(1) %p, i64 5
  %a = load i128, ptr addrspace(1) %p, align 8
  %b = load i128, ptr addrspace(1) %q, align 8
  %quotient = call i128 @__udivti3(i128 %a, i128 %b)
  %product = call i128 @__multi3(i128 %a, i128 %b)
  %high = call i128 @__lshrti3(i128 %a, i32 64)
  %word = trunc i128 %high to i64
  store i128 %quotient, ptr addrspace(1) %p, align 8
  store i128 %product, ptr addrspace(1) %q, align 8
  store i64 %word, ptr addrspace(1) %last
  ret void
}
