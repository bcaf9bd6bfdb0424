; about: HIP puts printf's format in a constant of global memory and passes it as a generic pointer; it can be moved
; pending: opencl
; has: OpExtInst .* printf
; lacks: OpExtension
target triple = "spirv64"
@format = private unnamed_addr addrspace(1) constant [4 x i8] c"%d\0A\00"
declare spir_func i32 @printf(ptr addrspace(4), ...)
define spir_kernel void @k(i32 %v) {
  %n = call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)), i32 %v)
  ret void
}
