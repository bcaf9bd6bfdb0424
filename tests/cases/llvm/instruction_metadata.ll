; about: metadata on instructions, annotations and inline assembly, each with the extension that carries it
; flags: --mtriple=spirv64v1.4 --spirv-ext=+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_fp_max_error,+SPV_INTEL_inline_assembly
; has: OpAliasDomainDeclINTEL
; has: OpLoad .*Nontemporal\|AliasScopeINTELMask
; has: OpStore .*NoAliasINTELMask
; has: FPMaxErrorDecorationINTEL 2.5
; has: UserSemantic "scratch"
; has: OpAsmINTEL .* "nop" ""
; has: SideEffectsINTEL
; has: OpLoopMerge .* Unroll\|PartialCount 4
target triple = "spirv64-unknown-unknown"

@note = private addrspace(1) constant [8 x i8] c"scratch\00", section "llvm.metadata"

define spir_kernel void @k(ptr addrspace(1) %from, ptr addrspace(1) %to, i32 %count) {
entry:
  %local = alloca i32
  call void @llvm.var.annotation.p0.p1(ptr %local, ptr addrspace(1) @note, ptr addrspace(1) null, i32 1, ptr addrspace(1) null)
  store volatile i32 %count, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load float, ptr addrspace(1) %from, align 4, !alias.scope !0, !nontemporal !3
  %y = fdiv float 1.0, %x, !fpmath !4
  store float %y, ptr addrspace(1) %to, align 4, !noalias !0
  call void asm sideeffect "nop", ""()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done, !llvm.loop !5
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"from"}
!2 = distinct !{!2, !"k"}
!3 = !{i32 1}
!4 = !{float 2.5}
!5 = distinct !{!5, !{!"llvm.loop.unroll.count", i32 4}}
