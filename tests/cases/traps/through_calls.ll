; about: a trap two calls deep ends the invocation: its caller's later store and atomic do not happen
; portable: yes
; run: k global=4 local=4
; in: i32 1 -2 3 -4
; inout: i32 9 9 9 9 -> 3 9 7 9
; inout: i32 0 -> 2
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.ubsantrap(i8)

define spir_func void @panic() noreturn noinline {
  call void @llvm.ubsantrap(i8 1)
  unreachable
}

define internal spir_func i32 @checked_double(i32 %x) noinline {
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %fine
fail:
  call spir_func void @panic()
  unreachable
fine:
  %y = shl i32 %x, 1
  ret i32 %y
}

define spir_func <2 x i32> @pair(i32 %x) noinline {
  %y = call spir_func i32 @checked_double(i32 %x)
  %both = insertelement <2 x i32> <i32 1, i32 1>, i32 %y, i32 0
  ret <2 x i32> %both
}

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %count) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %i
  %x = load i32, ptr addrspace(1) %from
  %both = call spir_func <2 x i32> @pair(i32 %x)
  %sum = call i32 @llvm.vector.reduce.add(<2 x i32> %both)
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %sum, ptr addrspace(1) %to
  %old = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}
