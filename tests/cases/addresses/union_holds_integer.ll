; about: clang -O2 writes the number in `union { int *p; long n; }` as a pointer. Nothing is ever accessed through it.
; pending: vulkan
; portable: yes
; run: k global=1 local=1
; in: i32 1
; out: u64 149
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %cells = alloca [2 x ptr], align 8
  %second = getelementptr inbounds i8, ptr %cells, i64 8
  store ptr inttoptr (i64 7 to ptr), ptr %cells, align 8
  store ptr inttoptr (i64 149 to ptr), ptr %second, align 8
  %i = load i32, ptr addrspace(1) %in, align 4
  %cell = getelementptr inbounds ptr, ptr %cells, i32 %i
  %n = load i64, ptr %cell, align 8
  store i64 %n, ptr addrspace(1) %out, align 8
  ret void
}
