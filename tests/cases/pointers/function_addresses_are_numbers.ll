; about: the address of a function that nothing calls can be stored, chosen and compared
; portable: vulkan
; run: k global=1 local=1
; inout: i32 1 9 9 9 -> 1 0 1 0
; run: k global=1 local=1
; inout: i32 0 9 9 9 -> 0 0 0 1
target triple = "spirv64"
define internal void @f() {
  ret void
}
define internal void @g() {
  ret void
}
define internal i32 @holds(ptr %slot, ptr %wanted) noinline {
  %held = load volatile ptr, ptr %slot
  %same = icmp eq ptr %held, %wanted
  %answer = zext i1 %same to i32
  ret i32 %answer
}
define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  %slot = alloca ptr
  %v = load i32, ptr addrspace(1) %p
  %first = icmp ne i32 %v, 0
  br i1 %first, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ @f, %entry ], [ @g, %other ]
  store volatile ptr %chosen, ptr %slot
  %is_null = call i32 @holds(ptr %slot, ptr null)
  %is_f = call i32 @holds(ptr %slot, ptr @f)
  %is_g = call i32 @holds(ptr %slot, ptr @g)
  %at1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  %at2 = getelementptr i32, ptr addrspace(1) %p, i32 2
  %at3 = getelementptr i32, ptr addrspace(1) %p, i32 3
  store i32 %is_null, ptr addrspace(1) %at1
  store i32 %is_f, ptr addrspace(1) %at2
  store i32 %is_g, ptr addrspace(1) %at3
  ret void
}
