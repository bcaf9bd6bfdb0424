; about: with a later version and extensions allowed, the hints of a kernel reach the driver
; flags: --library --spirv-ext=khr,+SPV_EXT_optnone
; has: OpDecorate %p MaxByteOffset 4
; has: NoSignedWrap
; has: LinkageAttributes "once" LinkOnceODR
; has: OpFunction %void DontInline\|OptNoneEXT
; has: PartialCount 4$
; lacks: no_integer_wrap
target triple = "spirv64v1.4-unknown-unknown"
@g = addrspace(1) global i32 0, !spirv.Decorations !5
define linkonce_odr spir_func void @once() noinline optnone {
  ret void
}
define spir_kernel void @k(ptr addrspace(1) align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(1) %p, !alias.scope !0
  %y = add nsw i32 %x, 1
  store i32 %y, ptr addrspace(1) %p
  %more = icmp slt i32 %y, 9
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 4}
!5 = !{!6}
!6 = !{i32 33, i32 1}
