; about: cases that fall through, by way of the default, stay cases and are listed in that order
; flags: --target-env vulkan1.3
; run: k global=4
; inout: i32 1 5 7 9 -> 101 216 17 118
; has: (?s)(OpLabel.*?){5}
; lacks: (?s)(OpLabel.*?){6}
; has: OpSwitch %\S+ %\S+ 5 %\S+ 1 %\S+ 7 %\S+$|OpSwitch %\S+ %\S+ 7 %\S+ 5 %\S+ 1 %\S+$
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %x = load i32, ptr addrspace(1) %p
  switch i32 %x, label %other [ i32 1, label %one  i32 7, label %done  i32 5, label %five ]
five:
  %a = add i32 %x, 53
  br label %other
other:
  %b = phi i32 [ %x, %entry ], [ %a, %five ]
  %c = shl i32 %b, 1
  br label %one
one:
  %d = phi i32 [ %x, %entry ], [ %c, %other ]
  %e = add i32 %d, 100
  br label %done
done:
  %r = phi i32 [ 17, %entry ], [ %e, %one ]
  store i32 %r, ptr addrspace(1) %p
  ret void
}
