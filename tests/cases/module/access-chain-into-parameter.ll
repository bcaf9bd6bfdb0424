; about: the mangled name says what a parameter points to
; has: OpAccessChain %_ptr_CrossWorkgroup_float
target triple = "spirv64-unknown-unknown"
declare ptr addrspace(1) @_Z19__spirv_AccessChainPU3AS1Dv4_fi(ptr addrspace(1), i32)
define float @f(ptr addrspace(1) %p, i32 %i) {
 %q = call ptr addrspace(1) @_Z19__spirv_AccessChainPU3AS1Dv4_fi(ptr addrspace(1) %p, i32 %i)
 %v = load float, ptr addrspace(1) %q
 ret float %v
}
