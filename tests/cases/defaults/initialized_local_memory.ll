; about: workgroup memory starts with its initializer in every work-group, and an exported helper of a helper sees it
; run: k global=6 local=3
; out: i32 13 22 31 13 22 31
target triple = "spirv64-unknown-unknown"

@tens = internal addrspace(3) global [3 x i16] [i16 10, i16 20, i16 30]
@ones = internal addrspace(3) global [4 x i8] [i8 0, i8 3, i8 2, i8 1]

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)

define spir_func i32 @one(i64 %i) noinline {
  %at = getelementptr i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @ones, i64 1), i64 %i
  %byte = load i8, ptr addrspace(3) %at
  %x = zext i8 %byte to i32
  ret i32 %x
}

define internal spir_func i32 @both(i64 %i) noinline {
  %at = getelementptr i16, ptr addrspace(3) @tens, i64 %i
  %half = load i16, ptr addrspace(3) %at
  %ten = zext i16 %half to i32
  %one = call spir_func i32 @one(i64 %i)
  %x = add i32 %ten, %one
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %global = call spir_func i64 @_Z13get_global_idj(i32 0)
  %local = call spir_func i64 @_Z12get_local_idj(i32 0)
  %x = call spir_func i32 @both(i64 %local)
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %global
  store i32 %x, ptr addrspace(1) %at
  ret void
}
