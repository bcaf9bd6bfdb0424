// SPIR-V's own arithmetic as generic opcodes. It expands only on a type that the device lacks.
include "classes/formulas.td"

class Counterpart<string spirv, string generic> { string Spirv = spirv; string Generic = generic; }
multiclass ExpandToGeneric<string prefix, list<Counterpart> all, list<Condition> when = []> {
  foreach pair = all in
    def _ # prefix # pair.Spirv : Expand<(!cast<SpirvOp>(prefix # pair.Spirv) Rest:$operands),
                                          (!cast<GenericOp>("G_" # pair.Generic) (Flags Inherited), $operands), when>;
}
// Longer vectors are split.
defvar Short = Types<["Scalar", "V2", "V3", "V4"]>;

//===-- Integers --===//

defm expand : ExpandToGeneric<"Op", [
  Counterpart<"IAdd", "ADD">, Counterpart<"ISub", "SUB">, Counterpart<"IMul", "MUL">, Counterpart<"UDiv", "UDIV">, Counterpart<"SDiv", "SDIV">,
  Counterpart<"UMod", "UREM">, Counterpart<"BitwiseAnd", "AND">, Counterpart<"BitwiseOr", "OR">,
  Counterpart<"BitwiseXor", "XOR">, Counterpart<"BitReverse", "BITREVERSE">, Counterpart<"IEqual", "ICMP_EQ">, Counterpart<"INotEqual", "ICMP_NE">,
  Counterpart<"ULessThan", "ICMP_ULT">, Counterpart<"ULessThanEqual", "ICMP_ULE">, Counterpart<"UGreaterThan", "ICMP_UGT">,
  Counterpart<"UGreaterThanEqual", "ICMP_UGE">, Counterpart<"SLessThan", "ICMP_SLT">, Counterpart<"SLessThanEqual", "ICMP_SLE">,
  Counterpart<"SGreaterThan", "ICMP_SGT">, Counterpart<"SGreaterThanEqual", "ICMP_SGE">, Counterpart<"Select", "SELECT">]>;
defm expand : ExpandToGeneric<"GL_", [
  Counterpart<"SMin", "SMIN">, Counterpart<"UMin", "UMIN">, Counterpart<"SMax", "SMAX">, Counterpart<"UMax", "UMAX">, Counterpart<"SAbs", "ABS">]>;

def expand_OpNot : Expand<(OpNot $x), (G_XOR $x, -1)>;
def expand_OpSNegate : Expand<(OpSNegate $x), (G_SUB 0, $x)>;
def expand_OpBitCount : Expand<(OpBitCount $x), (ZExtOrTrunc ResultType, (G_CTPOP $x))>;
def expand_OpSRem : Expand<(OpSRem Int:$x, $y), (G_SREM $x, $y)>;
def expand_OpSMod : Expand<(OpSMod Int:$x, $y), (Let (G_SREM:$rest $x, $y),
  (G_SELECT (G_AND (G_ICMP_NE $rest, 0), (G_ICMP_SLT (G_XOR $rest, $y), 0)), (G_ADD $rest, $y), $rest))>;
def expand_GL_SSign : Expand<(GL_SSign $x), (G_SCMP $x, 0)>;
def expand_GL_SClamp : Expand<(GL_SClamp $x, $low, $high), (G_SMIN (G_SMAX $x, $low), $high)>;
def expand_GL_UClamp : Expand<(GL_UClamp $x, $low, $high), (G_UMIN (G_UMAX $x, $low), $high)>;

// The distance may have any width.
class ExpandShift<SpirvOp from, GenericOp to> : Expand<(from Int:$x, $by), (to $x, (ZExtOrTrunc $x, $by))>;
def expand_OpShiftLeftLogical : ExpandShift<OpShiftLeftLogical, G_SHL>;
def expand_OpShiftRightLogical : ExpandShift<OpShiftRightLogical, G_LSHR>;
def expand_OpShiftRightArithmetic : ExpandShift<OpShiftRightArithmetic, G_ASHR>;

class ExpandPair<SpirvOp op, GenericOp low, dag high> : Expand<(op Short:$x, $y), (G_CONSTRUCT (low:$low $x, $y), high)>;
def expand_OpIAddCarry : ExpandPair<OpIAddCarry, G_ADD, (G_ZEXT (As $x), (G_ICMP_ULT $low, $x))>;
def expand_OpISubBorrow : ExpandPair<OpISubBorrow, G_SUB, (G_ZEXT (As $x), (G_ICMP_ULT $x, $y))>;
def expand_OpUMulExtended : ExpandPair<OpUMulExtended, G_MUL, (G_UMULH $x, $y)>;
def expand_OpSMulExtended : ExpandPair<OpSMulExtended, G_MUL, (G_SMULH $x, $y)>;

//===-- Conversions: those that saturate or name a rounding are lowered --===//

defvar Unmodified = [Not<saturate>, Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>];
defm expand : ExpandToGeneric<"Op", [Counterpart<"ConvertFToS", "FPTOSI">, Counterpart<"ConvertFToU", "FPTOUI">,
                               Counterpart<"ConvertSToF", "SITOFP">, Counterpart<"ConvertUToF", "UITOFP">], Unmodified>;
def expand_OpUConvert : Expand<(OpUConvert Int:$x), (ZExtOrTrunc ResultType, $x), [Not<saturate>]>;
def expand_OpSConvert : Expand<(OpSConvert Int:$x), (SExtOrTrunc ResultType, $x), [Not<saturate>]>;
defvar Widens = Holds<(G_ICMP_UGT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>;
def expand_widening_OpFConvert : Expand<(OpFConvert $x), (G_FPEXT $x), [Widens]>;
def expand_narrowing_OpFConvert : Expand<(OpFConvert $x), (G_FPTRUNC (Flags Inherited), $x), [Not<Widens>]>;

//===-- Floats --===//

defm expand : ExpandToGeneric<"Op", [
  Counterpart<"FAdd", "FADD">, Counterpart<"FSub", "FSUB">, Counterpart<"FMul", "FMUL">, Counterpart<"FDiv", "FDIV">, Counterpart<"FRem", "FREM">,
  Counterpart<"FNegate", "FNEG">, Counterpart<"FmaKHR", "FMA">, Counterpart<"FOrdEqual", "FCMP_OEQ">, Counterpart<"FOrdNotEqual", "FCMP_ONE">,
  Counterpart<"FOrdLessThan", "FCMP_OLT">, Counterpart<"FOrdLessThanEqual", "FCMP_OLE">, Counterpart<"FOrdGreaterThan", "FCMP_OGT">,
  Counterpart<"FOrdGreaterThanEqual", "FCMP_OGE">, Counterpart<"FUnordEqual", "FCMP_UEQ">, Counterpart<"FUnordNotEqual", "FCMP_UNE">,
  Counterpart<"FUnordLessThan", "FCMP_ULT">, Counterpart<"FUnordLessThanEqual", "FCMP_ULE">, Counterpart<"FUnordGreaterThan", "FCMP_UGT">,
  Counterpart<"FUnordGreaterThanEqual", "FCMP_UGE">]>;
defm expand : ExpandToGeneric<"GL_", [
  Counterpart<"FAbs", "FABS">, Counterpart<"Fma", "FMULADD">, Counterpart<"Sqrt", "FSQRT">,
  Counterpart<"NMin", "FMINNUM">, Counterpart<"NMax", "FMAXNUM">, Counterpart<"Ceil", "FCEIL">, Counterpart<"Floor", "FFLOOR">,
  Counterpart<"Trunc", "INTRINSIC_TRUNC">, Counterpart<"Round", "INTRINSIC_ROUNDEVEN">, Counterpart<"RoundEven", "INTRINSIC_ROUNDEVEN">,
  Counterpart<"Ldexp", "FLDEXP">, Counterpart<"FrexpStruct", "FFREXP">, Counterpart<"PackDouble2x32", "BITCAST">,
  Counterpart<"UnpackDouble2x32", "BITCAST">]>;

def expand_GL_FMin : Expand<(GL_FMin $x, $y), (G_FMINNUM $x, $y)>;
def expand_GL_FMax : Expand<(GL_FMax $x, $y), (G_FMAXNUM $x, $y)>;
def expand_OpIsNan : Expand<(OpIsNan $x), (G_IS_FPCLASS $x, (Lit 0x003))>;
def expand_OpIsInf : Expand<(OpIsInf $x), (G_IS_FPCLASS $x, (Lit 0x204))>;
def expand_OpFMod : Expand<(OpFMod $x, $y), (Let (G_FREM:$rest $x, $y),
  (G_SELECT (G_FCMP_OLT (G_FMUL $rest, (G_FCOPYSIGN 1, $y)), 0), (G_FADD $rest, $y), $rest))>;
def expand_GL_InverseSqrt : Expand<(GL_InverseSqrt AnyF64:$x), (G_FDIV 1, (G_FSQRT $x))>;
def expand_GL_FSign : Expand<(GL_FSign $x), (CL_sign $x)>;
def expand_GL_Fract : Expand<(GL_Fract $x), (G_FSUB $x, (G_FFLOOR $x))>;
def expand_GL_ModfStruct : Expand<(GL_ModfStruct Short:$x), (Let (G_INTRINSIC_TRUNC:$whole $x),
  (G_CONSTRUCT (G_FCOPYSIGN (G_SELECT (G_FCMP_OEQ $x, $whole), 0, (G_FSUB $x, $whole)), $x), $whole))>;
def expand_GL_FMix : Expand<(GL_FMix AnyF64:$x, $y, $t), (G_FADD (G_FMUL $x, (G_FSUB 1, $t)), (G_FMUL $y, $t))>;
foreach op = [GL_FClamp, GL_NClamp] in
  def expand_#op : Expand<(op AnyF64:$x, $low, $high), (G_FMINNUM (G_FMAXNUM $x, $low), $high)>;
def expand_GL_Step : Expand<(GL_Step AnyF64:$edge, $x), (CL_step $edge, $x)>;
def expand_GL_SmoothStep : Expand<(GL_SmoothStep AnyF64:$low, $high, $x), (CL_smoothstep $low, $high, $x)>;

//===-- Geometry of doubles. That of halves is computed in floats. --===//

class DotOfDoubles<dag a, dag b> : Expression<(Reduce G_FADD, (G_FMUL a, b))>;
class Turned<dag vector, int by>
  : Expression<(G_SHUFFLE (As $x), vector, vector, (Lit by), (Lit !if(!eq(by, 1), 2, 0)), (Lit !sub(by, 1)))>;

def expand_OpVectorTimesScalar : Expand<(OpVectorTimesScalar $x, $y), (G_FMUL (Flags Inherited), $x, (Splat $y, $x))>;
def expand_length_of_scalar : Expand<(GL_Length f64:$x), (G_FABS $x)>;
def expand_GL_Length : Expand<(GL_Length AnyF64:$x), (G_FSQRT DotOfDoubles<(Let $x), (Let $x)>.Value)>;
def expand_GL_Distance : Expand<(GL_Distance AnyF64:$x, $y), (GL_Length (G_FSUB $x, $y))>;
def expand_GL_Normalize : Expand<(GL_Normalize AnyF64:$x), (G_FDIV $x, (Splat (GL_Length (As f64), $x), $x))>;
def expand_GL_Cross : Expand<(GL_Cross AnyF64:$x, $y),
  (G_FSUB (G_FMUL Turned<(Let $x), 1>.Value, Turned<(Let $y), 2>.Value),
          (G_FMUL Turned<(Let $x), 2>.Value, Turned<(Let $y), 1>.Value))>;
def expand_GL_FaceForward : Expand<(GL_FaceForward AnyF64:$normal, $ray, $reference),
  (G_SELECT (G_FCMP_OLT DotOfDoubles<(Let $reference), (Let $ray)>.Value, 0), $normal, (G_FNEG $normal))>;
def expand_GL_Reflect : Expand<(GL_Reflect AnyF64:$ray, $normal),
  (G_FSUB $ray, (G_FMUL $normal, (Splat (G_FMUL DotOfDoubles<(Let $normal), (Let $ray)>.Value, 2), $ray)))>;
def expand_GL_Refract : Expand<(GL_Refract AnyF64:$ray, $normal, $eta), (Let
  (G_FPEXT:$ratio (As f64), $eta), (Let:$cosine DotOfDoubles<(Let $normal), (Let $ray)>.Value),
  (G_FSUB:$k 1, (G_FMUL (G_FMUL $ratio, $ratio), (G_FSUB 1, (G_FMUL $cosine, $cosine)))),
  (G_FMUL:$bend $normal, (Splat (G_FADD (G_FMUL $ratio, $cosine), (G_FSQRT $k)), $ray)),
  (G_SELECT (G_FCMP_OLT $k, 0), Null, (G_FSUB (G_FMUL $ray, (Splat $ratio, $ray)), $bend)))>;
