; about: an export that no kernel reaches cannot get the module refused
; lacks: "spin"
; run: k global=1
; out: i32 7
target triple = "spirv64"

define spir_func void @spin(i32 %n) {
  %scratch = alloca i8, i32 %n
  store volatile i8 0, ptr %scratch
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
