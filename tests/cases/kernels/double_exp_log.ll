; about: exp and log of doubles, within the 3 ulp that OpenCL allows
; pending: vulkan
; portable: yes
; run: k global=3
; in: f64 1e-6 2.5 300
; out: f64 1.0000010000005 12.182493960703473 1.9424263952412558e+130 ulp=3
; out: f64 -13.815510557964274 0.9162907318741551 5.703782474656201 ulp=3
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) align 8 %x, ptr addrspace(1) align 8 %e, ptr addrspace(1) align 8 %l) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds double, ptr addrspace(1) %x, i64 %idxprom.i
  %0 = load double, ptr addrspace(1) %arrayidx.i, align 8
  %call1.i = call spir_func double @_Z3expd(double %0) convergent
  %arrayidx3.i = getelementptr inbounds double, ptr addrspace(1) %e, i64 %idxprom.i
  store double %call1.i, ptr addrspace(1) %arrayidx3.i, align 8
  %1 = load double, ptr addrspace(1) %arrayidx.i, align 8
  %call6.i = call spir_func double @_Z3logd(double %1) convergent
  %arrayidx8.i = getelementptr inbounds double, ptr addrspace(1) %l, i64 %idxprom.i
  store double %call6.i, ptr addrspace(1) %arrayidx8.i, align 8
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent

declare spir_func double @_Z3expd(double) convergent

declare spir_func double @_Z3logd(double) convergent
