// SPIR-V's core instructions on values.
include "meanings/classes.td"

//===-- Integers and booleans --===//

foreach twins = [
  Twins<"IAdd", "ADD">, Twins<"ISub", "SUB">, Twins<"IMul", "MUL">, Twins<"UDiv", "UDIV">, Twins<"SDiv", "SDIV">,
  Twins<"UMod", "UREM">, Twins<"BitwiseAnd", "AND">, Twins<"BitwiseOr", "OR">, Twins<"BitwiseXor", "XOR">,
  Twins<"BitCount", "CTPOP">, Twins<"BitReverse", "BITREVERSE">, Twins<"LogicalAnd", "AND">,
  Twins<"LogicalOr", "OR">, Twins<"LogicalEqual", "ICMP_EQ">, Twins<"LogicalNotEqual", "ICMP_NE">,
  Twins<"IEqual", "ICMP_EQ">, Twins<"INotEqual", "ICMP_NE">, Twins<"PtrEqual", "ICMP_EQ">,
  Twins<"PtrNotEqual", "ICMP_NE">, Twins<"ULessThan", "ICMP_ULT">, Twins<"ULessThanEqual", "ICMP_ULE">,
  Twins<"UGreaterThan", "ICMP_UGT">, Twins<"UGreaterThanEqual", "ICMP_UGE">, Twins<"SLessThan", "ICMP_SLT">,
  Twins<"SLessThanEqual", "ICMP_SLE">, Twins<"SGreaterThan", "ICMP_SGT">, Twins<"SGreaterThanEqual", "ICMP_SGE">,
  Twins<"Any", "VECREDUCE_OR">, Twins<"All", "VECREDUCE_AND">, Twins<"ExpectKHR", "EXPECT">
] in
  def : EqualsByName<"Op", twins>;

def : Meaning<(OpNot $x), (G_XOR $x, -1)>;
def : Meaning<(OpLogicalNot $x), (G_XOR $x, 1)>;
def : Meaning<(OpSNegate $x), (G_SUB 0, $x)>;

def : Meaning<(OpSRem $a, $b), (G_SREM $a, $b), [OpenCL]>;
def : Meaning<(OpSMod $a, $b),
              (Let (G_SREM:$rest $a, $b),
                   (G_SELECT (G_AND (G_ICMP_NE $rest, 0), (G_ICMP_SLT (G_XOR $rest, $b), 0)), (G_ADD $rest, $b), $rest)),
              [OpenCL]>;
foreach op = [OpSRem, OpSMod] in
  def : Meaning<(op $a, $b), (G_SELECT (G_ICMP_SLT (G_OR $a, $b), 0), Undef, (G_SREM $a, $b)), [Vulkan]>;

// The count may have any width.
class MeansShift<SpirvOp from, GenericOp to>
  : Meaning<(from $x, $count), (to $x, (ZExtOrTrunc $x, (G_UMIN $count, (WidthOf $x))))>;
def : MeansShift<OpShiftLeftLogical, G_SHL>;
def : MeansShift<OpShiftRightLogical, G_LSHR>;
def : MeansShift<OpShiftRightArithmetic, G_ASHR>;

class MeansExtract<SpirvOp from, GenericOp shift> : Meaning<
  (from $x, $offset, $count),
  (Let (G_SUB:$spare (Typed $x, Width), (ZExtOrTrunc $x, $count)),
       (G_SELECT (G_ICMP_EQ $count, 0), 0, (shift (G_SHL $x, (G_SUB $spare, (ZExtOrTrunc $x, $offset))), $spare)))>;
def : MeansExtract<OpBitFieldUExtract, G_LSHR>;
def : MeansExtract<OpBitFieldSExtract, G_ASHR>;
def : Meaning<(OpBitFieldInsert $x, $field, $offset, $count),
              (Let (G_SHL:$mask (G_LSHR -1, (G_SUB Width, (ZExtOrTrunc $x, $count))), (ZExtOrTrunc $x, $offset)),
                   (G_SELECT (G_ICMP_EQ $count, 0), $x,
                             (G_XOR $x, (G_AND (G_XOR $x, (G_SHL $field, (ZExtOrTrunc $x, $offset))), $mask))))>;

def : Meaning<(OpIAddCarry $a, $b), (G_CONSTRUCT (G_ADD:$sum $a, $b), (ZExtOrTrunc $a, (G_ICMP_ULT $sum, $a)))>;
def : Meaning<(OpISubBorrow $a, $b), (G_CONSTRUCT (G_SUB $a, $b), (ZExtOrTrunc $a, (G_ICMP_ULT $a, $b)))>;
def : Meaning<(OpUMulExtended $a, $b), (G_CONSTRUCT (G_MUL $a, $b), (G_UMULH $a, $b))>;
def : Meaning<(OpSMulExtended $a, $b), (G_CONSTRUCT (G_MUL $a, $b), (G_SMULH $a, $b))>;

// With a third operand, each integer holds four bytes.
multiclass MeansDot<SpirvOp op, SpirvOp saturating, GenericOp left, GenericOp right, GenericOp add> {
  defvar lanes = (As (Like ResultType, $a));
  defvar bytes = (As (VectorOf i8, (Lit 4)));
  def _lanes : Meaning<(op $a, $b), (G_VECREDUCE_ADD (G_MUL (left lanes, $a), (right lanes, $b)))>;
  def _packed : Meaning<(op $a, $b, $format), (op (G_BITCAST bytes, $a), (G_BITCAST bytes, $b))>;
  def _saturating : Meaning<(saturating $a, $b, $total), (add (op (As ResultType), $a, $b), $total)>;
  def _saturating_packed : Meaning<(saturating $a, $b, $total, $format), (saturating (G_BITCAST bytes, $a), (G_BITCAST bytes, $b), $total)>;
}
defm means_sdot : MeansDot<OpSDot, OpSDotAccSat, G_SEXT, G_SEXT, G_SADDSAT>;
defm means_udot : MeansDot<OpUDot, OpUDotAccSat, G_ZEXT, G_ZEXT, G_UADDSAT>;
defm means_sudot : MeansDot<OpSUDot, OpSUDotAccSat, G_SEXT, G_ZEXT, G_SADDSAT>;

//===-- Floats --===//

foreach twins = [
  Twins<"FAdd", "FADD">, Twins<"FSub", "FSUB">, Twins<"FMul", "FMUL">, Twins<"FDiv", "FDIV">, Twins<"FRem", "FREM">,
  Twins<"FmaKHR", "FMA">,
  Twins<"FNegate", "FNEG">, Twins<"Ordered", "FCMP_ORD">, Twins<"Unordered", "FCMP_UNO">,
  Twins<"LessOrGreater", "FCMP_ONE">, Twins<"FOrdEqual", "FCMP_OEQ">, Twins<"FOrdNotEqual", "FCMP_ONE">,
  Twins<"FOrdLessThan", "FCMP_OLT">, Twins<"FOrdLessThanEqual", "FCMP_OLE">, Twins<"FOrdGreaterThan", "FCMP_OGT">,
  Twins<"FOrdGreaterThanEqual", "FCMP_OGE">, Twins<"FUnordEqual", "FCMP_UEQ">, Twins<"FUnordNotEqual", "FCMP_UNE">,
  Twins<"FUnordLessThan", "FCMP_ULT">, Twins<"FUnordLessThanEqual", "FCMP_ULE">,
  Twins<"FUnordGreaterThan", "FCMP_UGT">, Twins<"FUnordGreaterThanEqual", "FCMP_UGE">
] in
  def : EqualsByName<"Op", twins>;

def : Meaning<(OpIsNan $x), (G_IS_FPCLASS $x, (Lit 0x003))>;
def : Meaning<(OpIsInf $x), (G_IS_FPCLASS $x, (Lit 0x204))>;
def : Meaning<(OpIsFinite $x), (G_IS_FPCLASS $x, (Lit 0x1F8))>;
def : Meaning<(OpIsNormal $x), (G_IS_FPCLASS $x, (Lit 0x108))>;
def : Meaning<(OpSignBitSet $x), (G_ICMP_SLT (G_BITCAST (As (IntLike $x)), $x), 0)>;
def : Meaning<(OpFMod $a, $b),
              (Let (G_FREM:$rest $a, $b),
                   (G_SELECT (G_FCMP_OLT (G_FMUL $rest, (G_FCOPYSIGN 1, $b)), 0), (G_FADD $rest, $b), $rest))>;
def : Meaning<(OpVectorTimesScalar $vector, $scalar), (G_FMUL $vector, $scalar)>;
def : Meaning<(OpDot $a, $b), (G_VECREDUCE_FADD (Real "-0"), (G_FMUL $a, $b))>;

//===-- Conversions --===//

foreach twins = [
  Twins<"ConvertFToS", "FPTOSI">, Twins<"ConvertFToU", "FPTOUI">, Twins<"ConvertSToF", "SITOFP">,
  Twins<"ConvertUToF", "UITOFP">, Twins<"FConvert", "FPTRUNC">, Twins<"SConvert", "SEXT">,
  Twins<"ConvertPtrToU", "PTRTOINT">, Twins<"ConvertUToPtr", "INTTOPTR">,
  Twins<"PtrCastToGeneric", "ADDRSPACE_CAST">, Twins<"GenericCastToPtr", "ADDRSPACE_CAST">,
  Twins<"Bitcast", "BITCAST">
] in
  def : EqualsByName<"Op", twins>;
// Its flags are not those of a G_ZEXT.
def : Meaning<(OpUConvert $x), (ZExtOrTrunc ResultType, $x)>;

defvar means_long = (Like i64, ResultType);
defvar means_signed_limit = (ZExtOrTrunc means_long, (Typed ResultType, SignedMax));
defvar means_unsigned_limit = (ZExtOrTrunc means_long, (Typed ResultType, -1));
def : Meaning<(OpUConvert $x), (G_TRUNC (G_UMIN (ZExtOrTrunc means_long, $x), means_unsigned_limit)), [saturate]>;
def : Meaning<(OpSConvert $x),
              (G_TRUNC (G_SMAX (G_SMIN (SExtOrTrunc means_long, $x), means_signed_limit), (G_XOR means_signed_limit, -1))), [saturate]>;
def : Meaning<(OpSatConvertUToS $x), (G_TRUNC (G_UMIN (ZExtOrTrunc means_long, $x), means_signed_limit))>;
def : Meaning<(OpSatConvertSToU $x), (G_TRUNC (G_UMIN (G_SMAX (SExtOrTrunc means_long, $x), 0), means_unsigned_limit))>;

//===-- Vectors and aggregates --===//

foreach twins = [
  Twins<"Select", "SELECT">, Twins<"CopyObject", "COPY">, Twins<"CopyLogical", "COPY">,
  Twins<"CompositeConstruct", "CONSTRUCT">, Twins<"CompositeExtract", "EXTRACT">,
  Twins<"VectorExtractDynamic", "EXTRACT_DYNAMIC">, Twins<"VectorInsertDynamic", "INSERT_DYNAMIC">,
  Twins<"VectorShuffle", "SHUFFLE">
] in
  def : EqualsByName<"Op", twins>;
def : Meaning<(OpCompositeInsert $value, $composite, Rest:$path), (G_INSERT $composite, $value, $path)>;
