// Float operations in terms of simpler ones.
include "classes/legalize.td"

def expand_G_FCOPYSIGN : Expand<(G_FCOPYSIGN $a, $b), (G_BITCAST (G_OR
  (G_AND (G_BITCAST (As (IntLike $a)), $a), SignedMax),
  (G_AND (G_BITCAST (As (IntLike $b)), $b), SignBit)))>;
def expand_G_FCANONICALIZE : Expand<(G_FCANONICALIZE $x), (G_FMUL $x, 1)>;
def expand_G_FMULADD : Expand<(G_FMULADD $a, $b, $c),
  (G_FADD (Flags Inherited), (G_FMUL (Flags Inherited), $a, $b), $c), [Not<ninf>]>;
// The product may overflow where the sum is a NaN.
def expand_finite_G_FMULADD : Expand<(G_FMULADD $a, $b, $c),
  (G_FADD (Flags contract), (G_FMUL (Flags contract), $a, $b), $c), [ninf]>;
def expand_G_IS_FPCLASS : Expand<(G_IS_FPCLASS $x, $classes), (TestClasses $x, $classes)>;

// Adding a half first would round the float just below it up.
def expand_G_INTRINSIC_ROUND : Expand<(G_INTRINSIC_ROUND $x), (Let
  (G_INTRINSIC_TRUNC:$whole $x),
  (G_FCOPYSIGN (G_SELECT (G_FCMP_OGE (G_FABS (G_FSUB $x, $whole)), (Real "0.5")), (G_FADD (G_FABS $whole), 1), $whole),
               $x))>;

def expand_G_FLOG10 : Expand<(G_FLOG10 $x), (G_FMUL (G_FLOG2 (Flags Inherited), $x), (Real "0.30102999566398120"))>;
def expand_G_FEXP10 : Expand<(G_FEXP10 $x), (G_FEXP2 (Flags Inherited), (G_FMUL $x, (Real "3.3219280948873623")))>;

//===-- Minimum and maximum --===//

// Equal numbers differ at most in the sign of a zero, which `merge` settles.
multiclass ExpandExtreme<string name, GenericOp beats, GenericOp merge> {
  defvar tie = (G_BITCAST (As $a), (merge (G_BITCAST (As (IntLike $a)), $a), (G_BITCAST (As (IntLike $b)), $b)));
  defvar nan_wins = !cast<GenericOp>(name);
  defvar number_wins = !cast<GenericOp>(name # "NUM");
  def _#nan_wins : Expand<(nan_wins $a, $b),
    (G_SELECT (G_FCMP_OEQ $a, $b), tie, (G_SELECT (G_OR (beats $a, $b), (G_FCMP_UNO $a, $a)), $a, $b))>;
  def _#number_wins : Expand<(number_wins $a, $b),
    (G_SELECT (G_FCMP_OEQ $a, $b), tie, (G_SELECT (G_OR (beats $a, $b), (G_FCMP_UNO $b, $b)), $a, $b))>;
}
defm expand : ExpandExtreme<"G_FMINIMUM", G_FCMP_OLT, G_OR>;
defm expand : ExpandExtreme<"G_FMAXIMUM", G_FCMP_OGT, G_AND>;

//===-- Saturating conversions: a limit that the float cannot hold is infinity, which compares the same way --===//

// Only what fits is converted: in SPIR-V even an unused conversion out of range is undefined behavior.
def expand_G_FPTOUI_SAT : Expand<(G_FPTOUI_SAT $x), (Let
  (G_FCMP_OGE:$overflows $x, (Exp2 $x, (WidthOf ResultType))),
  (G_SELECT:$inside (G_OR $overflows, (G_FCMP_ULE $x, 0)), (Typed $x, 0), $x),
  (G_SELECT $overflows, -1, (G_FPTOUI $inside)))>;
def expand_G_FPTOSI_SAT : Expand<(G_FPTOSI_SAT $x), (Let
  (Exp2:$limit $x, (G_SUB (WidthOf ResultType), 1)),
  (G_FNEG:$least $limit), (G_FCMP_OGE:$overflows $x, $limit),
  (G_SELECT:$inside (G_OR $overflows, (G_FCMP_ULE $x, $least)), (Typed $x, 0), $x),
  (G_SELECT $overflows, SignedMax, (G_SELECT (G_FCMP_OLE $x, $least), SignBit, (G_FPTOSI $inside))))>;

//===-- Exponents --===//

defvar Narrow32 = Either<[Bool, AnyI8, AnyI16]>;
defvar Odd32 = Either<[OddInt, AnyI64, WideInt]>;
foreach op = [G_FLDEXP, G_FPOWI] in
  def extend_exponent_of_#op : Expand<(op $x, Narrow32:$n), (op (Flags Inherited), $x, (G_SEXT (As (Like i32, $n)), $n))>;
def clamp_exponent_of_G_FLDEXP : Expand<(G_FLDEXP $x, Odd32:$n), (G_FLDEXP (Flags Inherited), $x,
  (ZExtOrTrunc (Like i32, $n), (G_SMAX (G_SMIN (SExtOrTrunc (Widened $n), $n), 65536), -65536)))>;

def expand_G_FLDEXP : Expand<(G_FLDEXP $x, AnyI32:$n), (G_ROUTINE "ldexp", $x, (Splat $n, $x))>;
def expand_ldexp_of_half : Expand<(G_FLDEXP AnyF16:$x, AnyI32:$n),
  (G_FPTRUNC (G_FLDEXP (G_FPEXT (As (Like f32, $x)), $x), $n))>;
def expand_G_FFREXP : Expand<(G_FFREXP $x), (G_ROUTINE "frexp", $x)>;

def expand_G_FPOWI : Expand<(G_FPOWI $x, Both<Either<[AnyI32, Odd32]>, Scalar>:$n), (G_ROUTINE "powi", $x, $n)>;
def scalarize_G_FPOWI : Expand<(G_FPOWI $x, Both<Either<[AnyI32, Odd32]>, Vector>:$n), (Scalarize)>;

//===-- Remainders --===//

def expand_G_FREM : Expand<(G_FREM Scalar:$a, $b), (G_ROUTINE "fmod", $a, $b)>;
def expand_G_FREM_of_half : Expand<(G_FREM f16:$a, $b), (G_FPTRUNC (G_FREM (G_FPEXT (As f32), $a), (G_FPEXT (As f32), $b)))>;
def scalarize_G_FREM : Expand<(G_FREM Vector:$a, $b), (Scalarize)>;

// OpFRem defines neither a divisor of zero nor the sign of a zero result.
defvar IeeeNumber = Types<["F16", "F32", "F64"]>;
def opencl_frem : Lower<(G_FREM IeeeNumber:$a, $b),
  (G_SELECT (G_FCMP_OEQ $b, 0), (Real "nan"), (G_FCOPYSIGN (OpFRem (Flags Inherited), $a, $b), $a)), [OpenCL, Not<afn>]>;

//===-- bfloat: the top half of a float --===//

// Through a float's fma it would round twice. Only where the product leaves a float's range can that do no harm.
class InFloat<dag value> { dag Value = (G_FPEXT (As (Like f32, $a)), value); }
defvar BFloatFma = (G_FPTRUNC (Let
  (Let:$wide_a InFloat<(Let $a)>.Value), (Let:$wide_b InFloat<(Let $b)>.Value), (Let:$q InFloat<(Let $c)>.Value),
  (G_FMUL:$p $wide_a, $wide_b),
  (G_SELECT (G_AND (G_FCMP_ONE $p, 0), (G_FCMP_OLT (G_FABS $p), (Real "inf"))), SumRoundedToOdd,
            (G_FMA $wide_a, $wide_b, $q))));
def simplify_bfloat_fma : Simplify<(G_FMA AnyBF16:$a, $b, $c), BFloatFma>;
def lower_bfloat_fma : Lower<(G_FMA AnyBF16:$a, $b, $c), BFloatFma>;

def expand_bfloat_extension : Expand<(G_FPEXT AnyBF16:$x), (G_FPEXT
  (G_BITCAST (As (Like f32, $x)), (G_SHL (G_ZEXT (As (Like i32, $x)), (G_BITCAST (As (IntLike $x)), $x)), 16)))>;
def expand_bfloat_negation : Expand<(G_FNEG AnyBF16:$x), (G_BITCAST (G_XOR (G_BITCAST (As (IntLike $x)), $x), SignBit))>;
def expand_bfloat_magnitude : Expand<(G_FABS AnyBF16:$x), (G_BITCAST (G_AND (G_BITCAST (As (IntLike $x)), $x), SignedMax))>;

// `bias` carries into the half that is kept where the magnitude rounds up.
class RoundToBFloat<dag bias, list<Condition> when = []> : Expand<(G_FPTRUNC (Is AnyBF16), AnyF32:$x), (Let
  (G_BITCAST:$word (As (IntLike $x)), $x),
  (G_SELECT:$quiet (G_FCMP_UNO $x, $x), (G_OR $word, 0x400000), (G_ADD $word, bias)),
  (G_BITCAST (G_TRUNC (As (IntLike ResultType)), (G_LSHR $quiet, 16)))), when>;
def expand_bfloat_rounding : RoundToBFloat<(G_ADD (G_AND (G_LSHR $word, 16), 1), 0x7FFF)>;
def expand_bfloat_rounding_rtz : RoundToBFloat<(Typed $word, 0), [rtz]>;
def expand_bfloat_rounding_rtp : RoundToBFloat<(G_SELECT (G_ICMP_SLT $word, 0), 0, 0xFFFF), [rtp, Not<rtz>]>;
def expand_bfloat_rounding_rtn : RoundToBFloat<(G_SELECT (G_ICMP_SLT $word, 0), 0xFFFF, 0), [rtn, Not<rtz>, Not<rtp>]>;

def expand_bfloat_rounding_of_double
  : Expand<(G_FPTRUNC (Is AnyBF16), AnyF64:$x), (G_FPTRUNC (Flags Inherited), RoundedToOdd)>;
// SPV_KHR_bfloat16 converts by way of a float too, and so rounds twice.
def lower_bfloat_rounding_of_double
  : Lower<(G_FPTRUNC (Is AnyBF16), AnyF64:$x), (G_FPTRUNC (Flags Inherited), RoundedToOdd)> { let Priority = 1; }

// The magnitude $a as a float, rounded to odd so that the second rounding does no harm.
defvar OddFloat = (Let
  (G_USUBSAT:$lost (G_SUB Width, (G_CTLZ $a)), 24),
  (G_LSHR:$kept $a, $lost),
  (G_OR:$odd $kept, (G_ZEXT (G_ICMP_NE (G_SHL $kept, $lost), $a))),
  (G_UITOFP:$single (As (Like f32, $a)), (G_SHL $odd, $lost)));
def expand_bfloat_of_unsigned : Expand<(G_UITOFP (Is AnyBF16), Either<[AnyI32, AnyI64]>:$a),
  !con(OddFloat, (Let (G_FPTRUNC (Flags Inherited), $single)))>;
def expand_bfloat_of_signed : Expand<(G_SITOFP (Is AnyBF16), Either<[AnyI32, AnyI64]>:$x),
  !con((Let (G_ABS:$a $x)), OddFloat,
       (Let (G_FPTRUNC (Flags Inherited), (G_SELECT (G_ICMP_SLT $x, 0), (G_FNEG $single), $single))))>;
