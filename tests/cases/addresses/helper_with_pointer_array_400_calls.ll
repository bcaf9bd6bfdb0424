; about: each call picks one of its own two variables through an array of pointers
; pending: vulkan
; portable: yes
; run: k global=1 local=1
; inout: u32 1 -> 2883764865
target triple = "spirv64-unknown-unknown"

define internal spir_func void @step(ptr addrspace(1) %p) {
  %a = alloca i32
  %b = alloca i32
  %both = alloca [2 x ptr]
  %x = load i32, ptr addrspace(1) %p
  %even = add i32 %x, 5
  store i32 %even, ptr %a
  %thrice = mul i32 %x, 3
  %odd = add i32 %thrice, 1
  store i32 %odd, ptr %b
  store ptr %a, ptr %both
  %second = getelementptr inbounds ptr, ptr %both, i32 1
  store ptr %b, ptr %second
  %i = and i32 %x, 1
  %slot = getelementptr inbounds ptr, ptr %both, i32 %i
  %chosen = load ptr, ptr %slot
  %y = load i32, ptr %chosen
  store i32 %y, ptr addrspace(1) %p
  ret void
}

define internal spir_func void @twenty(ptr addrspace(1) %p) {
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  call spir_func void @step(ptr addrspace(1) %p)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  call spir_func void @twenty(ptr addrspace(1) %p)
  ret void
}
