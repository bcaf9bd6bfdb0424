// Written by tools/grammar.py; do not edit. From SPIRV-Headers, Copyright The Khronos Group Inc., MIT license.
#ifndef GRAMMAR_DEBUG_PRINTF_TD
#define GRAMMAR_DEBUG_PRINTF_TD
include "grammar/kinds.td"

class DebugPrintfOp<string symbol, int number, dag operands, list<string> capabilities = []>
    : ExtendedOp<"NonSemantic.DebugPrintf", symbol, number, operands, capabilities>;

def DebugPrintf : DebugPrintfOp<"DebugPrintf", 1, (shape Kind_IdRef, Kind_IdRef:$repeated)>;

#endif
