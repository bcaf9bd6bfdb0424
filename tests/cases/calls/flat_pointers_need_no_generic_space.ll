; about: unoptimized code whose flat pointers each have one address space runs on OpenCL 1.2, which has no generic one
; flags: --target-env opencl1.2
; lacks: Generic
; run: k global=1
; inout: i32 20 -> 42
target triple = "spirv64"

define linkonce_odr ptr @element(ptr %p, i64 %i) {
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  %q = load ptr, ptr %p.addr
  %at = getelementptr i32, ptr %q, i64 %i
  ret ptr %at
}

define linkonce_odr void @double_and_add(ptr %x) {
  %old = load i32, ptr %x
  %twice = shl i32 %old, 1
  %new = add i32 %twice, 2
  store i32 %new, ptr %x
  ret void
}

define spir_kernel void @k(ptr %buffer) {
  %x = alloca i32
  %at = call ptr @element(ptr %buffer, i64 0)
  %v = load i32, ptr %at
  store i32 %v, ptr %x
  call void @double_and_add(ptr %x)
  %r = load i32, ptr %x
  store i32 %r, ptr %at
  ret void
}
