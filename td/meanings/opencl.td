// OpenCL.std. src/workbench/semantics/arithmetic.rs has the functions that no generic opcode stands for.
include "meanings/classes.td"

//===-- Integers --===//

foreach twins = [
  Twins<"s_min", "SMIN">, Twins<"u_min", "UMIN">, Twins<"s_max", "SMAX">, Twins<"u_max", "UMAX">,
  Twins<"s_abs", "ABS">, Twins<"u_abs", "COPY">, Twins<"s_add_sat", "SADDSAT">, Twins<"u_add_sat", "UADDSAT">,
  Twins<"s_sub_sat", "SSUBSAT">, Twins<"u_sub_sat", "USUBSAT">, Twins<"s_mul_hi", "SMULH">,
  Twins<"u_mul_hi", "UMULH">, Twins<"s_mul24", "MUL">, Twins<"u_mul24", "MUL">, Twins<"clz", "CTLZ">,
  Twins<"ctz", "CTTZ">, Twins<"popcount", "CTPOP">
] in
  def : EqualsByName<"CL_", twins>;
def : Meaning<(CL_rotate $x, $count), (G_FSHL $x, $x, $count)>;

class MeansSign<string prefix, GenericOp min, GenericOp max, GenericOp high, GenericOp extend, dag least, dag greatest> {
  string Prefix = "CL_" # prefix # "_";
  GenericOp Min = min;
  GenericOp Max = max;
  GenericOp High = high;
  GenericOp Extend = extend;
  dag Least = least;
  dag Greatest = greatest;
}
foreach sign = [MeansSign<"s", G_SMIN, G_SMAX, G_SMULH, G_SEXT, (Typed ResultType, SignBit), (Typed ResultType, SignedMax)>,
                MeansSign<"u", G_UMIN, G_UMAX, G_UMULH, G_ZEXT, (Typed ResultType, 0), (Typed ResultType, -1)>] in {
  defvar min = sign.Min;
  defvar max = sign.Max;
  defvar high = sign.High;
  defvar extend = sign.Extend;
  defvar wide = (As (Wider ResultType));
  defvar sum = (G_ADD (extend wide, $a), (extend wide, $b));
  defvar abs_diff = !cast<SpirvOp>(sign.Prefix # "abs_diff");
  defvar clamp = !cast<SpirvOp>(sign.Prefix # "clamp");
  defvar hadd = !cast<SpirvOp>(sign.Prefix # "hadd");
  defvar rhadd = !cast<SpirvOp>(sign.Prefix # "rhadd");
  defvar mad24 = !cast<SpirvOp>(sign.Prefix # "mad24");
  defvar mad_hi = !cast<SpirvOp>(sign.Prefix # "mad_hi");
  defvar mad_sat = !cast<SpirvOp>(sign.Prefix # "mad_sat");
  defvar upsample = !cast<SpirvOp>(sign.Prefix # "upsample");
  def : Meaning<(abs_diff $a, $b), (G_SUB (max $a, $b), (min $a, $b))>;
  def : Meaning<(clamp $x, $low, $high), (min (max $x, $low), $high)>;
  def : Meaning<(hadd $a, $b), (G_TRUNC (G_LSHR sum, 1))>;
  def : Meaning<(rhadd $a, $b), (G_TRUNC (G_LSHR (G_ADD sum, 1), 1))>;
  def : Meaning<(mad24 $a, $b, $c), (G_ADD (G_MUL $a, $b), $c)>;
  def : Meaning<(mad_hi $a, $b, $c), (G_ADD (high $a, $b), $c)>;
  def : Meaning<(mad_sat $a, $b, $c),
                (Let (G_ADD:$exact (G_MUL (extend wide, $a), (extend wide, $b)), (extend wide, $c)),
                     (G_TRUNC (min (max $exact, (extend wide, sign.Least)), (extend wide, sign.Greatest))))>;
  def : Meaning<(upsample $high, $low), (G_OR (G_SHL (G_ZEXT $high), (WidthOf $low)), (G_ZEXT $low))>;
}

defvar means_as_int = (As (IntLike ResultType));
def : Meaning<(CL_bitselect $a, $b, $mask),
              (Let (G_BITCAST:$bits means_as_int, $a),
                   (G_BITCAST (G_XOR $bits, (G_AND (G_XOR $bits, (G_BITCAST means_as_int, $b)), (G_BITCAST means_as_int, $mask)))))>;
def : Meaning<(CL_select $a, $b, Scalar:$c), (G_SELECT (G_ICMP_NE $c, 0), $b, $a)>;
def : Meaning<(CL_select $a, $b, Vector:$c), (G_SELECT (G_ICMP_SLT $c, 0), $b, $a)>;

//===-- Floats. With `fpmath`, a result is only near this one --===//

foreach twins = [
  Twins<"fabs", "FABS">, Twins<"copysign", "FCOPYSIGN">, Twins<"fma", "FMA">, Twins<"mad", "FMULADD">,
  Twins<"fmin", "FMINNUM">, Twins<"fmax", "FMAXNUM">, Twins<"fmin_common", "FMINNUM">,
  Twins<"fmax_common", "FMAXNUM">, Twins<"fmod", "FREM">, Twins<"ceil", "FCEIL">, Twins<"floor", "FFLOOR">,
  Twins<"trunc", "INTRINSIC_TRUNC">, Twins<"round", "INTRINSIC_ROUND">, Twins<"rint", "FRINT">,
  Twins<"pow", "FPOW">, Twins<"pown", "FPOWI">, Twins<"ldexp", "FLDEXP">
] in
  def : EqualsByName<"CL_", twins>;
foreach name = ["asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"] in
  def : EqualsByName<"CL_", Twins<name, "F" # !toupper(name)>>;

foreach prefix = ["CL_", "CL_half_", "CL_native_"] in {
  foreach name = ["sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10", "sqrt"] in
    def : EqualsByName<prefix, Twins<name, "F" # !toupper(name)>>;
  defvar rsqrt = !cast<SpirvOp>(prefix # "rsqrt");
  defvar powr = !cast<SpirvOp>(prefix # "powr");
  def : Meaning<(rsqrt $x), (G_FDIV (Flags fpmath), 1, (G_FSQRT $x))>;
  // The product is a NaN exactly where the power is.
  def : Meaning<(powr $x, $y),
                (G_SELECT (G_FCMP_UNO (G_FMUL:$log (G_FLOG $x), $y), 0), $log, (G_FPOW (G_FABS $x), $y))>;
}
foreach prefix = ["CL_half_", "CL_native_"] in {
  defvar recip = !cast<SpirvOp>(prefix # "recip");
  def : Meaning<(recip $x), (G_FDIV 1, $x)>;
  def : EqualsByName<prefix, Twins<"divide", "FDIV">>;
}

defvar means_pi = (Real "3.141592653589793");
def : Meaning<(CL_asinpi $x), (G_FDIV (G_FASIN $x), means_pi)>;
def : Meaning<(CL_acospi $x), (G_FDIV (G_FACOS $x), means_pi)>;
def : Meaning<(CL_atanpi $x), (G_FDIV (G_FATAN $x), means_pi)>;
def : Meaning<(CL_atan2pi $y, $x), (G_FDIV (G_FATAN2 $y, $x), means_pi)>;
def : Meaning<(CL_degrees $x), (G_FMUL (Flags fpmath), $x, (Real "57.29577951308232"))>;
def : Meaning<(CL_radians $x), (G_FMUL (Flags fpmath), $x, (Real "0.017453292519943295"))>;

def : Meaning<(CL_fdim $a, $b), (G_SELECT (G_FCMP_OLE $a, $b), 0, (G_FSUB $a, $b))>;
def : Meaning<(CL_maxmag $a, $b), (G_SELECT (G_FCMP_OGT (G_FABS:$x $a), (G_FABS:$y $b)), $a,
                                            (G_SELECT (G_FCMP_OGT $y, $x), $b, (G_FMAXNUM $a, $b)))>;
def : Meaning<(CL_minmag $a, $b), (G_SELECT (G_FCMP_OLT (G_FABS:$x $a), (G_FABS:$y $b)), $a,
                                            (G_SELECT (G_FCMP_OLT $y, $x), $b, (G_FMINNUM $a, $b)))>;
def : Meaning<(CL_fclamp $x, $low, $high), (G_FMINNUM (G_FMAXNUM $x, $low), $high)>;
def : Meaning<(CL_mix $a, $b, $t), (G_FADD (Flags fpmath), $a, (G_FMUL (G_FSUB $b, $a), $t))>;
def : Meaning<(CL_step $edge, $x), (G_SELECT (G_FCMP_OLT $x, $edge), 0, 1)>;
def : Meaning<(CL_smoothstep $low, $high, $x),
              (Let (CL_fclamp:$t (G_FDIV (G_FSUB $x, $low), (G_FSUB $high, $low)), 0, 1),
                   (G_FMUL (Flags fpmath), (G_FMUL $t, $t), (G_FSUB 3, (G_FADD $t, $t))))>;
def : Meaning<(CL_sign $x), (G_SELECT (G_FCMP_ONE $x, 0), (G_FCOPYSIGN 1, $x), (G_SELECT (G_FCMP_UNO $x, $x), 0, $x))>;

// The second result goes through a pointer.
def : Meaning<(CL_sincos $x, $p), (Let (G_STORE $p, (G_FCOS $x), (Lit 1)), (G_FSIN $x))>;
def : Meaning<(CL_modf $x, $p),
              (Let (G_STORE $p, (G_INTRINSIC_TRUNC:$whole $x), (Lit 1)),
                   (G_FCOPYSIGN (G_SELECT (G_FCMP_OEQ $x, $whole), 0, (G_FSUB $x, $whole)), $x))>;
def : Meaning<(CL_fract $x, $p),
              (Let (G_STORE $p, (G_FFLOOR:$whole $x), (Lit 1)),
                   (G_SELECT (G_IS_FPCLASS $x, (Lit 0x264)), (G_FCOPYSIGN 0, $x),
                             (G_FMINIMUM (G_FSUB $x, $whole), (CL_nextafter 1, 0))))>;
def : Meaning<(CL_frexp $x, $p),
              (Let (G_FFREXP:$parts (As (Pair $x, (Like i32, $x))), $x),
                   (G_STORE $p, (G_EXTRACT $parts, (Lit 1)), (Lit 1)), (G_EXTRACT $parts, (Lit 0)))>;

//===-- Geometry --===//

def : Meaning<(CL_fast_length Scalar:$x), (G_FABS $x)>;
def : Meaning<(CL_fast_length Vector:$x), (G_FSQRT (Flags fpmath), (OpDot $x, $x))>;
def : Meaning<(CL_fast_distance $a, $b), (CL_fast_length (G_FSUB $a, $b))>;
def : Meaning<(CL_fast_normalize $x),
              (G_SELECT (G_FCMP_OEQ (CL_fast_length:$size (As (ElementOf $x)), $x), 0), $x, (G_FDIV $x, $size))>;

// No square may overflow or underflow, so the lanes are first scaled, exactly, to at most 1.
defvar means_scaling = (Let
  (G_VECREDUCE_FMAXNUM:$most (G_FABS $x)),
  (G_FCMP_OLT:$is_finite $most, (Real "inf")),
  (G_EXTRACT:$exponent (As i32), (G_FFREXP (As (Pair $most, i32)), (G_SELECT $is_finite, $most, 0)), (Lit 1)),
  (G_FLDEXP:$scaled $x, (G_SUB 0, $exponent)));
def : Meaning<(CL_length Scalar:$x), (G_FABS $x)>;
def : Meaning<(CL_length Vector:$x), !con(means_scaling, (Let (G_FLDEXP (CL_fast_length $scaled), $exponent)))>;
def : Meaning<(CL_distance $a, $b), (CL_length (G_FSUB $a, $b))>;
def : Meaning<(CL_normalize Scalar:$x), (G_SELECT (G_FCMP_ONE $x, 0), (G_FCOPYSIGN 1, $x), $x)>;
def : Meaning<(CL_normalize Vector:$x), !con(means_scaling,
  (Let (G_SELECT:$infinite_lanes (G_FCMP_OEQ (G_FABS $x), (Real "inf")), (G_FCOPYSIGN 1, $x), (G_FMUL $x, 0)),
       (CL_fast_normalize (G_SELECT $is_finite, $scaled, $infinite_lanes))))>;

class MeansCross<dag ahead, dag behind> {
  dag Value = (G_FSUB (G_FMUL !con((G_SHUFFLE $a, $a), ahead), !con((G_SHUFFLE $b, $b), behind)),
                      (G_FMUL !con((G_SHUFFLE $a, $a), behind), !con((G_SHUFFLE $b, $b), ahead)));
}
def : Meaning<(CL_cross Vector3:$a, $b),
              MeansCross<(G_SHUFFLE (Lit 1), (Lit 2), (Lit 0)), (G_SHUFFLE (Lit 2), (Lit 0), (Lit 1))>.Value>;
def : Meaning<(CL_cross Vector4:$a, $b),
              (G_INSERT MeansCross<(G_SHUFFLE (Lit 1), (Lit 2), (Lit 0), (Lit 0)), (G_SHUFFLE (Lit 2), (Lit 0), (Lit 1), (Lit 0))>.Value,
                        (Typed (ElementOf $a), 0), (Lit 3))>;
