// SPIR-V's own arithmetic as generic opcodes. It expands only on a type that the device lacks.
include "classes/formulas.td"

class Twins<string spirv, string generic> { string Spirv = spirv; string Generic = generic; }
multiclass AsGeneric<string prefix, list<Twins> all, list<Condition> when = []> {
  foreach twins = all in
    def _ # prefix # twins.Spirv : Expand<(!cast<SpirvOp>(prefix # twins.Spirv) Rest:$operands),
                                          (!cast<GenericOp>("G_" # twins.Generic) (Flags Inherited), $operands), when>;
}
// Longer vectors are split.
defvar Short = Types<["Scalar", "V2", "V3", "V4"]>;

//===-- Integers --===//

defm expand : AsGeneric<"Op", [
  Twins<"IAdd", "ADD">, Twins<"ISub", "SUB">, Twins<"IMul", "MUL">, Twins<"UDiv", "UDIV">, Twins<"SDiv", "SDIV">,
  Twins<"UMod", "UREM">, Twins<"SRem", "SREM">, Twins<"BitwiseAnd", "AND">, Twins<"BitwiseOr", "OR">,
  Twins<"BitwiseXor", "XOR">, Twins<"BitReverse", "BITREVERSE">, Twins<"IEqual", "ICMP_EQ">, Twins<"INotEqual", "ICMP_NE">,
  Twins<"ULessThan", "ICMP_ULT">, Twins<"ULessThanEqual", "ICMP_ULE">, Twins<"UGreaterThan", "ICMP_UGT">,
  Twins<"UGreaterThanEqual", "ICMP_UGE">, Twins<"SLessThan", "ICMP_SLT">, Twins<"SLessThanEqual", "ICMP_SLE">,
  Twins<"SGreaterThan", "ICMP_SGT">, Twins<"SGreaterThanEqual", "ICMP_SGE">, Twins<"Select", "SELECT">]>;
defm expand : AsGeneric<"GL_", [
  Twins<"SMin", "SMIN">, Twins<"UMin", "UMIN">, Twins<"SMax", "SMAX">, Twins<"UMax", "UMAX">, Twins<"SAbs", "ABS">]>;

def expand_OpNot : Expand<(OpNot $x), (G_XOR $x, -1)>;
def expand_OpSNegate : Expand<(OpSNegate $x), (G_SUB 0, $x)>;
def expand_OpBitCount : Expand<(OpBitCount $x), (ZExtOrTrunc ResultType, (G_CTPOP $x))>;
def expand_OpSMod : Expand<(OpSMod $x, $y), (Let (G_SREM:$rest $x, $y),
  (G_SELECT (G_AND (G_ICMP_NE $rest, 0), (G_ICMP_SLT (G_XOR $rest, $y), 0)), (G_ADD $rest, $y), $rest))>;
def expand_GL_SSign : Expand<(GL_SSign $x), (G_SCMP $x, 0)>;
def expand_GL_SClamp : Expand<(GL_SClamp $x, $low, $high), (G_SMIN (G_SMAX $x, $low), $high)>;
def expand_GL_UClamp : Expand<(GL_UClamp $x, $low, $high), (G_UMIN (G_UMAX $x, $low), $high)>;

// The distance may have any width.
class ExpandShift<SpirvOp from, GenericOp to> : Expand<(from $x, $by), (to $x, (ZExtOrTrunc $x, $by))>;
def expand_OpShiftLeftLogical : ExpandShift<OpShiftLeftLogical, G_SHL>;
def expand_OpShiftRightLogical : ExpandShift<OpShiftRightLogical, G_LSHR>;
def expand_OpShiftRightArithmetic : ExpandShift<OpShiftRightArithmetic, G_ASHR>;

class ExpandPair<SpirvOp op, GenericOp low, dag high> : Expand<(op Short:$x, $y), (G_CONSTRUCT (low:$low $x, $y), high)>;
def expand_OpIAddCarry : ExpandPair<OpIAddCarry, G_ADD, (G_ZEXT (As $x), (G_ICMP_ULT $low, $x))>;
def expand_OpISubBorrow : ExpandPair<OpISubBorrow, G_SUB, (G_ZEXT (As $x), (G_ICMP_ULT $x, $y))>;
def expand_OpUMulExtended : ExpandPair<OpUMulExtended, G_MUL, (G_UMULH $x, $y)>;
def expand_OpSMulExtended : ExpandPair<OpSMulExtended, G_MUL, (G_SMULH $x, $y)>;

//===-- Conversions: those that saturate or name a rounding are lowered --===//

defvar Plain = [Not<saturate>, Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>];
defm expand : AsGeneric<"Op", [Twins<"ConvertFToS", "FPTOSI">, Twins<"ConvertFToU", "FPTOUI">,
                               Twins<"ConvertSToF", "SITOFP">, Twins<"ConvertUToF", "UITOFP">], Plain>;
def expand_OpUConvert : Expand<(OpUConvert $x), (ZExtOrTrunc ResultType, $x), [Not<saturate>]>;
def expand_OpSConvert : Expand<(OpSConvert $x), (SExtOrTrunc ResultType, $x), [Not<saturate>]>;
defvar Widens = Holds<(G_ICMP_UGT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>;
def expand_widening_OpFConvert : Expand<(OpFConvert $x), (G_FPEXT $x), [Widens]>;
def expand_narrowing_OpFConvert : Expand<(OpFConvert $x), (G_FPTRUNC (Flags Inherited), $x), [Not<Widens>]>;

//===-- Floats --===//

defm expand : AsGeneric<"Op", [
  Twins<"FAdd", "FADD">, Twins<"FSub", "FSUB">, Twins<"FMul", "FMUL">, Twins<"FDiv", "FDIV">, Twins<"FRem", "FREM">,
  Twins<"FNegate", "FNEG">, Twins<"FmaKHR", "FMA">, Twins<"FOrdEqual", "FCMP_OEQ">, Twins<"FOrdNotEqual", "FCMP_ONE">,
  Twins<"FOrdLessThan", "FCMP_OLT">, Twins<"FOrdLessThanEqual", "FCMP_OLE">, Twins<"FOrdGreaterThan", "FCMP_OGT">,
  Twins<"FOrdGreaterThanEqual", "FCMP_OGE">, Twins<"FUnordEqual", "FCMP_UEQ">, Twins<"FUnordNotEqual", "FCMP_UNE">,
  Twins<"FUnordLessThan", "FCMP_ULT">, Twins<"FUnordLessThanEqual", "FCMP_ULE">, Twins<"FUnordGreaterThan", "FCMP_UGT">,
  Twins<"FUnordGreaterThanEqual", "FCMP_UGE">]>;
defm expand : AsGeneric<"GL_", [
  Twins<"FAbs", "FABS">, Twins<"Fma", "FMULADD">, Twins<"Sqrt", "FSQRT">, Twins<"FMin", "FMINNUM">, Twins<"FMax", "FMAXNUM">,
  Twins<"NMin", "FMINNUM">, Twins<"NMax", "FMAXNUM">, Twins<"Ceil", "FCEIL">, Twins<"Floor", "FFLOOR">,
  Twins<"Trunc", "INTRINSIC_TRUNC">, Twins<"Round", "INTRINSIC_ROUNDEVEN">, Twins<"RoundEven", "INTRINSIC_ROUNDEVEN">,
  Twins<"Ldexp", "FLDEXP">, Twins<"FrexpStruct", "FFREXP">, Twins<"PackDouble2x32", "BITCAST">,
  Twins<"UnpackDouble2x32", "BITCAST">]>;

def expand_OpIsNan : Expand<(OpIsNan $x), (G_IS_FPCLASS $x, (Lit 0x003))>;
def expand_OpIsInf : Expand<(OpIsInf $x), (G_IS_FPCLASS $x, (Lit 0x204))>;
def expand_OpFMod : Expand<(OpFMod $x, $y), (Let (G_FREM:$rest $x, $y),
  (G_SELECT (G_FCMP_OLT (G_FMUL $rest, (G_FCOPYSIGN 1, $y)), 0), (G_FADD $rest, $y), $rest))>;
def expand_GL_InverseSqrt : Expand<(GL_InverseSqrt AnyF64:$x), (G_FDIV 1, (G_FSQRT $x))>;
def expand_GL_FSign : Expand<(GL_FSign $x), (G_SELECT (G_FCMP_ONE $x, 0), (G_FCOPYSIGN 1, $x), $x)>;
def expand_GL_Fract : Expand<(GL_Fract $x), (G_FSUB $x, (G_FFLOOR $x))>;
def expand_GL_ModfStruct : Expand<(GL_ModfStruct Short:$x), (Let (G_INTRINSIC_TRUNC:$whole $x),
  (G_CONSTRUCT (G_FCOPYSIGN (G_SELECT (G_FCMP_OEQ $x, $whole), 0, (G_FSUB $x, $whole)), $x), $whole))>;
def expand_GL_FMix : Expand<(GL_FMix AnyF64:$x, $y, $t), (G_FADD (G_FMUL $x, (G_FSUB 1, $t)), (G_FMUL $y, $t))>;
foreach op = [GL_FClamp, GL_NClamp] in
  def expand_#op : Expand<(op AnyF64:$x, $low, $high), (G_FMINNUM (G_FMAXNUM $x, $low), $high)>;
def expand_GL_Step : Expand<(GL_Step AnyF64:$edge, $x), (CL_step $edge, $x)>;
def expand_GL_SmoothStep : Expand<(GL_SmoothStep AnyF64:$low, $high, $x), (CL_smoothstep $low, $high, $x)>;

//===-- Geometry of doubles. That of halves is computed in floats. --===//

class Dot<dag a, dag b> : Expression<(OpDot (As f64), a, b)>;
class Turned<dag vector, int by>
  : Expression<(G_SHUFFLE (As $x), vector, vector, (Lit by), (Lit !if(!eq(by, 1), 2, 0)), (Lit !sub(by, 1)))>;

def expand_OpVectorTimesScalar : Expand<(OpVectorTimesScalar $x, $y), (G_FMUL (Flags Inherited), $x, (Splat $y, $x))>;
def expand_dot_of_scalars : Expand<(OpDot Scalar:$x, $y), (G_FMUL $x, $y)>;
def expand_GL_Length : Expand<(GL_Length AnyF64:$x), (G_FSQRT Dot<(Let $x), (Let $x)>.Value)>;
def expand_GL_Distance : Expand<(GL_Distance AnyF64:$x, $y), (GL_Length (G_FSUB $x, $y))>;
def expand_GL_Normalize : Expand<(GL_Normalize AnyF64:$x), (G_FDIV $x, (Splat (GL_Length (As f64), $x), $x))>;
def expand_GL_Cross : Expand<(GL_Cross AnyF64:$x, $y),
  (G_FSUB (G_FMUL Turned<(Let $x), 1>.Value, Turned<(Let $y), 2>.Value),
          (G_FMUL Turned<(Let $x), 2>.Value, Turned<(Let $y), 1>.Value))>;
def expand_GL_FaceForward : Expand<(GL_FaceForward AnyF64:$normal, $ray, $reference),
  (G_SELECT (G_FCMP_OLT Dot<(Let $reference), (Let $ray)>.Value, 0), $normal, (G_FNEG $normal))>;
def expand_GL_Reflect : Expand<(GL_Reflect AnyF64:$ray, $normal),
  (G_FSUB $ray, (G_FMUL $normal, (Splat (G_FMUL Dot<(Let $normal), (Let $ray)>.Value, 2), $ray)))>;
def expand_GL_Refract : Expand<(GL_Refract AnyF64:$ray, $normal, $eta), (Let
  (G_FPEXT:$ratio (As f64), $eta), (Let:$cosine Dot<(Let $normal), (Let $ray)>.Value),
  (G_FSUB:$k 1, (G_FMUL (G_FMUL $ratio, $ratio), (G_FSUB 1, (G_FMUL $cosine, $cosine)))),
  (G_FMUL:$bend $normal, (Splat (G_FADD (G_FMUL $ratio, $cosine), (G_FSQRT $k)), $ray)),
  (G_SELECT (G_FCMP_OLT $k, 0), Null, (G_FSUB (G_FMUL $ray, (Splat $ratio, $ray)), $bend)))>;
