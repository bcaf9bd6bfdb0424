// What SPIR-V does to a cooperative matrix only through a variable. An invocation holds OpCooperativeMatrixLengthKHR elements.
#ifndef OPCODES_COOPERATIVE_TD
#define OPCODES_COOPERATIVE_TD

include "spvisel.td"

def G_COOPERATIVE_EXTRACT : GenericOp<Given<Both<Number, Scalar>>, (ins Handle:$matrix, i32:$index), [Pure],
                                      "One of this invocation's elements. Undefined behaviour out of range.">;
def G_COOPERATIVE_INSERT : GenericOp<LikeFirst, (ins Handle:$matrix, Both<Number, Scalar>:$value, i32:$index), [Pure],
                                     "A copy with one of this invocation's elements changed.">;

#endif
