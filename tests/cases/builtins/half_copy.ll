; about: a copy of halves reads through their pointers, which Float16Buffer does not allow
; has: OpCapability Float16$
target triple = "spirv64-unknown-unknown"

declare target("spirv.Event") @_Z21async_work_group_copyPU3AS3DhPU3AS1KDhm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, target("spirv.Event"))

define spir_kernel void @k(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  %event = call target("spirv.Event") @_Z21async_work_group_copyPU3AS3DhPU3AS1KDhm9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 4, target("spirv.Event") zeroinitializer)
  ret void
}
