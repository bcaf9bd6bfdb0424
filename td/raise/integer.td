// Integers and booleans. Where SPIR-V gives an undefined value, as for a shift by the width, MIR gives poison.
include "raise/classes.td"

def : Reverse<OpIAdd, NonBoolInt, G_ADD>;
def : Reverse<OpISub, NonBoolInt, G_SUB>;
def : Reverse<OpIMul, NonBoolInt, G_MUL>;
def : Reverse<OpUDiv, NonBoolInt, G_UDIV>;
def : Reverse<OpSDiv, NonBoolInt, G_SDIV>;
def : Reverse<OpUMod, NonBoolInt, G_UREM>;
def : Reverse<OpBitwiseAnd, NonBoolInt, G_AND>;
def : Reverse<OpBitwiseOr, NonBoolInt, G_OR>;
def : Reverse<OpBitwiseXor, NonBoolInt, G_XOR>;
def : Reverse<OpBitReverse, NonBoolInt, G_BITREVERSE>;
def : Raise<(OpSNegate NonBoolInt:$x), (G_SUB 0, $x)>;
def : Raise<(OpNot NonBoolInt:$x), (G_XOR $x, -1)>;

defvar OfOneType = Holds<(SameType $a, $b)>;

// A shader's remainders are undefined for negative operands, so the generic one would only cost more.
def : Reverse<OpSRem, NonBoolInt, G_SREM, [OpenCL]>;
def : Raise<(OpSMod NonBoolInt:$a, $b),
  (Let (G_SREM:$rest $a, $b),
       (G_SELECT (G_AND (G_ICMP_NE $rest, 0), (G_ICMP_SLT (G_XOR $rest, $b), 0)), (G_ADD $rest, $b), $rest)),
  [OpenCL, OfOneType]>;

// The amount and the count may have another width than the value.
class RaisedShift<SpirvOp from, GenericOp to> : Raise<(from NonBoolInt:$x, NonBoolInt:$amount),
  (to $x, (ZExtOrTrunc $x, $amount)), [Holds<(SameType (Like $x, $amount), $x)>]>;
def : RaisedShift<OpShiftLeftLogical, G_SHL>;
def : RaisedShift<OpShiftRightLogical, G_LSHR>;
def : RaisedShift<OpShiftRightArithmetic, G_ASHR>;
def : Raise<(OpBitCount (Is NonBoolInt), NonBoolInt:$x), (ZExtOrTrunc ResultType, (G_CTPOP $x)),
            [Holds<(SameType (Like $x, ResultType), $x)>]>;

// Not every OpenCL driver has these, and every Vulkan driver does.
class RaisedPair<SpirvOp from, dag low, dag high> : Raise<(from (Is Aggregate), NonBoolInt:$a, $b),
  (G_CONSTRUCT (Let:$low low), high), [OpenCL, OfOneType]>;
def : RaisedPair<OpIAddCarry, (G_ADD $a, $b), (G_ZEXT (As $a), (G_ICMP_ULT $low, $a))>;
def : RaisedPair<OpISubBorrow, (G_SUB $a, $b), (G_ZEXT (As $a), (G_ICMP_ULT $a, $b))>;
def : RaisedPair<OpUMulExtended, (G_MUL $a, $b), (G_UMULH $a, $b)>;
def : RaisedPair<OpSMulExtended, (G_MUL $a, $b), (G_SMULH $a, $b)>;

def : Reverse<OpLogicalAnd, Bool, G_AND>;
def : Reverse<OpLogicalOr, Bool, G_OR>;
def : Reverse<OpLogicalEqual, Bool, G_ICMP_EQ>;
def : Reverse<OpLogicalNotEqual, Bool, G_XOR>;
def : Raise<(OpLogicalNot Bool:$x), (G_XOR $x, -1)>;

def : Reverse<OpIEqual, NonBoolInt, G_ICMP_EQ>;
def : Reverse<OpINotEqual, NonBoolInt, G_ICMP_NE>;
foreach sign = ["U", "S"] in {
  def : Reverse<!cast<SpirvOp>("Op" # sign # "LessThan"), NonBoolInt, !cast<GenericOp>("G_ICMP_" # sign # "LT")>;
  def : Reverse<!cast<SpirvOp>("Op" # sign # "LessThanEqual"), NonBoolInt, !cast<GenericOp>("G_ICMP_" # sign # "LE")>;
  def : Reverse<!cast<SpirvOp>("Op" # sign # "GreaterThan"), NonBoolInt, !cast<GenericOp>("G_ICMP_" # sign # "GT")>;
  def : Reverse<!cast<SpirvOp>("Op" # sign # "GreaterThanEqual"), NonBoolInt,
                !cast<GenericOp>("G_ICMP_" # sign # "GE")>;
}

//===-- The extended sets --===//

foreach op = [CL_s_min, GL_SMin] in def : Reverse<op, NativeInt, G_SMIN>;
foreach op = [CL_u_min, GL_UMin] in def : Reverse<op, NativeInt, G_UMIN>;
foreach op = [CL_s_max, GL_SMax] in def : Reverse<op, NativeInt, G_SMAX>;
foreach op = [CL_u_max, GL_UMax] in def : Reverse<op, NativeInt, G_UMAX>;
foreach op = [CL_s_abs, GL_SAbs] in def : Reverse<op, NativeInt, G_ABS>;
def : Reverse<CL_u_abs, NativeInt, G_COPY>;
def : Reverse<CL_clz, NativeInt, G_CTLZ>;
def : Reverse<CL_ctz, NativeInt, G_CTTZ>;
def : Reverse<CL_popcount, NativeInt, G_CTPOP>;
def : Reverse<CL_s_mul_hi, NativeInt, G_SMULH>;
def : Reverse<CL_u_mul_hi, NativeInt, G_UMULH>;
def : Reverse<CL_s_add_sat, NativeInt, G_SADDSAT>;
def : Reverse<CL_u_add_sat, NativeInt, G_UADDSAT>;
def : Reverse<CL_s_sub_sat, NativeInt, G_SSUBSAT>;
def : Reverse<CL_u_sub_sat, NativeInt, G_USUBSAT>;
