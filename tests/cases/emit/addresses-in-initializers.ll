; about: a composite may hold addresses, and an entry point's interface includes what its variables' initializers use
; flags: --library
; has: OpSpecConstantComposite
; has: OpEntryPoint Kernel %\w+ "k" %table %byte %word$
target triple = "spirv64v1.4-unknown-unknown"
@byte = internal addrspace(1) global i8 1
@word = internal addrspace(1) global i32 2
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @byte, ptr addrspace(1) @word]
define spir_kernel void @k(i64 %i) {
  %slot = getelementptr [2 x ptr addrspace(1)], ptr addrspace(1) @table, i64 0, i64 %i
  %p = load ptr addrspace(1), ptr addrspace(1) %slot
  store i8 0, ptr addrspace(1) %p
  ret void
}
