; about: a table of virtual functions that nothing uses, with an offset and an undefined function in it, must not stop the kernel
; pending: opencl
; portable: yes
; run: k global=1
; out: i32 7
target triple = "spirv64-unknown-unknown"

$shape.table = comdat any
@shape.table = linkonce_odr addrspace(1) constant { [4 x ptr addrspace(1)] } { [4 x ptr addrspace(1)] [ptr addrspace(1) inttoptr (i64 -16 to ptr addrspace(1)), ptr addrspace(1) null, ptr addrspace(1) addrspacecast (ptr @sides to ptr addrspace(1)), ptr addrspace(1) addrspacecast (ptr @__cxa_pure_virtual to ptr addrspace(1))] }, comdat

declare spir_func void @__cxa_pure_virtual()

define linkonce_odr spir_func i32 @sides(ptr addrspace(4) %this) {
  ret i32 4
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
