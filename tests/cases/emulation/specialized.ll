; about: specialization constants of 16 and 64 bits become words
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; reflects: "HighWord",\s*"id": 11
; run: k global=1
; out: f64 -4999999998.5
target triple = "spirv64"
declare spir_func half @_Z20__spirv_SpecConstantiDh(i32, half)
declare spir_func i64 @_Z20__spirv_SpecConstantil(i32, i64)
define spir_kernel void @k(ptr addrspace(1) %out) {
  %half = call spir_func half @_Z20__spirv_SpecConstantiDh(i32 10, half 1.5)
  %long = call spir_func i64 @_Z20__spirv_SpecConstantil(i32 11, i64 -5000000000)
  %a = fpext half %half to double
  %b = sitofp i64 %long to double
  %sum = fadd double %a, %b
  store double %sum, ptr addrspace(1) %out
  ret void
}
