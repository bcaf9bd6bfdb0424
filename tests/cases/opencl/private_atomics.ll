; about: OpenCL leaves an atomic on private memory undefined, so it becomes a load and a store
; portable: yes
; lacks: OpAtomic
; run: k global=1
; out: i32 1 9 14 -6 -8 -5 -3 -2 40 -7 7
; out: f32 2.25
target triple = "spirv64-unknown-unknown"

define internal void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %float_out) {
  %a = alloca i32
  %f = alloca float
  store atomic i32 1, ptr %a seq_cst, align 4
  %xchg = atomicrmw xchg ptr %a, i32 9 monotonic
  call void @put(ptr addrspace(1) %out, i32 0, i32 %xchg)
  %add = atomicrmw add ptr %a, i32 5 monotonic
  call void @put(ptr addrspace(1) %out, i32 1, i32 %add)
  %sub = atomicrmw sub ptr %a, i32 20 monotonic
  call void @put(ptr addrspace(1) %out, i32 2, i32 %sub)
  %and = atomicrmw and ptr %a, i32 -4 monotonic
  call void @put(ptr addrspace(1) %out, i32 3, i32 %and)
  %or = atomicrmw or ptr %a, i32 3 monotonic
  call void @put(ptr addrspace(1) %out, i32 4, i32 %or)
  %xor = atomicrmw xor ptr %a, i32 6 monotonic
  call void @put(ptr addrspace(1) %out, i32 5, i32 %xor)
  %max = atomicrmw max ptr %a, i32 -2 monotonic
  call void @put(ptr addrspace(1) %out, i32 6, i32 %max)
  %umin = atomicrmw umin ptr %a, i32 40 monotonic
  call void @put(ptr addrspace(1) %out, i32 7, i32 %umin)
  %min = atomicrmw min ptr %a, i32 -7 monotonic
  call void @put(ptr addrspace(1) %out, i32 8, i32 %min)
  %umax = atomicrmw umax ptr %a, i32 11 monotonic
  call void @put(ptr addrspace(1) %out, i32 9, i32 %umax)
  %hit = cmpxchg ptr %a, i32 -7, i32 7 seq_cst seq_cst
  %miss = cmpxchg ptr %a, i32 8, i32 9 seq_cst seq_cst
  %last = load atomic i32, ptr %a monotonic, align 4
  call void @put(ptr addrspace(1) %out, i32 10, i32 %last)

  store float 1.0, ptr %f
  %fmax = atomicrmw fmax ptr %f, float 4.0 monotonic
  %fmin = atomicrmw fmin ptr %f, float 2.0 monotonic
  %fadd = atomicrmw fadd ptr %f, float 0.5 monotonic
  %fsub = atomicrmw fsub ptr %f, float 0.25 monotonic
  %float = load float, ptr %f
  store float %float, ptr addrspace(1) %float_out
  ret void
}
