; about: the guard against a conversion out of range changes nothing in range, and a discarded one does no harm
; portable: yes
; run: k global=5
; in: f32 2147483520.0 -2147483648.0 -0.5 -7.9 1e30
; out: i32 2147483520 -2147483648 0 -7 -1
; out: u32 2147483520 1 0 1 1
target triple = "spirv64-unknown-unknown"

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %signed, ptr addrspace(1) %unsigned) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr float, ptr addrspace(1) %in, i64 %id
  %x = load float, ptr addrspace(1) %p
  %small = fcmp olt float %x, 2147483648.0
  %above = fcmp ogt float %x, -1.0
  %fits = and i1 %small, %above
  %s = fptosi float %x to i32
  %u = fptoui float %x to i32
  %s.kept = select i1 %small, i32 %s, i32 -1
  %u.kept = select i1 %fits, i32 %u, i32 1
  %ps = getelementptr i32, ptr addrspace(1) %signed, i64 %id
  %pu = getelementptr i32, ptr addrspace(1) %unsigned, i64 %id
  store i32 %s.kept, ptr addrspace(1) %ps
  store i32 %u.kept, ptr addrspace(1) %pu
  ret void
}
