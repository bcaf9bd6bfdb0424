// Integers and booleans.
include "select/classes.td"

def : Select2<G_ADD, NonBoolInt, OpIAdd>;
def : Select2<G_SUB, NonBoolInt, OpISub>;
def : Select2<G_MUL, NonBoolInt, OpIMul>;
def : Select2<G_UDIV, NonBoolInt, OpUDiv>;
def : Select2<G_SDIV, NonBoolInt, OpSDiv>;
def : Select2<G_UREM, NonBoolInt, OpUMod>;
def : Select2<G_SREM, NonBoolInt, OpSRem, [OpenCL]>;  // Vulkan leaves it undefined for negative operands
def : Select2<G_AND, NonBoolInt, OpBitwiseAnd>;
def : Select2<G_OR, NonBoolInt, OpBitwiseOr>;
def : Select2<G_XOR, NonBoolInt, OpBitwiseXor>;
def : Select2<G_SHL, NonBoolInt, OpShiftLeftLogical>;
def : Select2<G_LSHR, NonBoolInt, OpShiftRightLogical>;
def : Select2<G_ASHR, NonBoolInt, OpShiftRightArithmetic>;

def : Select2<G_AND, Bool, OpLogicalAnd>;
def : Select2<G_OR, Bool, OpLogicalOr>;
def : Select2<G_XOR, Bool, OpLogicalNotEqual>;
def : Select2<G_ICMP_EQ, Bool, OpLogicalEqual>;
def : Select2<G_ICMP_NE, Bool, OpLogicalNotEqual>;

let Priority = 1 in {
  def select_not : Select<(G_XOR NonBoolInt:$x, -1), (OpNot $x)>;
  def select_logical_not : Select<(G_XOR Bool:$x, -1), (OpLogicalNot $x)>;
  // OpSNegate cannot carry NoUnsignedWrap.
  def select_negate : Select<(G_SUB 0, NonBoolInt:$x), (OpSNegate $x), [Not<nuw>]>;
}

// Vulkan counts and reverses 32 bits only.
def : Select1<G_CTPOP, NativeInt, OpBitCount, [OpenCL]>;
def : Select1<G_CTPOP, AnyI32, OpBitCount, [Vulkan]>;
def : Select1<G_BITREVERSE, NativeInt, OpBitReverse, [OpenCL, Allowed<"SPV_KHR_bit_instructions">]>;
def : Select1<G_BITREVERSE, AnyI32, OpBitReverse, [Vulkan]>;

class HighHalf<GenericOp from, SpirvOp to>
  : Select<(from NativeInt:$a, $b), (OpCompositeExtract (to (As (Pair $a, $a)), $a, $b), (Lit 1)), [Vulkan]>;
def : HighHalf<G_SMULH, OpSMulExtended>;
def : HighHalf<G_UMULH, OpUMulExtended>;

// Pointers compare as integers, which every version of SPIR-V can do.
multiclass Compare<GenericOp from, SpirvOp to> {
  def _int : Select2<from, NonBoolInt, to>;
  def _pointer : Select<(from Pointer:$a, $b),
                        (to (OpConvertPtrToU (As (IntLike $a)), $a), (OpConvertPtrToU (As (IntLike $b)), $b)), [OpenCL]>;
}
defm select_eq : Compare<G_ICMP_EQ, OpIEqual>;
defm select_ne : Compare<G_ICMP_NE, OpINotEqual>;
defm select_ult : Compare<G_ICMP_ULT, OpULessThan>;
defm select_ule : Compare<G_ICMP_ULE, OpULessThanEqual>;
defm select_ugt : Compare<G_ICMP_UGT, OpUGreaterThan>;
defm select_uge : Compare<G_ICMP_UGE, OpUGreaterThanEqual>;
defm select_slt : Compare<G_ICMP_SLT, OpSLessThan>;
defm select_sle : Compare<G_ICMP_SLE, OpSLessThanEqual>;
defm select_sgt : Compare<G_ICMP_SGT, OpSGreaterThan>;
defm select_sge : Compare<G_ICMP_SGE, OpSGreaterThanEqual>;
