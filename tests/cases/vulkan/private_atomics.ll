; about: Vulkan has no atomics on private memory, which a generic pointer may lead to
; flags: --target-env vulkan1.3
; run: k global=2
; inout: i32 10 20 -> 10 25
; out: i32 12 7
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = alloca i32
  store i32 7, ptr %own
  %cell = getelementptr i32, ptr addrspace(1) %cells, i64 %i
  %a = addrspacecast ptr %own to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(1) %cell to ptr addrspace(4)
  %is_first = icmp eq i64 %i, 0
  %p = select i1 %is_first, ptr addrspace(4) %a, ptr addrspace(4) %b
  %old = atomicrmw add ptr addrspace(4) %p, i32 5 monotonic
  %result = load i32, ptr %own
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %result, ptr addrspace(1) %to
  ret void
}
