; about: asking for debug information brings its extension, and ties scopes, lines and variables to the code
; flags: --spv-emit-nonsemantic-debug-info
; has: OpExtension "SPV_KHR_non_semantic_info"
; has: (?s)(%\w+) = OpExtInst %void %\w+ DebugFunction .*DebugFunctionDefinition \1 %k\n.*DebugScope \1\n
; has: DebugLine %\w+ %uint_3 %uint_3 %uint_9 %uint_9$
; has: DebugNoLine
; has: (?s)(%\w+) = OpExtInst %void %\w+ DebugLocalVariable .*DebugValue \1 %x
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !8, !DIExpression(), !6)
  %sum = add i32 %x, 5, !dbg !6
  %product = mul i32 %sum, %x, !dbg !6
  store volatile i32 %product, ptr addrspace(1) %out
  ret void, !dbg !7
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 2, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null, !5})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocation(line: 3, column: 9, scope: !3)
!7 = !DILocation(line: 4, column: 1, scope: !3)
!8 = !DILocalVariable(name: "x", arg: 2, scope: !3, file: !1, line: 2, type: !5)
