// OpenCL.std's transcendental functions on Vulkan. GLSL.std.450's are far less precise than OpenCL promises, so they
// stand in only for the native_ functions, some half_ ones, and under `afn`. docs/opencl-builtins.md has the errors.
include "classes/formulas.td"

//===-- Which types and flags take which way --===//

class InSingle<dag value> : Expression<(G_FPEXT (As (Like f32, $x)), value)>;

// `single` is the formula for floats; halves go through it too.
multiclass Transcendental<SpirvOp op, dag more, dag widened, dag single> {
  def NAME#_f32 : OnVulkan<!con((op AnyF32:$x), !setdagop(more, op)), single>;
  def NAME#_f16 : OnVulkan<!con((op AnyF16:$x), !setdagop(more, op)),
                           (G_FPTRUNC (As $x), !con((op (As (Like f32, $x)), InSingle<(Let $x)>.Value),
                                                    !setdagop(widened, op)))>;
  def NAME#_f64 : OnVulkan<!con((op AnyF64:$x), !setdagop(more, op)),
                           (Refuse "Vulkan has no `" # op.Symbol # "` of doubles")>;
}
multiclass OfFloat<SpirvOp op, dag single> { defm NAME : Transcendental<op, (args), (args), single>; }
multiclass OfTwoFloats<SpirvOp op, dag single> {
  defm NAME : Transcendental<op, (args $y), (args InSingle<(Let $y)>.Value), single>;
}
multiclass OfFloatAndInt<SpirvOp op, dag single> { defm NAME : Transcendental<op, (args $n), (args $n), single>; }

foreach name = ["sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10", "sqrt"] in {
  defvar generic = !cast<GenericOp>("G_F" # !toupper(name));
  def vulkan_native_ # name : OnVulkan<(!cast<SpirvOp>("CL_native_" # name) $x), (generic (Flags Inherited), $x)>;
  // OpenCL allows 8,192 ulp, where Vulkan bounds only the absolute error of angles and logarithms.
  defvar precise_enough = !if(!or(!eq(!substr(name, 0, 3), "exp"), !eq(name, "sqrt")), (generic (Flags Inherited), $x),
                              (!cast<SpirvOp>("CL_" # name) (Flags Inherited), $x));
  def vulkan_half_ # name : OnVulkan<(!cast<SpirvOp>("CL_half_" # name) $x), precise_enough>;
  let Priority = 2 in
  def vulkan_approximate_ # name
    : OnVulkan<(!cast<SpirvOp>("CL_" # name) AnyF32:$x), (generic (Flags Inherited), $x), [afn]>;
}
foreach family = ["native_", "half_"] in {
  def vulkan_ # family # divide : OnVulkan<(!cast<SpirvOp>("CL_" # family # "divide") $x, $y), (G_FDIV $x, $y)>;
  def vulkan_ # family # recip : OnVulkan<(!cast<SpirvOp>("CL_" # family # "recip") $x), (G_FDIV 1, $x)>;
  def vulkan_ # family # rsqrt : OnVulkan<(!cast<SpirvOp>("CL_" # family # "rsqrt") $x), (CL_rsqrt $x)>;
}
def vulkan_native_powr : OnVulkan<(CL_native_powr $x, $y), (G_FPOW $x, $y)>;
def vulkan_half_powr : OnVulkan<(CL_half_powr $x, $y), (CL_powr (Flags Inherited), $x, $y)>;
let Priority = 2 in
foreach op = [CL_pow, CL_powr] in
  def vulkan_approximate_ # op.Symbol : OnVulkan<(op AnyF32:$x, $y), (G_FPOW $x, $y), [afn]>;

// Their reduction branches.
let Priority = 1 in
foreach op = [CL_sin, CL_cos, CL_tan, CL_tgamma] in
  def vulkan_ # op.Symbol # _lanes : OnVulkan<(op Both<AnyF32, Vector>:$x), (Scalarize)>;

//===-- Exponentials --===//

defm vulkan_exp : OfFloat<CL_exp, KeepingNaN<!con(
  (Let (Let:$a Clamped<(Let $x), -105, 89>.Value)), ReduceByLn2<(Let $a)>.Steps, (Let Exponential<>.Value))>.Value>;

defm vulkan_exp2 : OfFloat<CL_exp2, KeepingNaN<
  (Let (Let:$a Clamped<(Let $x), -151, 129>.Value), (G_INTRINSIC_ROUNDEVEN:$k $a), (G_FMUL:$r (G_FSUB $a, $k), Ln2),
       Exponential<>.Value)>.Value>;

defm vulkan_exp10 : OfFloat<CL_exp10, KeepingNaN<
  (Let (Let:$a Clamped<(Let $x), -46, 39>.Value), (G_INTRINSIC_ROUNDEVEN:$k (G_FMUL $a, (Real "3.321928094887362"))),
       (G_FMUL:$r (G_FMULADD $k, (Real "-4.605039066518657e-6"), (G_FMULADD $k, (Real "-0.301025390625"), $a)),
                  (Real "2.302585092994046")),
       Exponential<>.Value)>.Value>;

// 2^k (e^r - 1) + (2^k - 1), halved on the way so that k may be 128.
defm vulkan_expm1 : OfFloat<CL_expm1, (G_SELECT (G_FCMP_ULT (G_FABS $x), (Real "1e-9")), $x, !con(
  (Let (Let:$a Clamped<(Let $x), -20, 89>.Value)), ReduceByLn2<(Let $a)>.Steps,
  (Let (Let:$t PowerOfTwo<(G_SUB (G_FPTOSI (As (IntLike $x)), $k), 1)>.Value),
       (G_FMUL (G_FMULADD $t, ExpM1OfR, (G_FSUB $t, Half)), 2))))>;

// $h = e^|x| / 2.
defvar HalfExpSteps = !con((Let (G_FMINNUM:$a (G_FABS $x), 90)), ReduceByLn2<(Let $a)>.Steps,
                           (Let (Let:$h Exponential<-1>.Value)));

defm vulkan_cosh : OfFloat<CL_cosh, KeepingNaN<!con(HalfExpSteps, (Let (G_FADD $h, (G_FDIV (Real "0.25"), $h))))>.Value>;

defm vulkan_sinh : OfFloat<CL_sinh, KeepingNaN<(G_FCOPYSIGN !con(HalfExpSteps,
  (Let (G_FMUL:$z $a, $a),
       (G_SELECT (G_FCMP_OLT $a, 1),
                 (G_FMULADD (G_FMUL $a, $z), Polynomial<(Let $z), [
                   "2.783925e-6", "0.00019842635", "0.008333311", "0.16666667"]>.Value, $a),
                 (G_FSUB $h, (G_FDIV (Real "0.25"), $h))))), $x)>.Value>;

defm vulkan_tanh : OfFloat<CL_tanh, KeepingNaN<
  (Let (CL_expm1:$t (G_FMUL (G_FMINNUM (G_FABS $x), 10), 2)), (G_FCOPYSIGN (G_FDIV $t, (G_FADD $t, 2)), $x))>.Value>;

//===-- Logarithms --===//

defm vulkan_log : OfFloat<CL_log, Logarithm<
  (G_FMULADD $e, (Real "0.693115234375"), (G_FMULADD $e, (Real "3.194618329871446e-5"), $ln_m))>.Value>;
defm vulkan_log2 : OfFloat<CL_log2, Logarithm<
  (G_FADD $e, (G_FMULADD $ln_m, (Real "0.4426950408889634"), $ln_m))>.Value>;
defm vulkan_log10 : OfFloat<CL_log10, Logarithm<
  (G_FMULADD $e, (Real "0.301025390625"),
             (G_FMULADD $e, (Real "4.605039066518657e-6"), (G_FMUL $ln_m, (Real "0.4342944819032518"))))>.Value>;

// What rounding took from 1 + x is given back to first order.
defm vulkan_log1p : OfFloat<CL_log1p,
  (Let (G_FADD:$u $x, 1), (CL_log:$ln $u),
       (G_SELECT (G_FCMP_OEQ $u, 1), $x,
                 (G_SELECT (G_FCMP_OLT (G_FABS $ln), 16), (G_FADD $ln, (G_FDIV (G_FSUB $x, (G_FSUB $u, 1)), $u)), $ln)))>;

// From 2^12 on, both are ln 2a.
class InverseHyperbolic<dag moderate> : Expression<
  (Let (G_FCMP_OGT:$large $a, 4096),
       (G_FADD (CL_log1p (G_SELECT $large, (G_FSUB $a, 1), moderate)), (G_SELECT $large, Ln2, 0)))>;

defm vulkan_asinh : OfFloat<CL_asinh,
  (Let (G_FABS:$a $x), (G_FMUL:$z $a, $a),
       (G_FCOPYSIGN InverseHyperbolic<(G_FADD $a, (G_FDIV $z, (G_FADD (G_FSQRT (G_FADD $z, 1)), 1)))>.Value, $x))>;
defm vulkan_acosh : OfFloat<CL_acosh,
  (Let (G_SELECT:$a (G_FCMP_OGE $x, 1), $x, NaN), (G_FSUB:$t $a, 1),
       InverseHyperbolic<(G_FADD $t, (G_FSQRT (G_FMULADD $t, $t, (G_FADD $t, $t))))>.Value)>;
defm vulkan_atanh : OfFloat<CL_atanh,
  (Let (G_FABS:$a $x), (G_FMUL:$half_ln (CL_log1p (G_FDIV (G_FADD $a, $a), (G_FSUB 1, $a))), Half),
       (G_FCOPYSIGN (G_SELECT (G_FCMP_OLT $a, 1), $half_ln, (G_SELECT (G_FCMP_OEQ $a, 1), Infinity, NaN)), $x))>;

//===-- Powers --===//

// Beyond 2^40 every exponent is even, and makes 0, 1 or infinity.
defm vulkan_pow : OfTwoFloats<CL_pow, !con(
  (Let (Let:$bounded Clamped<(Let $y), !sub(0, !shl(1, 40)), !shl(1, 40)>.Value),
       (Let:$y_head Head<(Let $bounded)>.Value), (G_FSUB:$y_tail $bounded, $y_head)),
  PowerSteps,
  (Let (G_FCMP_OEQ:$is_whole (G_INTRINSIC_TRUNC $bounded), $bounded), (G_FMUL:$half_y $bounded, Half),
       (G_AND:$is_odd $is_whole, (G_FCMP_ONE (G_INTRINSIC_TRUNC $half_y), $half_y)),
       (G_AND:$is_complex (G_XOR $is_whole, 1), (G_AND (G_FCMP_OLT $x, 0), (G_FCMP_OLT $base, Infinity))),
       (G_SELECT (G_OR (G_FCMP_OEQ $y, 0), (G_FCMP_OEQ $x, 1)), 1,
                 (G_SELECT (G_OR $is_complex, (G_FCMP_UNO $x, $y)), NaN,
                           (G_SELECT $is_odd, (G_FCOPYSIGN $power, $x), $power)))))>;

// A NaN wherever exp(y ln x) is one.
defm vulkan_powr : OfTwoFloats<CL_powr,
  (Let (G_SELECT:$ln_x (G_FCMP_OGT $x, 0), (G_FSUB $x, 1), (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN)),
       (G_FMUL:$exponent $y, $ln_x),
       (G_SELECT (G_FCMP_UNO $exponent, $exponent), NaN, (CL_pow (G_FABS $x), $y)))>;

class SignedIfOdd<dag n> : KeepingNaN<(G_SELECT IsOdd<n>.Value, (G_FCOPYSIGN $power, $x), $power)>;

defm vulkan_pown : OfFloatAndInt<CL_pown, !con(
  (Let (G_ABS:$count $n), (G_AND:$leading $count, (G_LSHR 0xfff00000, (G_CTLZ (G_OR $count, 1)))),
       (G_SELECT:$sign (G_ICMP_SLT $n, 0), (Typed $x, -1), 1), (G_FMUL:$y_head (G_UITOFP (As $x), $leading), $sign),
       (G_FMUL:$y_tail (G_UITOFP (As $x), (G_SUB $count, $leading)), $sign)),
  PowerSteps, (Let (G_SELECT (G_ICMP_EQ $n, 0), 1, SignedIfOdd<(Let $n)>.Value)))>;

defm vulkan_rootn : OfFloatAndInt<CL_rootn, !con(
  (Let (G_SITOFP:$degree (As $x), $n), (Let:$y_head Head<(G_FDIV 1, $degree)>.Value),
       (G_FDIV:$y_tail (G_FSUB 1, (G_FMUL $y_head, $degree)), $degree)),
  PowerSteps,
  (Let (G_SELECT (G_OR (G_ICMP_EQ $n, 0), (G_AND (G_FCMP_OLT $x, 0), (G_ICMP_EQ (G_AND $n, 1), 0))), NaN,
                 SignedIfOdd<(Let $n)>.Value)))>;

defm vulkan_cbrt : OfFloat<CL_cbrt, (CL_rootn $x, (Typed (IntLike $x), 3))>;

//===-- Angles --===//

defm vulkan_sin : OfFloat<CL_sin, OfRadians<TimesSignOfX<(Let $sine)>.Value>.Value>;
defm vulkan_cos : OfFloat<CL_cos, OfRadians<(Let $cosine)>.Value>;
defm vulkan_tan : OfFloat<CL_tan, OfRadians<TimesSignOfX<(G_FDIV $sine, $cosine)>.Value>.Value>;

// Each zero of these is +0 until it takes the sign of x.
class PlusZero<dag value> : Expression<(G_SELECT (G_FCMP_OEQ value, 0), 0, value)>;
defm vulkan_sinpi : OfFloat<CL_sinpi, OfHalfTurns<TimesSignOfX<PlusZero<(Let $sine)>.Value>.Value>.Value>;
defm vulkan_cospi : OfFloat<CL_cospi, OfHalfTurns<PlusZero<(Let $cosine)>.Value>.Value>;
defm vulkan_tanpi : OfFloat<CL_tanpi, OfHalfTurns<
  TimesSignOfX<(G_FDIV PlusZero<(Let $sine)>.Value, PlusZero<(Let $cosine)>.Value)>.Value>.Value>;

defm vulkan_asin : OfFloat<CL_asin, !con(ArcSineSteps,
  (Let (G_FCOPYSIGN (G_SELECT $small, $arc, (G_FMULADD $arc, -2, HalfPi)), $x)))>;
defm vulkan_acos : OfFloat<CL_acos, !con(ArcSineSteps,
  (Let (G_SELECT $small, (G_FSUB HalfPi, (G_FCOPYSIGN $arc, $x)),
                 (G_SELECT (G_FCMP_OLT $x, 0), (G_FMULADD $arc, -2, Pi), (G_FADD $arc, $arc)))))>;

// The angle of the point ($y, $x), from that in the first octant.
defm vulkan_atan2 : OfTwoFloats<CL_atan2,
  (Let (G_FABS:$rise $x), (G_FABS:$run $y), (G_FMINNUM:$least $rise, $run), (G_FMAXNUM:$most $rise, $run),
       (G_SELECT:$t (G_FCMP_OEQ $least, 0), 0,
                    (G_SELECT (G_FCMP_OEQ $rise, $run), 1, Ratio<(Let $least), (Let $most)>.Value)),
       (G_FMUL:$z $t, $t),
       (G_FMULADD:$octant (G_FMUL $t, $z), Polynomial<(Let $z), [
         "0.002975537", "-0.016585084", "0.04356009", "-0.07581154", "0.10679223", "-0.14214285", "0.19994147",
         "-0.33333167"]>.Value, $t),
       (G_SELECT:$acute (G_FCMP_OGT $rise, $run), (G_FSUB HalfPi, $octant), $octant),
       (G_SELECT:$angle (G_ICMP_SLT BitsOf<(Let $y)>.Value, 0), (G_FSUB Pi, $acute), $acute),
       (G_SELECT (G_FCMP_UNO $x, $y), NaN, (G_FCOPYSIGN $angle, $x)))>;
defm vulkan_atan : OfFloat<CL_atan, (CL_atan2 $x, (Typed $x, 1))>;

defm vulkan_asinpi : OfFloat<CL_asinpi, (G_FDIV (CL_asin $x), Pi)>;
defm vulkan_acospi : OfFloat<CL_acospi, (G_FDIV (CL_acos $x), Pi)>;
defm vulkan_atanpi : OfFloat<CL_atanpi, (G_FDIV (CL_atan $x), Pi)>;
defm vulkan_atan2pi : OfTwoFloats<CL_atan2pi, (G_FDIV (CL_atan2 $x, $y), Pi)>;

//===-- Error and gamma functions --===//

// t P(t - 1/2) e^(-a^2) with t = 2 / (2 + a). The square is split so that its head is exact.
defm vulkan_erfc : OfFloat<CL_erfc, KeepingNaN<!con(
  (Let (G_FMINNUM:$a (G_FABS $x), (Real "10.2")), (Let:$a_head Head<(Let $a)>.Value),
       (G_FMUL:$head (G_FNEG $a_head), $a_head), (G_FMUL:$tail (G_FSUB $a_head, $a), (G_FADD $a_head, $a))),
  ReduceByLn2<(Let $head), (Let $tail)>.Steps,
  (Let (G_FDIV:$t 2, (G_FADD $a, 2)), (G_FSUB:$u $t, Half),
       (Let:$upper Scaled<(G_FMUL (G_FMUL $t, (G_FADD ExpM1OfR, 1)), Polynomial<(Let $u), [
         "0.011347411", "-0.06756453", "0.046783023", "0.09731512", "-0.10301369", "-0.17201565", "0.14574707",
         "0.55894274", "0.68716085", "0.51079136"]>.Value)>.Value),
       (G_SELECT (G_FCMP_OLT $x, 0), (G_FSUB 2, $upper), $upper)))>.Value>;

defm vulkan_erf : OfFloat<CL_erf,
  (Let (G_FMUL:$z $x, $x),
       (G_SELECT (G_FCMP_OLT $z, 1),
                 (G_FMUL $x, Polynomial<(Let $z), [
                   "-4.2792497e-5", "-0.00043750837", "0.004780015", "-0.026642479", "0.11278642", "-0.37612203",
                   "1.1283791"]>.Value),
                 (G_FCOPYSIGN (G_FSUB 1, (CL_erfc (G_FABS $x))), $x)))>;

// By the recurrence from gamma(1 + r), where r is x less the nearest integer.
defm vulkan_tgamma : OfFloat<CL_tgamma,
  (Let (Let:$a Clamped<(Let $x), -16777216, 36>.Value), (G_FSUB:$r $a, (G_INTRINSIC_ROUNDEVEN $a)),
       (G_FDIV:$start 1, Polynomial<(Let $r), [
         "-0.0010804902", "0.007102955", "-0.009641606", "-0.042178392", "0.16654044", "-0.04200367", "-0.6558781",
         "0.5772157", "1"]>.Value),
       (G_ROUTINE:$gamma (As f32), "gamma_recurrence", $a, $start),
       (G_SELECT (G_AND (G_FCMP_ULT $x, 0), (G_FCMP_UEQ (G_FFLOOR $x), $x)), NaN, $gamma))>;

// From 16 on by Stirling's series, and for negative x the reflection formula.
defm vulkan_lgamma : OfFloat<CL_lgamma,
  (Let (G_FABS:$a $x), (CL_log:$ln_a $a), (G_FDIV:$u 1, $a), (G_FCMP_OLT:$near $a, 16),
       (G_FMULADD:$stirling (G_FSUB $a, Half), (G_FSUB $ln_a, 1),
                            Polynomial<(Let $u), ["-0.0027777778", "0", "0.083333333", "0.41893853"]>.Value),
       (CL_log:$ln (G_FABS (G_SELECT $near, (CL_tgamma (G_SELECT $near, $x, 1)),
                                     (G_FDIV Pi, (G_FMUL $a, (CL_sinpi $a)))))),
       (G_SELECT (G_AND (G_FCMP_OLE $x, 0), (G_FCMP_OEQ (G_FFLOOR $x), $x)), Infinity,
                 (G_SELECT (G_FCMP_OLT $a, (Real "1e-9")), (G_FNEG $ln_a),
                           (G_SELECT $near, $ln, (G_SELECT (G_FCMP_OLT $x, 0), (G_FSUB $ln, $stirling), $stirling)))))>;
