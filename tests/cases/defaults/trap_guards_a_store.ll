; about: a failed bounds check traps, so the store that it guards must not happen (Rust, Zig, Julia, CUDA's assert)
; pending: opencl vulkan
; portable: yes
; run: k global=4 local=1
; in: i32 0 1 2 3
; inout: i32 9 9 9 9 -> 1 2 9 9
; value: i32 2
target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.trap()
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %length) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %i
  %at = load i32, ptr addrspace(1) %from
  %outside = icmp uge i32 %at, %length
  br i1 %outside, label %fail, label %fine
fail:
  call void @llvm.trap()
  br label %fine ; clang at -O0 goes on after __builtin_trap
fine:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %at
  %v = add i32 %at, 1
  store i32 %v, ptr addrspace(1) %to
  ret void
}
