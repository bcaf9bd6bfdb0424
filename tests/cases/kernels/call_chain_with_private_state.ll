; about: 20 functions pass on a pointer to one whole private variable, which Vulkan allows in a call. Each calls the next from two places, so inlining doubles 20 times; 20 calls run.
; pending: vulkan
; portable: yes
; Not launched, since lavapipe inlines all calls itself. On PoCL and by lli: 12345 -> 161168582
target triple = "spirv64-unknown-unknown"

define internal spir_func void @f0(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 0
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f1(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f1(ptr %s)
  ret void
}

define internal spir_func void @f1(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 1
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f2(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f2(ptr %s)
  ret void
}

define internal spir_func void @f2(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 2
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f3(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f3(ptr %s)
  ret void
}

define internal spir_func void @f3(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 3
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f4(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f4(ptr %s)
  ret void
}

define internal spir_func void @f4(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 4
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f5(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f5(ptr %s)
  ret void
}

define internal spir_func void @f5(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 5
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f6(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f6(ptr %s)
  ret void
}

define internal spir_func void @f6(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 6
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f7(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f7(ptr %s)
  ret void
}

define internal spir_func void @f7(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 7
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f8(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f8(ptr %s)
  ret void
}

define internal spir_func void @f8(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 8
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f9(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f9(ptr %s)
  ret void
}

define internal spir_func void @f9(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 9
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f10(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f10(ptr %s)
  ret void
}

define internal spir_func void @f10(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 10
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f11(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f11(ptr %s)
  ret void
}

define internal spir_func void @f11(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 11
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f12(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f12(ptr %s)
  ret void
}

define internal spir_func void @f12(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 12
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f13(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f13(ptr %s)
  ret void
}

define internal spir_func void @f13(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 13
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f14(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f14(ptr %s)
  ret void
}

define internal spir_func void @f14(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 14
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f15(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f15(ptr %s)
  ret void
}

define internal spir_func void @f15(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 15
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f16(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f16(ptr %s)
  ret void
}

define internal spir_func void @f16(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 16
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f17(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f17(ptr %s)
  ret void
}

define internal spir_func void @f17(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 17
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f18(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f18(ptr %s)
  ret void
}

define internal spir_func void @f18(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 18
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  call spir_func void @f19(ptr %s)
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  call spir_func void @f19(ptr %s)
  ret void
}

define internal spir_func void @f19(ptr %s) noinline {
  %x = load i32, ptr %s
  %t = mul i32 %x, 3
  %y = add i32 %t, 19
  %c = trunc i32 %y to i1
  br i1 %c, label %a, label %b
a:
  store i32 %y, ptr %s
  ret void
b:
  %z = lshr i32 %y, 1
  store i32 %z, ptr %s
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %s = alloca i32
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr %s
  call spir_func void @f0(ptr %s)
  %y = load i32, ptr %s
  store i32 %y, ptr addrspace(1) %p
  ret void
}
