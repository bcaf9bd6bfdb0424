; about: an object's table of functions is chosen at run time and one of them is called; all of them are in the module
; pending: opencl vulkan
; portable: yes
; run: k global=4
; out: i32 0 3 4 9
target triple = "spirv64-unknown-unknown"

@square.table = internal addrspace(1) constant [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr @square to ptr addrspace(4))]
@triple.table = internal addrspace(1) constant [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr @triple to ptr addrspace(4))]

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define internal spir_func i32 @triple(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x = trunc i64 %i to i32
  %odd = trunc i64 %i to i1
  %table = select i1 %odd, ptr addrspace(1) @triple.table, ptr addrspace(1) @square.table
  %method = load ptr addrspace(4), ptr addrspace(1) %table
  %r = call spir_func addrspace(4) i32 %method(i32 %x)
  %out.at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %r, ptr addrspace(1) %out.at
  ret void
}
