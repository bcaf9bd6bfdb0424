// Pieces of the formulas for OpenCL's maths on Vulkan. Each class makes a dag for a rule whose float operand is $x.
// A `Value` is an expression. `Steps` is a Let that binds the names given in its comment, to be joined with !con.
// The polynomials are minimax fits for 32-bit floats. No formula counts on G_FMULADD being fused.
#ifndef CLASSES_FORMULAS_TD
#define CLASSES_FORMULAS_TD

include "classes/builtins.td"
include "classes/legalize.td"

class OnVulkan<dag from, dag to, list<Condition> when = []> : Lower<from, to, !listconcat([Vulkan], when)>;

defvar NaN = (Real "nan");
defvar Infinity = (Real "inf");
defvar Half = (Real "0.5");
defvar Pi = (Real "3.141592653589793");
defvar HalfPi = (Real "1.5707963267948966");
defvar Ln2 = (Real "0.6931471805599453");
defvar Log2E = (Real "1.4426950408889634");

// By Horner's rule; the coefficients run from the highest power down.
class Polynomial<dag at, list<string> coefficients>
  : Expression<!foldl((Real !head(coefficients)), !tail(coefficients), sum, c, (G_FMULADD at, sum, (Real c)))>;

class BitsOf<dag value> : Expression<(G_BITCAST (As (IntLike $x)), value)>;
class FromBits<dag word> : Expression<(G_BITCAST (As $x), word)>;
class IsOdd<dag integer> : Expression<(G_ICMP_NE (G_AND integer, 1), 0)>;
class KeepingNaN<dag value> : Expression<(G_SELECT (G_FCMP_UNO $x, $x), $x, value)>;
class TimesSignOfX<dag value> : Expression<(G_FMUL value, (G_FCOPYSIGN 1, $x))>;

// A NaN gives `low`.
class Clamped<dag value, int low, int high> : Expression<(G_FMINNUM (G_FMAXNUM value, low), high)>;

// For a positive divisor of any size. Vulkan bounds a division's error only up to a quarter of the largest float.
class Ratio<dag dividend, dag divisor> : Expression<
  (Let (G_SELECT:$shrink (G_FCMP_OGT divisor, 4), (Typed divisor, (Real "0.25")), 1),
       (G_FDIV (G_FMUL dividend, $shrink), (G_FMUL divisor, $shrink)))>;

// The leading 12 bits, so that the product of two such numbers is exact.
class Head<dag value> : FromBits<(G_AND BitsOf<value>.Value, -4096)>;

class PowerOfTwo<dag n> : FromBits<(G_SHL (G_ADD n, 127), 23)>;

//===-- Exponentials: the argument is first reduced to $k ln 2 + $r, with |$r| < 0.35 --===//

// $k and $r for head + tail.
class ReduceByLn2<dag head, dag tail = (Real "-0.0")> {
  dag Steps = (Let (G_INTRINSIC_ROUNDEVEN:$k (G_FMUL (G_FADD head, tail), Log2E)),
                   (G_FADD:$r (G_FMULADD $k, (Real "-0.693115234375"), head),
                              (G_FMULADD $k, (Real "-3.194618329871446e-5"), tail)));
}

// e^$r - 1.
defvar ExpM1OfR = (G_FMULADD (G_FMUL $r, $r), Polynomial<(Let $r), [
  "0.00019767732", "0.0013933225", "0.0083335405", "0.041666485", "0.16666666", "0.5"]>.Value, $r);

// value 2^($k + shift). It scales in two steps, since one power of two cannot reach the ends of the range.
class Scaled<dag value, int shift = 0> : Expression<
  (Let (G_ADD:$scale (G_FPTOSI (As (IntLike $x)), $k), shift), (G_ASHR:$half_scale $scale, 1),
       (G_FMUL (G_FMUL value, PowerOfTwo<(Let $half_scale)>.Value), PowerOfTwo<(G_SUB $scale, $half_scale)>.Value))>;
class Exponential<int shift = 0> : Scaled<(G_FADD ExpM1OfR, 1), shift>;

//===-- Logarithms --===//

// $e and $m, where the positive finite `value` is $m 2^$e and $m is between the square roots of 1/2 and 2.
// With them $f = $m - 1, $s = $f / ($m + 1) and $z = $s^2, for ln $m = 2 atanh $s.
class Decompose<dag value> {
  dag Steps = (Let (G_FCMP_OLT:$subnormal value, (Real "1.1754943508222875e-38")),
                   (G_SUB:$offset BitsOf<(G_SELECT $subnormal, (G_FMUL value, 0x1000000), value)>.Value, 0x3f3504f3),
                   (G_SITOFP:$e (As $x), (G_SUB (G_ASHR $offset, 23), (G_SELECT $subnormal, 24, 0))),
                   (G_BITCAST:$m (As $x), (G_ADD (G_AND $offset, 0x7fffff), 0x3f3504f3)),
                   (G_FSUB:$f $m, 1), (G_FDIV:$s $f, (G_FADD $m, 1)), (G_FMUL:$z $s, $s));
}

// `result` is made of $e and $ln_m. Outside the domain it is not used.
class Logarithm<dag result> : Expression<!con(Decompose<(Let $x)>.Steps,
  (Let (G_FMUL:$half_square (G_FMUL $f, $f), Half),
       (G_FMULADD:$series $z, Polynomial<(Let $z), ["0.29872137", "0.39977553", "0.66666776"]>.Value, $half_square),
       (G_FADD:$ln_m $f, (G_FMULADD $s, $series, (G_FNEG $half_square))),
       (G_SELECT (G_FCMP_OGT $x, 0), (G_SELECT (G_FCMP_OLT $x, Infinity), result, $x),
                 (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN))))>;

// $power = |$x| ^ ($y_head + $y_tail), where $y_head has 12 bits and the exponent is neither zero nor infinite.
// An error in the logarithm grows 128-fold, so it is carried as the sum $log_head + $log_tail.
defvar PowerSteps = !con((Let (G_FABS:$base $x), (G_FADD:$whole_y $y_head, $y_tail)), Decompose<(Let $base)>.Steps,
  (Let (Let:$s_head Head<(Let $s)>.Value), (Let:$sum_head Head<(G_FADD $m, 1)>.Value),
       (G_FDIV:$s_tail (G_FSUB (G_FSUB $f, (G_FMUL $s_head, $sum_head)),
                               (G_FMUL $s_head, (G_FSUB $m, (G_FSUB $sum_head, 1)))), (G_FADD $m, 1)),
       (G_FMUL:$high $s_head, (Real "2.884765625")),
       (G_FMULADD:$low (G_FMUL $s, $z),
                       Polynomial<(Let $z), ["0.33661222", "0.41192177", "0.5770789", "0.9617967"]>.Value,
                       (G_FMULADD $s_head, (Real "0.0006244567921385169"),
                                  (G_FMUL $s_tail, (Real "2.8853900817779268")))),
       (Let:$log_head Head<(G_FADD $e, (G_FADD $high, $low))>.Value),
       (G_FADD:$log_tail (G_FADD (G_FSUB $e, $log_head), $high), $low),
       (G_FMUL:$product_head $y_head, $log_head),
       (G_FMULADD:$product_tail $y_tail, $log_head, (G_FMUL $whole_y, $log_tail)),
       (Let:$k Clamped<(G_INTRINSIC_ROUNDEVEN (G_FADD $product_head, $product_tail)), -160, 160>.Value),
       (G_FMUL:$r Clamped<(G_FADD (G_FSUB $product_head, $k), $product_tail), -1, 1>.Value, Ln2),
       (G_FCMP_OEQ:$base_is_zero $base, 0),
       (G_SELECT:$power (G_OR $base_is_zero, (G_FCMP_OEQ $base, Infinity)),
                        (G_SELECT (G_XOR $base_is_zero, (G_FCMP_OLT $whole_y, 0)), 0, Infinity),
                        Exponential<>.Value)));

//===-- Angles: the argument is first reduced to $quadrant right angles + $r, with |$r| <= pi/4 --===//

// $sine and $cosine of the whole angle.
defvar SinCosSteps = (Let
  (G_FMUL:$z $r, $r),
  (G_FMULADD:$sin_r (G_FMUL $r, $z), Polynomial<(Let $z), ["-0.00019507186", "0.0083321035", "-0.16666654"]>.Value, $r),
  (Let:$cos_r Polynomial<(Let $z), ["2.4430665e-5", "-0.0013887301", "0.041666646", "-0.5", "1"]>.Value),
  (Let:$swapped IsOdd<(Let $quadrant)>.Value),
  (G_SELECT:$half_turn (G_ICMP_NE (G_AND $quadrant, 2), 0), (Typed $x, -1), 1),
  (G_FMUL:$sine (G_SELECT $swapped, $cos_r, $sin_r), $half_turn),
  (G_FMUL:$cosine (G_SELECT $swapped, (G_FNEG $sin_r), $cos_r), $half_turn));

// `result` is made of the $sine and $cosine of the scalar |$x|.
class OfRadians<dag result> : Expression<!con(
  (Let (G_ROUTINE:$reduced (As (Pair f32, i32)), "reduce_angle", (G_FABS $x)),
       (G_EXTRACT:$r (As f32), $reduced, (Lit 0)), (G_EXTRACT:$quadrant (As i32), $reduced, (Lit 1))),
  SinCosSteps, (Let result))>;

// Likewise of pi |$x|. From 2^24 on every float is even.
class OfHalfTurns<dag result> : Expression<!con(
  (Let (G_FABS:$a $x), (G_SELECT:$turns (G_FCMP_OLT $a, 0x1000000), $a, (G_FSUB $a, $a)),
       (G_INTRINSIC_ROUNDEVEN:$k (G_FMAXNUM (G_FADD $turns, $turns), 0)),
       (G_FMUL:$r (G_FMULADD $k, (Real "-0.5"), $turns), Pi), (G_FPTOSI:$quadrant (As (IntLike $x)), $k)),
  SinCosSteps, (Let result))>;

// $arc = asin $s, where $s is |$x| if $small, and else the sine of half of acos |$x|.
defvar ArcSineSteps = (Let
  (G_FABS:$a $x), (G_FCMP_OLE:$small $a, Half),
  (G_SELECT:$z $small, (G_FMUL $a, $a), (G_FMUL (G_FSUB 1, $a), Half)), (G_SELECT:$s $small, $a, (G_FSQRT $z)),
  (G_FMULADD:$arc (G_FMUL $s, $z), Polynomial<(Let $z), [
    "0.042210512", "0.024152815", "0.04547591", "0.07495253", "0.16666754"]>.Value, $s));

#endif
