// Opcodes that no target has: the legalizer expands them all.
#ifndef OPCODES_LEGALIZE_TD
#define OPCODES_LEGALIZE_TD

include "spvisel.td"

def G_PARTS : GenericOp<Given<Any>, (ins), [Pure, Variadic],
                        "A value of an illegal type, by its parts, while the legalizer runs. It is in no block.">;

def G_LANE_NUMBERS : GenericOp<Given<Both<Int, Vector>>, (ins), [Pure], "The vector 0, 1, 2 and so on.">;
def G_PERMUTE : GenericOp<Given<Vector>, (ins Vector:$vector, Both<AnyI32, Vector>:$indices), [Pure],
                          "For each index, that lane of `vector`; the last lane for an index out of range.">;
def G_LOAD_IF : GenericOp<TypeOfOperand<2>, (ins Pointer:$pointers, Bool:$mask, Any:$otherwise),
                          [ReadsOnly, Elementwise], "Reads the lanes that `mask` chooses, each from its address.">;
def G_STORE_IF : GenericOp<NoResult, (ins Pointer:$pointers, Bool:$mask, Any:$value), [Elementwise],
                           "Writes the lanes that `mask` chooses, in order, each to its address.">;

#endif
