; about: an unroll count reaches the loop
; flags: --target-env vulkan1.3
; has: OpLoopMerge .*PartialCount 4$
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(1) %p
  %next = add i32 %x, 3
  store volatile i32 %next, ptr addrspace(1) %p
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
