; about: vectors of pointers in getelementptr, select, compare, a phi and a variable
; portable: yes
; run: k global=2
; in: i32 10 20 30 40 50 60
; out: i32 10 50 0 20 40 1
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %table, ptr addrspace(1) %out) {
entry:
  %cell = alloca <2 x ptr addrspace(1)>
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %near = getelementptr i32, ptr addrspace(1) %table, <2 x i64> <i64 0, i64 4>
  %first = icmp eq i64 %i, 0
  br i1 %first, label %join, label %move
move:
  %far = getelementptr { i32, i32 }, <2 x ptr addrspace(1)> %near, <2 x i32> <i32 0, i32 -1>, <2 x i32> splat (i32 1)
  br label %join
join:
  %both = phi <2 x ptr addrspace(1)> [ %near, %entry ], [ %far, %move ]
  store <2 x ptr addrspace(1)> %both, ptr %cell
  %back = load <2 x ptr addrspace(1)>, ptr %cell
  %moved = icmp ne <2 x ptr addrspace(1)> %back, %near
  %chosen = select <2 x i1> %moved, <2 x ptr addrspace(1)> %back, <2 x ptr addrspace(1)> %near
  %p = extractelement <2 x ptr addrspace(1)> %chosen, i32 0
  %q = extractelement <2 x ptr addrspace(1)> %chosen, i32 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %any = extractelement <2 x i1> %moved, i32 1
  %c = zext i1 %any to i32
  %r0 = insertvalue [3 x i32] poison, i32 %a, 0
  %r1 = insertvalue [3 x i32] %r0, i32 %b, 1
  %r2 = insertvalue [3 x i32] %r1, i32 %c, 2
  %to = getelementptr [3 x i32], ptr addrspace(1) %out, i64 %i
  store [3 x i32] %r2, ptr addrspace(1) %to
  ret void
}
