; about: a function of the module takes a variable number of arguments
; pending: opencl vulkan
; portable: yes
; run: k global=1
; out: i32 42
target triple = "spirv64-unknown-unknown"

define internal spir_func i32 @sum(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  %ab = add i32 %a, %b
  %r = add i32 %ab, %first
  ret i32 %r
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %r = call spir_func i32 (i32, ...) @sum(i32 2, i32 10, i32 30)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
