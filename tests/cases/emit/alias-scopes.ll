; about: alias scopes are declared before the annotations, and loads and stores take them as memory operands
; flags: --spirv-ext=+SPV_INTEL_memory_access_aliasing
; has: (?s)OpAliasDomainDeclINTEL.*OpAliasScopeListDeclINTEL.*OpTypeVoid
; has: OpLoad %uint %\w+ Aligned\|AliasScopeINTELMask 4 %\w+$
; has: OpStore %\w+ %\w+ Aligned\|NoAliasINTELMask 4 %\w+$
; has: OpCapability MemoryAccessAliasingINTEL
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %x = load i32, ptr addrspace(1) %from, align 4, !alias.scope !0
  store i32 %x, ptr addrspace(1) %to, align 4, !noalias !0
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
