; about: get_fence of a pointer into a buffer includes CLK_GLOBAL_MEM_FENCE, on Vulkan too
; portable: yes
; driver: yes
; run: k global=1
; out: i32 2
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %g = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %flags = call spir_func i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %g)
  %bit = and i32 %flags, 2
  store i32 %bit, ptr addrspace(1) %out
  ret void
}
declare spir_func i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))
