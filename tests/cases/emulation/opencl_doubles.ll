; about: OpenCL.std's functions of doubles and halves, on an OpenCL device that has neither
; flags: --device-profile opencl3.0
; lacks: OpCapability (Float16|Float64)$
; run: k global=1
; inout: f64 1 9 0 -> 2.718281828459045 0.5625 3 ulp=3
; inout: f16 2 -> 1.4140625
; out: i32 4
target triple = "spirv64"
declare spir_func <2 x double> @_Z6vload2mPU3AS1Kd(i64, ptr addrspace(1))
declare spir_func void @_Z7vstore3Dv3_dmPU3AS1d(<3 x double>, i64, ptr addrspace(1))
declare spir_func double @_Z3expd(double)
declare spir_func double @_Z5frexpdPU3AS1i(double, ptr addrspace(1))
declare spir_func double @_Z4sqrtd(double)
declare spir_func half @_Z4sqrtDh(half)
define spir_kernel void @k(ptr addrspace(1) %doubles, ptr addrspace(1) %half, ptr addrspace(1) %exponent) {
  %both = call spir_func <2 x double> @_Z6vload2mPU3AS1Kd(i64 0, ptr addrspace(1) %doubles)
  %x = extractelement <2 x double> %both, i32 0
  %y = extractelement <2 x double> %both, i32 1
  %power = call spir_func double @_Z3expd(double %x)
  %fraction = call spir_func double @_Z5frexpdPU3AS1i(double %y, ptr addrspace(1) %exponent)
  %root = call spir_func double @_Z4sqrtd(double %y)
  %one = insertelement <3 x double> poison, double %power, i32 0
  %two = insertelement <3 x double> %one, double %fraction, i32 1
  %all = insertelement <3 x double> %two, double %root, i32 2
  call spir_func void @_Z7vstore3Dv3_dmPU3AS1d(<3 x double> %all, i64 0, ptr addrspace(1) %doubles)
  %h = load half, ptr addrspace(1) %half
  %half_root = call spir_func half @_Z4sqrtDh(half %h)
  store half %half_root, ptr addrspace(1) %half
  ret void
}
