; about: llvm.matrix.column.major.load and .store step from one column to the next by a stride that is known at run time
; portable: yes
; run: k global=1
; in: f32 1 2 9 3 4 9 5 6
; inout: f32 0 0 0 0 0 0 0 -> 1 3 5 0 2 4 6
; value: i32 3
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %stride) {
  %m = call <6 x float> @llvm.matrix.column.major.load.v6f32.i32(ptr addrspace(1) align 4 %in, i32 %stride, i1 false, i32 2, i32 3)
  %t = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 2, i32 3)
  call void @llvm.matrix.column.major.store.v6f32.i64(<6 x float> %t, ptr addrspace(1) align 4 %out, i64 4, i1 false, i32 3, i32 2)
  ret void
}
