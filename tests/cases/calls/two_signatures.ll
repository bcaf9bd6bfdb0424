; about: calls through pointers of two types, and the functions that choose for them
; portable: yes
; run: k global=1
; inout: i32 1 20 -> 10 40
target triple = "spirv64"

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal { i32, i32 } @halves(i32 %x) {
  %half = lshr i32 %x, 1
  %r = insertvalue { i32, i32 } { i32 0, i32 0 }, i32 %half, 1
  ret { i32, i32 } %r
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %second = getelementptr i32, ptr addrspace(1) %p, i64 1
  %flag = load i32, ptr addrspace(1) %p
  %x = load i32, ptr addrspace(1) %second
  %is_set = icmp ne i32 %flag, 0
  %f = select i1 %is_set, ptr @twice, ptr null
  %g = select i1 %is_set, ptr @halves, ptr null
  %a = call i32 %f(i32 %x)
  %pair = call { i32, i32 } %g(i32 %x)
  %b = extractvalue { i32, i32 } %pair, 1
  store i32 %b, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %second
  ret void
}
