; about: C or C++ for --target=spirv64 gives a kernel pointers in address space 0; they are buffers
; pending: opencl vulkan
; portable: yes
; lacks: OpFunctionParameter %_ptr_Function
; run: k global=2 local=1
; in: i32 4 5
; out: i32 8 10
target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr %in, ptr %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr %in, i64 %i
  %to = getelementptr i32, ptr %out, i64 %i
  %v = load i32, ptr %from
  %twice = shl i32 %v, 1
  store i32 %twice, ptr %to
  ret void
}
