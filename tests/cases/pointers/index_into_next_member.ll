; about: an index may leave its member for any other of the same object, in each kind of memory
; portable: yes
; run: k global=1
; inout: i32 10 11 20 21 -> 10 11 20 7
; out: i32 21 21 10
; value: i32 3
target triple = "spirv64-unknown-unknown"

%pair = type { [2 x i32], [2 x i32] }
@shared = internal addrspace(3) global %pair undef

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %all = load %pair, ptr addrspace(1) %in
  %own = alloca %pair
  store %pair %all, ptr %own
  store %pair %all, ptr addrspace(3) @shared
  %p = getelementptr inbounds %pair, ptr %own, i32 0, i32 0, i32 %n
  %x = load i32, ptr %p
  %q = getelementptr inbounds %pair, ptr addrspace(3) @shared, i32 0, i32 0, i32 %n
  %y = load i32, ptr addrspace(3) %q
  %back = sub i32 1, %n
  %r = getelementptr inbounds %pair, ptr %own, i32 0, i32 1, i32 %back
  %z = load i32, ptr %r
  %s = getelementptr inbounds %pair, ptr addrspace(1) %in, i32 0, i32 0, i32 %n
  store i32 7, ptr addrspace(1) %s
  %one = insertvalue [3 x i32] poison, i32 %x, 0
  %two = insertvalue [3 x i32] %one, i32 %y, 1
  %three = insertvalue [3 x i32] %two, i32 %z, 2
  store [3 x i32] %three, ptr addrspace(1) %out
  ret void
}
