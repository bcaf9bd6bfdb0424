; about: units, types, scopes, inlining and variables reach NonSemantic.Shader.DebugInfo.100; a cyclic struct is cut
; flags: --spv-emit-nonsemantic-debug-info -O0
; has: OpString "/src/list.cl"
; has: DebugCompilationUnit %\w+ %\w+ %\w+ %uint_3$
; has: DebugTypeEnum
; has: DebugTypeArray %\w+ %uint_3$
; has: DebugTypeVector %\w+ %uint_4$
; has: DebugTypedef
; has: (?s)(%\w+) = OpString "node".*DebugTypeComposite \1 .* %uint_16\n.*DebugTypeComposite \1
; has: DebugGlobalVariable .* %total
; has: DebugLexicalBlock %\w+ %uint_12 %uint_3 %
; has: DebugInlinedAt %uint_13 %
; has: DebugFunctionDefinition
; has: DebugDeclare
; has: DebugValue
; has: DebugOperation %uint_3 %uint_1$
; has: DebugLine %\w+ %uint_6 %uint_6 %uint_12 %uint_12$
target triple = "spirv64-unknown-unknown"

@total = addrspace(1) global i32 0, align 4, !dbg !30

define spir_kernel void @walk(ptr addrspace(1) %head) !dbg !20 {
  %copy = alloca ptr addrspace(1), align 8
    #dbg_declare(ptr %copy, !23, !DIExpression(), !25)
  store volatile ptr addrspace(1) %head, ptr %copy, align 8, !dbg !25
  %key = load i32, ptr addrspace(1) %head, align 4, !dbg !26
    #dbg_value(i32 %key, !24, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !27)
    #dbg_value(!DIArgList(i32 %key, i32 2), !24, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value), !27)
  %twice = shl i32 %key, 1, !dbg !27
  store i32 %twice, ptr addrspace(1) @total, align 4, !dbg !26
  ret void, !dbg !25
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug, enums: !{!12}, globals: !{!30})
!1 = !DIFile(filename: "list.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !1, line: 1, size: 384, elements: !{!5, !6, !8})
!5 = !DIDerivedType(tag: DW_TAG_member, name: "keys", scope: !4, file: !1, line: 2, baseType: !9, size: 96)
!6 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !4, file: !1, line: 3, baseType: !7, size: 64, offset: 128)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64, dwarfAddressSpace: 1)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "lanes", scope: !4, file: !1, line: 4, baseType: !10, size: 128, offset: 256)
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 96, elements: !{!DISubrange(count: 3)})
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 4)})
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "key", file: !1, line: 1, baseType: !3)
!12 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "side", file: !1, line: 5, baseType: !3, size: 32, elements: !{!13})
!13 = !DIEnumerator(name: "left", value: -1)
!20 = distinct !DISubprogram(name: "walk", scope: !1, file: !1, line: 10, type: !DISubroutineType(types: !{null, !7}), scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition, unit: !0)
!21 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 6, type: !DISubroutineType(types: !{!3, !3}), spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0)
!22 = distinct !DILexicalBlock(scope: !20, file: !1, line: 12, column: 3)
!23 = !DILocalVariable(name: "head", arg: 1, scope: !20, file: !1, line: 10, type: !7)
!24 = !DILocalVariable(name: "x", arg: 1, scope: !21, file: !1, line: 6, type: !3)
!25 = !DILocation(line: 10, column: 30, scope: !20)
!26 = distinct !DILocation(line: 13, column: 5, scope: !22)
!27 = !DILocation(line: 6, column: 12, scope: !21, inlinedAt: !26)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "total", scope: !0, file: !1, line: 8, type: !3, isLocal: false, isDefinition: true)
