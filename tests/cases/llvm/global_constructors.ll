; about: constructors and destructors run from Initializer and Finalizer kernels, in the order of their priorities
; has: OpExecutionMode %\w+ Initializer
; has: OpExecutionMode %\w+ Finalizer
; has: (?s)OpFunctionCall %void %early\n\s*%\w+ = OpFunctionCall %void %late\n.*OpFunctionCall %void %late\n\s*%\w+ = OpFunctionCall %void %early\n
; lacks: "llvm\.
target triple = "spirv64-unknown-unknown"

%entry = type { i32, ptr, ptr }

@state = addrspace(1) global i32 0
@llvm.global_ctors = appending global [2 x %entry] [%entry { i32 200, ptr @late, ptr null }, %entry { i32 100, ptr @early, ptr null }]
@llvm.global_dtors = appending global [2 x %entry] [%entry { i32 100, ptr @early, ptr null }, %entry { i32 200, ptr @late, ptr null }]

define internal spir_func void @early() {
  store i32 1, ptr addrspace(1) @state
  ret void
}

define internal spir_func void @late() {
  store i32 2, ptr addrspace(1) @state
  ret void
}
