; about: a constructor that fails does so while the module is compiled
; error: a global constructor cannot be run while compiling: the kernel traps
target triple = "spirv64"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @fail, ptr null }]
declare void @abort()

define internal void @fail() {
  call void @abort()
  unreachable
}

define spir_kernel void @k(ptr %out) {
  ret void
}
