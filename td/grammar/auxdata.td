// NonSemantic.AuxData, for which Khronos publishes no JSON. The first operand is a function or a variable.
#ifndef GRAMMAR_AUXDATA_TD
#define GRAMMAR_AUXDATA_TD
include "grammar/kinds.td"

class AuxDataOp<string symbol, int number>
    : ExtendedOp<"NonSemantic.AuxData", symbol, number, (shape Kind_IdRef, Kind_IdRef:$repeated)>;

def AuxDataFunctionMetadata : AuxDataOp<"FunctionMetadata", 0>;
def AuxDataFunctionAttribute : AuxDataOp<"FunctionAttribute", 1>;
def AuxDataGlobalVariableMetadata : AuxDataOp<"GlobalVariableMetadata", 2>;
def AuxDataGlobalVariableAttribute : AuxDataOp<"GlobalVariableAttribute", 3>;
def AuxDataLinkage : AuxDataOp<"Linkage", 4>;

#endif
