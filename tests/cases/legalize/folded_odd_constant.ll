; about: an instruction with a legal result whose operand folds to a constant of an odd width
; flags: -O0
; portable: yes
; run: k
; out: i16 -255
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %narrow = trunc i32 769 to i9
  %wide = sext i9 %narrow to i16
  store i16 %wide, ptr addrspace(1) %out
  ret void
}
