; about: the typed pointers of LLVM 14, with a struct that points to itself, pointer casts and unnumbered values
; run: k global=1
; inout: i32 1065353216 0 -> 1065353216 1073741824
target triple = "spir64-unknown-unknown"

%list = type { float, %list* }

define spir_kernel void @k(i32 addrspace(1)* nocapture) {
  alloca %list, align 8
  getelementptr inbounds %list, %list* %2, i32 0, i32 1
  store %list* %2, %list** %3
  bitcast i32 addrspace(1)* %0 to float addrspace(1)*
  load float, float addrspace(1)* %4
  bitcast %list* %2 to float*
  store float %5, float* %6
  load %list*, %list** %3
  getelementptr %list, %list* %7, i64 0, i32 0
  load float, float* %8
  fadd float %5, %9
  getelementptr float, float addrspace(1)* %4, i64 1
  store float %10, float addrspace(1)* %11
  ret void
}
