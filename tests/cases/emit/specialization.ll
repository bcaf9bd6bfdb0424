; about: specialization constants with equal defaults stay apart
; has: (?s)OpDecorate (%\w+) SpecId 1\n.*\1 = OpSpecConstant %uint 7\n
; has: (?s)OpDecorate (%\w+) SpecId 2\n.*\1 = OpSpecConstant %uint 7\n
; has: (?s)OpDecorate (%\w+) SpecId 3\n.*\1 = OpSpecConstantTrue %bool
; has: OpSpecConstant %double 0\.5
target triple = "spirv64-unknown-unknown"
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func double @_Z20__spirv_SpecConstantid(i32, double)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %real) {
  %a = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 1, i32 7)
  %b = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 2, i32 7)
  %c = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 3, i1 true)
  %d = call spir_func double @_Z20__spirv_SpecConstantid(i32 4, double 0.5)
  %x = select i1 %c, i32 %a, i32 %b
  store i32 %x, ptr addrspace(1) %out
  store double %d, ptr addrspace(1) %real
  ret void
}
