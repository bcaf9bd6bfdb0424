// Written by tools/grammar.py; do not edit. From SPIRV-Headers, Copyright The Khronos Group Inc., MIT license.
#ifndef GRAMMAR_DEBUG_INFO_TD
#define GRAMMAR_DEBUG_INFO_TD
include "grammar/kinds.td"

class DebugInfoOp<string symbol, int number, dag operands, list<string> capabilities = []>
    : ExtendedOp<"NonSemantic.Shader.DebugInfo.100", symbol, number, operands, capabilities>;

def DebugInfoNone : DebugInfoOp<"DebugInfoNone", 0, (shape)>;
def DebugCompilationUnit : DebugInfoOp<"DebugCompilationUnit", 1, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeBasic : DebugInfoOp<"DebugTypeBasic", 2, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypePointer : DebugInfoOp<"DebugTypePointer", 3, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeQualifier : DebugInfoOp<"DebugTypeQualifier", 4, (shape Kind_IdRef, Kind_IdRef)>;
def DebugTypeArray : DebugInfoOp<"DebugTypeArray", 5, (shape Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugTypeVector : DebugInfoOp<"DebugTypeVector", 6, (shape Kind_IdRef, Kind_IdRef)>;
def DebugTypedef : DebugInfoOp<"DebugTypedef", 7, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeFunction : DebugInfoOp<"DebugTypeFunction", 8, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugTypeEnum : DebugInfoOp<"DebugTypeEnum", 9, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_PairIdRefIdRef:$repeated)>;
def DebugTypeComposite : DebugInfoOp<"DebugTypeComposite", 10, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugTypeMember : DebugInfoOp<"DebugTypeMember", 11, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugTypeInheritance : DebugInfoOp<"DebugTypeInheritance", 12, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypePtrToMember : DebugInfoOp<"DebugTypePtrToMember", 13, (shape Kind_IdRef, Kind_IdRef)>;
def DebugTypeTemplate : DebugInfoOp<"DebugTypeTemplate", 14, (shape Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugTypeTemplateParameter : DebugInfoOp<"DebugTypeTemplateParameter", 15, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeTemplateTemplateParameter : DebugInfoOp<"DebugTypeTemplateTemplateParameter", 16, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeTemplateParameterPack : DebugInfoOp<"DebugTypeTemplateParameterPack", 17, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugGlobalVariable : DebugInfoOp<"DebugGlobalVariable", 18, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugFunctionDeclaration : DebugInfoOp<"DebugFunctionDeclaration", 19, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugFunction : DebugInfoOp<"DebugFunction", 20, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugLexicalBlock : DebugInfoOp<"DebugLexicalBlock", 21, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugLexicalBlockDiscriminator : DebugInfoOp<"DebugLexicalBlockDiscriminator", 22, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugScope : DebugInfoOp<"DebugScope", 23, (shape Kind_IdRef, Kind_IdRef:$optional)>;
def DebugNoScope : DebugInfoOp<"DebugNoScope", 24, (shape)>;
def DebugInlinedAt : DebugInfoOp<"DebugInlinedAt", 25, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugLocalVariable : DebugInfoOp<"DebugLocalVariable", 26, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugInlinedVariable : DebugInfoOp<"DebugInlinedVariable", 27, (shape Kind_IdRef, Kind_IdRef)>;
def DebugDeclare : DebugInfoOp<"DebugDeclare", 28, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugValue : DebugInfoOp<"DebugValue", 29, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugOperation : DebugInfoOp<"DebugOperation", 30, (shape Kind_IdRef, Kind_IdRef:$repeated)>;
def DebugExpression : DebugInfoOp<"DebugExpression", 31, (shape Kind_IdRef:$repeated)>;
def DebugMacroDef : DebugInfoOp<"DebugMacroDef", 32, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef:$optional)>;
def DebugMacroUndef : DebugInfoOp<"DebugMacroUndef", 33, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugImportedEntity : DebugInfoOp<"DebugImportedEntity", 34, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugSource : DebugInfoOp<"DebugSource", 35, (shape Kind_IdRef, Kind_IdRef:$optional)>;
def DebugFunctionDefinition : DebugInfoOp<"DebugFunctionDefinition", 101, (shape Kind_IdRef, Kind_IdRef)>;
def DebugSourceContinued : DebugInfoOp<"DebugSourceContinued", 102, (shape Kind_IdRef)>;
def DebugLine : DebugInfoOp<"DebugLine", 103, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugNoLine : DebugInfoOp<"DebugNoLine", 104, (shape)>;
def DebugBuildIdentifier : DebugInfoOp<"DebugBuildIdentifier", 105, (shape Kind_IdRef, Kind_IdRef)>;
def DebugStoragePath : DebugInfoOp<"DebugStoragePath", 106, (shape Kind_IdRef)>;
def DebugEntryPoint : DebugInfoOp<"DebugEntryPoint", 107, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def DebugTypeMatrix : DebugInfoOp<"DebugTypeMatrix", 108, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;

#endif
