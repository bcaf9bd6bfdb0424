// Exponentials, logarithms, powers and the hyperbolic functions, of floats and of doubles.
include "classes/formulas.td"

// $e and $m, where the positive finite $x is $m 2^$e and $m is between the square roots of 1/2 and 2.
// With them $f = $m - 1 and $s = $f / ($m + 1), for ln $m = 2 atanh $s.
class Decompose<FloatFormat f> {
  int Digits = !add(f.Mantissa, 1);
  dag Steps = (Let (G_ICMP_ULT:$subnormal BitsOf<(Let $x)>.Value, !shl(1, f.Mantissa)),
                   (G_SUB:$offset BitsOf<(G_SELECT $subnormal, (G_FMUL $x, !shl(1, Digits)), $x)>.Value, f.RootOfHalf),
                   (G_SITOFP:$e (As $x), (G_SUB (G_ASHR $offset, f.Mantissa), (G_SELECT $subnormal, Digits, 0))),
                   (G_BITCAST:$m (As $x), (G_ADD (G_AND $offset, !sub(!shl(1, f.Mantissa), 1)), f.RootOfHalf)),
                   (G_FSUB:$f $m, 1), (G_FDIV:$s Rough, $f, (G_FADD $m, 1)));
}

// `result` is made of $e and $ln_m. Outside the domain it is not used.
class Logarithm<FloatFormat f, dag result> : Expression<!con(Decompose<f>.Steps,
  (Let (G_FMUL:$z $s, $s), (G_FMUL:$half_square (G_FMUL $f, $f), Half),
       (G_FMULADD:$series $z, Polynomial<(Let $z), f.Log>.Value, $half_square),
       (G_FADD:$ln_m $f, (G_FMULADD $s, $series, (G_FNEG $half_square))),
       (G_SELECT (G_FCMP_OGT $x, 0), (G_SELECT (G_FCMP_OLT $x, Infinity), result, $x),
                 (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN))))>;

// From 2^28 on, both are ln 2a.
class InverseHyperbolic<dag moderate> : Expression<
  (Let (G_FCMP_OGT:$large $a, 0x10000000),
       (G_FADD (CL_log1p (G_SELECT $large, (G_FSUB $a, 1), moderate)), (G_SELECT $large, Ln2, 0)))>;

class SignedIfOdd<dag power>
  : KeepingNaN<(Let (Let:$power power), (G_SELECT IsOdd<(Let $n)>.Value, (G_FCOPYSIGN $power, $x), $power))>;

foreach f = Formats in {
  defvar T = f.Scalar;
  defvar one = (args T:$x);
  defvar ln2 = SplitConstant<f.Ln2>;
  defvar log10_of_2 = SplitConstant<f.Log10Of2>;
  defvar reach = (Typed $x, f.Reach);

  //===-- Exponentials --===//

  def routine_exp_ # T : Routine<"exp", one, KeepingNaN<!con(
    (Let (Let:$a Within<(Let $x), (G_FMUL reach, Ln2)>.Value)), ReduceByLn2<f, (Let $a)>.Steps,
    (Let Exponential<f>.Value))>.Value>;

  def routine_exp2_ # T : Routine<"exp2", one, KeepingNaN<
    (Let (Let:$a Within<(Let $x), reach>.Value), (Let:$k Nearby<(Let $a)>.Value), (G_FMUL:$r (G_FSUB $a, $k), Ln2),
         Exponential<f>.Value)>.Value>;

  def routine_exp10_ # T : Routine<"exp10", one, KeepingNaN<
    (Let (Let:$a Within<(Let $x), (G_FMUL reach, log10_of_2.Head)>.Value),
         (Let:$k Nearby<(G_FMUL $a, (Real "3.321928094887362"))>.Value), (G_FNEG:$minus_k $k),
         (G_FMUL:$r (G_FMULADD $minus_k, log10_of_2.Tail, (G_FMULADD $minus_k, log10_of_2.Head, $a)),
                    (Real "2.302585092994046")),
         Exponential<f>.Value)>.Value>;

  // 2^k (e^r - 1) + (2^k - 1), halved on the way so that 2^k may be just out of range.
  def routine_expm1_ # T : Routine<"expm1", one, (G_SELECT (G_FCMP_ULT (G_FABS $x), (Real "1e-18")), $x, !con(
    (Let (Let:$a Clamped<(Let $x), -40, f.ExpLimit>.Value)), ReduceByLn2<f, (Let $a)>.Steps,
    (Let (Let:$t PowerOfTwo<f, (G_SUB (G_FPTOSI (As (IntLike $x)), $k), 1)>.Value),
         (G_FMUL (G_FMULADD $t, ExpM1OfR<f>.Value, (G_FSUB $t, Half)), 2))))>;

  // $h = e^|x| / 2, and $g = e^-|x| / 2.
  defvar halves = !con((Let (G_FMINNUM:$a (G_FABS $x), (G_FMUL reach, Ln2))), ReduceByLn2<f, (Let $a)>.Steps,
                       (Let (Let:$h Exponential<f, -1>.Value), (Let:$g Quotient<(Real "0.25"), (Let $h)>.Value)));

  def routine_cosh_ # T : Routine<"cosh", one, KeepingNaN<!con(halves, (Let (G_FADD $h, $g)))>.Value>;

  def routine_sinh_ # T : Routine<"sinh", one, KeepingNaN<(G_FCOPYSIGN !con(halves,
    (Let (G_FMUL:$z $a, $a), (G_SELECT (G_FCMP_OLT $a, 1), OddSeries<(Let $a), f.Sinh>.Value, (G_FSUB $h, $g)))), $x)>.Value>;

  def routine_tanh_ # T : Routine<"tanh", one, KeepingNaN<
    (Let (CL_expm1:$t (G_FMUL (G_FMINNUM (G_FABS $x), 20), 2)),
         (G_FCOPYSIGN Quotient<(Let $t), (G_FADD $t, 2)>.Value, $x))>.Value>;

  //===-- Logarithms --===//

  def routine_log_ # T : Routine<"log", one, Logarithm<f, (G_FMULADD $e, ln2.Head, (G_FMULADD $e, ln2.Tail, $ln_m))>.Value>;
  def routine_log2_ # T
    : Routine<"log2", one, Logarithm<f, (G_FADD $e, (G_FMULADD $ln_m, (Real "0.4426950408889634"), $ln_m))>.Value>;
  def routine_log10_ # T : Routine<"log10", one, Logarithm<f,
    (G_FMULADD $e, log10_of_2.Head, (G_FMULADD $e, log10_of_2.Tail, (G_FMUL $ln_m, (Real "0.4342944819032518"))))>.Value>;

  // What rounding took from 1 + x is given back to first order.
  def routine_log1p_ # T : Routine<"log1p", one,
    (Let (G_FADD:$u $x, 1), (CL_log:$ln $u), (Let:$lost Quotient<(G_FSUB $x, (G_FSUB $u, 1)), (Let $u)>.Value),
         (G_SELECT (G_FCMP_OEQ $u, 1), $x, (G_SELECT (G_FCMP_OLT (G_FABS $ln), 64), (G_FADD $ln, $lost), $ln)))>;

  def routine_asinh_ # T : Routine<"asinh", one,
    (Let (G_FABS:$a $x), (G_FMUL:$z $a, $a), (Let:$root SquareRoot<(G_FADD $z, 1)>.Value),
         (G_FCOPYSIGN InverseHyperbolic<(G_FADD $a, Quotient<(Let $z), (G_FADD $root, 1)>.Value)>.Value, $x))>;
  def routine_acosh_ # T : Routine<"acosh", one,
    (Let (G_SELECT:$a (G_FCMP_OGE $x, 1), $x, NaN), (G_FSUB:$t $a, 1),
         InverseHyperbolic<(G_FADD $t, SquareRoot<(G_FMULADD $t, $t, (G_FADD $t, $t))>.Value)>.Value)>;
  def routine_atanh_ # T : Routine<"atanh", one,
    (Let (G_FABS:$a $x), (G_FMUL:$half_ln (CL_log1p Quotient<(G_FADD $a, $a), (G_FSUB 1, $a)>.Value), Half),
         (G_FCOPYSIGN (G_SELECT (G_FCMP_OLT $a, 1), $half_ln, (G_SELECT (G_FCMP_OEQ $a, 1), Infinity, NaN)), $x))>;

  //===-- Powers --===//

  // An error in the logarithm grows by as much as the largest exponent, so it is carried as a head and a tail.
  // atanh s = atanh t + atanh d, where t is so short that its cube is exact, and d is what remains.
  // The exponent's sign is read from its bits, since a device may compare a subnormal as zero.
  defvar scale = SplitConstant<f.PowerScale>;
  def routine_power_ # T : Routine<"power", (args T:$x, T:$y_head, T:$y_tail), !con(Decompose<f>.Steps,
    (Let (Let:$t FromBits<(G_AND BitsOf<(Let $s)>.Value, f.ThirdMask)>.Value), (Let:$f_head Head<f, (Let $f)>.Value),
         (G_FDIV:$d Rough,
           (G_FSUB (G_FSUB (G_FSUB $f, (G_FADD $t, $t)), (G_FMUL $t, $f_head)), (G_FMUL $t, (G_FSUB $f, $f_head))),
           (G_FSUB (G_FADD $m, 1), (G_FMUL $t, $f))),
         (G_FMUL:$z $t, $t), (G_FMUL:$cube $t, $z), (G_FMUL:$thrice $t, 3),
         (G_FMULADD:$rest (G_FMUL $cube, $z), Polynomial<(Let $z), f.Power>.Value, (G_FMUL $d, (G_FMULADD $d, $d, 3))),
         (Let:$sum_head Head<f, (G_FADD (G_FADD $thrice, $cube), $rest)>.Value),
         (G_FADD:$sum_tail (G_FADD (G_FSUB $thrice, $sum_head), $cube), $rest),
         (G_FMUL:$high $sum_head, scale.Head),
         (G_FMULADD:$low $sum_head, scale.Tail, (G_FMUL $sum_tail, (Real "0.9617966939259756"))),
         (Let:$log_head Head<f, (G_FADD $e, (G_FADD $high, $low))>.Value),
         (G_FADD:$log_tail (G_FADD (G_FSUB $e, $log_head), $high), $low),
         (G_FADD:$y $y_head, $y_tail), (G_FMUL:$product_head $y_head, $log_head),
         (G_FMULADD:$product_tail $y_tail, $log_head, (G_FMUL $y, $log_tail)),
         (Let:$k Within<Nearby<(G_FADD $product_head, $product_tail)>.Value, reach>.Value),
         (G_FMUL:$r Clamped<(G_FADD (G_FSUB $product_head, $k), $product_tail), -1, 1>.Value, Ln2),
         (G_FCMP_OEQ:$is_zero $x, 0),
         (G_SELECT (G_OR $is_zero, (G_FCMP_OEQ $x, Infinity)),
                   (G_SELECT (G_XOR $is_zero, (G_ICMP_SLT BitsOf<(Let $y_head)>.Value, 0)), 0, Infinity),
                   Exponential<f>.Value)))>;

  // Beyond 1e30 every exponent is even, and makes 0, 1 or infinity.
  def routine_pow_ # T : Routine<"pow", (args T:$x, T:$y),
    (Let (G_FABS:$base $x), (Let:$bounded Within<(Let $y), (Typed $x, (Real "1e30"))>.Value),
         (Let:$y_head Head<f, (Let $bounded)>.Value),
         (Let:$power Power<(Let $base), (Let $y_head), (G_FSUB $bounded, $y_head)>.Value),
         (G_FCMP_OEQ:$is_whole (G_FFLOOR $bounded), $bounded), (G_FMUL:$half_y $bounded, Half),
         (G_AND:$is_odd $is_whole, (G_FCMP_ONE (G_FFLOOR $half_y), $half_y)),
         (G_AND:$is_complex (G_XOR $is_whole, 1), (G_AND (G_FCMP_OLT $x, 0), (G_FCMP_OLT $base, Infinity))),
         (G_SELECT (G_OR (G_FCMP_OEQ $y, 0), (G_FCMP_OEQ $x, 1)), 1,
                   (G_SELECT (G_OR $is_complex, (G_FCMP_UNO $x, $y)), NaN,
                             (G_SELECT $is_odd, (G_FCOPYSIGN $power, $x), $power))))>;

  // A NaN wherever exp(y ln x) is one.
  def routine_powr_ # T : Routine<"powr", (args T:$x, T:$y),
    (Let (G_SELECT:$ln_x (G_FCMP_OGT $x, 0), (G_FSUB $x, 1), (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN)),
         (G_FMUL:$exponent $y, $ln_x),
         (G_SELECT (G_FCMP_UNO $exponent, $exponent), NaN, (CL_pow (G_FABS $x), $y)))>;

  def routine_pown_ # T : Routine<"pown", (args T:$x, i32:$n),
    (Let (G_ABS:$count $n), (G_AND:$leading $count, (G_LSHR 0xfff00000, (G_CTLZ (G_OR $count, 1)))),
         (G_SELECT:$sign (G_ICMP_SLT $n, 0), (Typed $x, -1), 1), (G_FMUL:$y_head (G_UITOFP (As $x), $leading), $sign),
         (G_FMUL:$y_tail (G_UITOFP (As $x), (G_SUB $count, $leading)), $sign),
         (G_SELECT (G_ICMP_EQ $n, 0), 1, SignedIfOdd<Power<(G_FABS $x), (Let $y_head), (Let $y_tail)>.Value>.Value))>;

  def routine_rootn_ # T : Routine<"rootn", (args T:$x, i32:$n),
    (Let (G_SITOFP:$degree (As $x), $n), (Let:$y_head Head<f, (G_FDIV Rough, 1, $degree)>.Value),
         (G_FDIV:$y_tail Rough, (G_FSUB 1, (G_FMUL $y_head, $degree)), $degree),
         (G_SELECT (G_OR (G_ICMP_EQ $n, 0), (G_AND (G_FCMP_OLT $x, 0), (G_ICMP_EQ (G_AND $n, 1), 0))), NaN,
                   SignedIfOdd<Power<(G_FABS $x), (Let $y_head), (Let $y_tail)>.Value>.Value))>;

  def routine_cbrt_ # T : Routine<"cbrt", one, (CL_rootn $x, (Typed i32, 3))>;
}
