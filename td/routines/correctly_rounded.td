// Division and square root, correctly rounded. The device's result is only an estimate of the digits, whose residual is
// then found exactly in integers: it is small, so the products may wrap. That mends an estimate up to 30 ulp off.
// The device sees only normal numbers, so it may flush subnormal ones and ignore infinities and NaNs.
include "classes/formulas.td"

// The bits of a magnitude, as if the exponent's field were signed and had no least value.
class WithoutSubnormals<FloatFormat f, dag size> : Expression<
  (G_SELECT (G_ICMP_ULT size, !shl(1, f.Mantissa)),
            (G_SUB BitsOf<(G_SITOFP (As $x), size)>.Value, !shl(!sub(!add(f.Bias, f.Mantissa), 1), f.Mantissa)), size)>;
class SignificandOf<FloatFormat f, dag word>
  : Expression<(G_OR (G_AND word, !sub(!shl(1, f.Mantissa), 1)), !shl(1, f.Mantissa))>;

foreach f = Formats in {
  defvar M = f.Mantissa;
  defvar infinity = !shl(!add(f.Bias, f.Bias, 1), M);
  defvar nan = !or(infinity, !shl(1, !sub(M, 1)));

  // $a / $b is in [1, 2), and $field is the quotient's biased exponent.
  defvar unpack = (Let
    (G_AND:$x_size BitsOf<(Let $x)>.Value, SignedMax), (Let:$x_word WithoutSubnormals<f, (Let $x_size)>.Value),
    (G_AND:$y_size BitsOf<(Let $y)>.Value, SignedMax), (Let:$y_word WithoutSubnormals<f, (Let $y_size)>.Value),
    (Let:$x_digits SignificandOf<f, (Let $x_word)>.Value), (Let:$b SignificandOf<f, (Let $y_word)>.Value),
    (G_ZEXT:$doubles (As $b), (G_ICMP_ULT $x_digits, $b)), (G_SHL:$a $x_digits, $doubles),
    (G_ADD:$field (G_SUB (G_ASHR $x_word, M), (G_ASHR $y_word, M)), (G_SUB f.Bias, $doubles)));
  // $digits has two bits more than a significand. The last is set if the quotient goes on.
  defvar divide = (Let
    (G_FDIV:$inverse Rough, 1, (G_SITOFP (As $x), $b)),
    (G_FPTOSI:$estimate (As $b), (G_FMUL (G_FMUL (G_SITOFP (As $x), $a), $inverse), !shl(2, M))),
    (G_SUB:$residual (G_SHL $a, !add(M, 1)), (G_MUL $estimate, $b)),
    (G_FPTOSI:$step (As $b), Nearby<(G_FMUL (G_SITOFP (As $x), $residual), $inverse)>.Value),
    (G_ADD:$digits (G_SHL (G_ADD $estimate, $step), 1), (G_SMAX (G_SMIN (G_SUB $residual, (G_MUL $step, $b)), 1), -1)));
  def routine_rounded_fdiv_ # f.Scalar : Routine<"rounded_fdiv", (args f.Lanes:$x, $y), !con(unpack, divide,
    (Let (G_OR:$is_infinite (G_ICMP_EQ $x_size, infinity), (G_ICMP_EQ $y_size, 0)),
         (G_OR:$is_zero (G_ICMP_EQ $x_size, 0), (G_ICMP_EQ $y_size, infinity)),
         (G_OR:$is_nan (G_AND $is_infinite, $is_zero), (G_ICMP_UGT (G_UMAX $x_size, $y_size), infinity)),
         (Let:$rounded RoundedDigits<!add(M, 2), M, f.Bias>.Value),
         (G_SELECT:$size $is_nan, nan, (G_SELECT $is_infinite, infinity, (G_SELECT $is_zero, 0, $rounded))),
         FromBits<(G_OR $size, (G_AND (G_XOR BitsOf<(Let $x)>.Value, BitsOf<(Let $y)>.Value), SignBit))>.Value)),
    [Holds<(SameType $x, $y)>]>;

  // The significand is the integer nearest to the root of $square. That is $below or the next, and never a tie.
  // $twice_field is odd where the exponent is.
  def routine_rounded_sqrt_ # f.Scalar : Routine<"rounded_sqrt", (args f.Lanes:$x),
    (Let (Let:$bits BitsOf<(Let $x)>.Value), (Let:$word WithoutSubnormals<f, (Let $bits)>.Value),
         (G_ADD:$twice_field (G_ASHR $word, M), f.Bias),
         (G_SHL:$a SignificandOf<f, (Let $word)>.Value, (G_AND $twice_field, 1)), (G_SHL:$square $a, M),
         (GL_Sqrt:$root (As $x), (G_FMUL (G_SITOFP (As $x), $a), !shl(1, M))), (G_FPTOSI:$estimate (As $a), $root),
         (G_SITOFP:$residual (As $x), (G_SUB $square, (G_MUL $estimate, $estimate))),
         (G_ADD:$below $estimate, (G_FPTOSI (As $a), (G_FFLOOR (G_FDIV Rough, $residual, (G_FADD $root, $root))))),
         (G_ZEXT:$up (As $a), (G_ICMP_SGT (G_SUB $square, (G_MUL $below, $below)), $below)),
         (G_ADD:$rounded (G_SHL (G_SUB (G_LSHR $twice_field, 1), 1), M), (G_ADD $below, $up)),
         (G_OR:$is_own_root (G_ICMP_EQ (G_SHL $bits, 1), 0), (G_ICMP_EQ $bits, infinity)),
         FromBits<(G_SELECT $is_own_root, $bits, (G_SELECT (G_ICMP_ULT $bits, infinity), $rounded, nan))>.Value)>;
}
