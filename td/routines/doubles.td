// Doubles in software, correctly rounded and with subnormal numbers, and the roundings to narrower floats. There are no
// branches or loops. Exponents are biased, and have 32 bits.
include "classes/formulas.td"

defvar LeadingOne = !shl(1, 52);
defvar Infinite = !shl(0x7FF, 52);
defvar Quiet = !shl(0xFFF, 51);

class AsWord<dag value> : Expression<(G_TRUNC (As i32), value)>;
class AsLong<dag value> : Expression<(G_SEXT (As i64), value)>;
class SizeOfDouble<dag value> : Expression<(G_AND (G_BITCAST (As i64), value), SignedMax)>;
// A subnormal number has the exponent of the least normal one, and no leading one.
class ExponentIn<dag size> : Expression<(G_UMAX AsWord<(G_LSHR size, 52)>.Value, 1)>;
class DigitsIn<dag size, dag exponent> : Expression<(G_SUB size, (G_SHL (G_ZEXT (As i64), (G_SUB exponent, 1)), 52))>;
class LeadingZeros<dag digits> : Expression<AsWord<(G_CTLZ (G_OR digits, 1))>.Value>;
class NearestDouble<dag digits, dag exponent> : Expression<(G_ROUTINE (As i64), "soft_round", digits, exponent)>;
class Sticky<dag lost> : Expression<(G_ZEXT (As i64), (G_ICMP_NE lost, 0))>;

// The bits of the double nearest to $digits 2^($e - 1086). Whatever was cut from $digits has set its last bit.
def routine_soft_round : Routine<"soft_round", (args i64:$x, i32:$e), (Let
  (Let:$zeros LeadingZeros<(Let $x)>.Value), (G_SHL:$top $x, (G_ZEXT (As i64), $zeros)),
  (G_OR:$digits (G_LSHR $top, 2), Sticky<(G_AND $top, 3)>.Value), (G_SUB:$field $e, $zeros),
  (G_SELECT (G_ICMP_EQ $x, 0), 0, RoundedDigits<61, 52, 1023>.Value))>;

// $x_size, and its significand $a with the leading one at bit 52, at the exponent $x_e.
defvar NormalizedX = (Let
  (Let:$x_size SizeOfDouble<(Let $x)>.Value), (Let:$x_field ExponentIn<(Let $x_size)>.Value),
  (Let:$x_digits DigitsIn<(Let $x_size), (Let $x_field)>.Value), (G_SUB:$x_lag LeadingZeros<(Let $x_digits)>.Value, 11),
  (G_SHL:$a $x_digits, (G_ZEXT (As i64), $x_lag)), (G_SUB:$x_e $x_field, $x_lag));
// Likewise $y_size, $b and $y_e.
defvar NormalizedY = (Let
  (Let:$y_size SizeOfDouble<(Let $y)>.Value), (Let:$y_field ExponentIn<(Let $y_size)>.Value),
  (Let:$y_digits DigitsIn<(Let $y_size), (Let $y_field)>.Value), (G_SUB:$y_lag LeadingZeros<(Let $y_digits)>.Value, 11),
  (G_SHL:$b $y_digits, (G_ZEXT (As i64), $y_lag)), (G_SUB:$y_e $y_field, $y_lag));

// A product or a quotient, from $is_infinite and $is_zero, which together make a NaN, and else from $rounded.
defvar SignedResult = (Let
  (G_OR:$is_nan (G_AND $is_infinite, $is_zero), (G_ICMP_UGT (G_UMAX $x_size, $y_size), Infinite)),
  (G_SELECT:$size $is_nan, Quiet, (G_SELECT $is_infinite, Infinite, (G_SELECT $is_zero, 0, $rounded))),
  FromBits<(G_OR $size, (G_AND (G_XOR BitsOf<(Let $x)>.Value, BitsOf<(Let $y)>.Value), SignBit))>.Value);

//===-- Arithmetic --===//

// Ten spare bits are enough: a difference loses more than one leading bit only where nothing was cut.
def routine_soft_add : Routine<"soft_add", (args f64:$x, f64:$y), (Let
  (Let:$x_size SizeOfDouble<(Let $x)>.Value), (Let:$y_size SizeOfDouble<(Let $y)>.Value),
  (G_ICMP_ULT:$swaps $x_size, $y_size),
  (G_SELECT:$greater $swaps, $y_size, $x_size), (G_SELECT:$lesser $swaps, $x_size, $y_size),
  (G_AND:$sign BitsOf<(G_SELECT $swaps, $y, $x)>.Value, SignBit),
  (G_ICMP_SLT:$subtracts (G_XOR BitsOf<(Let $x)>.Value, BitsOf<(Let $y)>.Value), 0),
  (Let:$e ExponentIn<(Let $greater)>.Value), (Let:$lesser_e ExponentIn<(Let $lesser)>.Value),
  (G_SHL:$a DigitsIn<(Let $greater), (Let $e)>.Value, 10), (G_SHL:$b DigitsIn<(Let $lesser), (Let $lesser_e)>.Value, 10),
  (G_ZEXT:$gap (As i64), (G_UMIN (G_SUB $e, $lesser_e), 63)), (G_LSHR:$kept $b, $gap),
  (G_OR:$term $kept, Sticky<(G_XOR (G_SHL $kept, $gap), $b)>.Value),
  (G_SELECT:$sum $subtracts, (G_SUB $a, $term), (G_ADD $a, $term)),
  (G_AND:$cancels $subtracts, (G_ICMP_EQ $greater, $lesser)),
  (G_SELECT:$finite $cancels, (Typed i64, 0), (G_OR $sign, NearestDouble<(Let $sum), (G_ADD $e, 1)>.Value)),
  (G_SELECT:$special (G_OR $cancels, (G_ICMP_UGT $greater, Infinite)), Quiet, (G_OR $sign, Infinite)),
  FromBits<(G_SELECT (G_ICMP_ULT $greater, Infinite), $finite, $special)>.Value)>;

def routine_soft_multiply : Routine<"soft_multiply", (args f64:$x, f64:$y), !con(NormalizedX, NormalizedY, (Let
  (G_SHL:$a_top $a, 11), (G_SHL:$b_top $b, 11),
  (G_OR:$product (G_UMULH $a_top, $b_top), Sticky<(G_MUL $a_top, $b_top)>.Value),
  (Let:$rounded NearestDouble<(Let $product), (G_SUB (G_ADD $x_e, $y_e), 1022)>.Value),
  (G_OR:$is_infinite (G_ICMP_EQ $x_size, Infinite), (G_ICMP_EQ $y_size, Infinite)),
  (G_OR:$is_zero (G_ICMP_EQ $x_size, 0), (G_ICMP_EQ $y_size, 0))), SignedResult)>;

// The next digit of a quotient or a root, less than two off: the leading bits of the residual times a float.
// That holds with a division that is 3 ulp off and a root that is 5 ulp off, whichever way the device rounds.
class NextDigit<dag residual, int cut, dag factor>
  : AsLong<(G_FPTOSI (As i32), (G_FMUL (G_SITOFP (As f32), AsWord<(G_ASHR residual, cut)>.Value), factor))>;
// Twice the true result rounded down, plus 1 if that is inexact. At `below`, 0 and `above` the $residual would be that
// of an exact result: `estimate` less 1, itself, and plus 1.
class Mended<dag estimate, dag below, dag above> : Expression<(G_ADD (G_SHL estimate, 1), AsLong<
  (G_ADD (G_SCMP (As i32), $residual, 0), (G_ADD (G_SCMP (As i32), $residual, below), (G_SCMP (As i32), $residual, above)))>.Value)>;

// Long division by three digits of 19 bits. Each residual is small, so its terms may wrap.
def routine_soft_divide : Routine<"soft_divide", (args f64:$x, f64:$y), !con(NormalizedX, NormalizedY, (Let
  (G_OR:$divisor $b, LeadingOne),
  (G_FDIV:$inverse Rough, (Typed f32, !shl(1, 21)), (G_SITOFP (As f32), AsWord<(G_LSHR $divisor, 22)>.Value)),
  (Let:$q1 NextDigit<(Let $a), 24, (Let $inverse)>.Value), (G_SUB:$r1 (G_SHL $a, 19), (G_MUL $q1, $divisor)),
  (Let:$q2 NextDigit<(Let $r1), 24, (Let $inverse)>.Value), (G_SUB:$r2 (G_SHL $r1, 19), (G_MUL $q2, $divisor)),
  (Let:$q3 NextDigit<(Let $r2), 24, (Let $inverse)>.Value), (G_SUB:$residual (G_SHL $r2, 19), (G_MUL $q3, $divisor)),
  (Let:$quotient Mended<(G_ADD (G_ADD (G_SHL $q1, 38), (G_SHL $q2, 19)), $q3), (G_SUB 0, $divisor), (Let $divisor)>.Value),
  (Let:$rounded NearestDouble<(Let $quotient), (G_ADD (G_SUB $x_e, $y_e), 1028)>.Value),
  (G_OR:$is_infinite (G_ICMP_EQ $x_size, Infinite), (G_ICMP_EQ $y_size, 0)),
  (G_OR:$is_zero (G_ICMP_EQ $x_size, 0), (G_ICMP_EQ $y_size, Infinite))), SignedResult)>;

// A float's root gives 27 bits, roughly. Two of Newton's steps mend those, and add 12 and 16 more.
def routine_soft_root : Routine<"soft_root", (args f64:$x), !con(NormalizedX, (Let
  (G_ADD:$twice_e $x_e, 1023), (G_SHL:$square (G_OR $a, LeadingOne), (G_ZEXT (As i64), (G_AND $twice_e, 1))),
  (G_FMUL:$first (G_FSQRT (Flags fpmath, nnan), (G_SITOFP (As f32), AsWord<(G_LSHR $square, 24)>.Value)), 4096),
  (G_FDIV:$inverse Rough, (Typed f32, !shl(1, 15)), $first),
  (G_ZEXT:$s1 (As i64), (G_FPTOSI (As i32), $first)),
  (G_ADD:$s2 (G_SHL $s1, 12), NextDigit<(G_SUB $square, (G_MUL $s1, $s1)), 6, (G_FMUL $inverse, 4)>.Value),
  (G_ADD:$s3 (G_SHL $s2, 16), NextDigit<(G_SUB (G_SHL $square, 24), (G_MUL $s2, $s2)), 12, (Let $inverse)>.Value),
  (G_SUB:$residual (G_SHL $square, 56), (G_MUL $s3, $s3)), (G_SHL:$step $s3, 1),
  (Let:$root Mended<(Let $s3), (G_SUB 1, $step), (G_ADD $step, 1)>.Value),
  (Let:$rounded NearestDouble<(Let $root), (G_ADD (G_LSHR $twice_e, 1), 8)>.Value), (Let:$bits BitsOf<(Let $x)>.Value),
  (G_OR:$is_own_root (G_ICMP_EQ $x_size, 0), (G_ICMP_EQ $bits, Infinite)),
  FromBits<(G_SELECT $is_own_root, $bits, (G_SELECT (G_ICMP_ULT $bits, Infinite), $rounded, Quiet))>.Value))>;

// 1 if $x is less than $y, 2 if they are equal, 4 if it is greater, and 8 if either is a NaN.
def routine_soft_compare : Routine<"soft_compare", (args f64:$x, f64:$y), (Let
  (Let:$x_size SizeOfDouble<(Let $x)>.Value), (Let:$y_size SizeOfDouble<(Let $y)>.Value),
  (G_SELECT:$a (G_ICMP_SLT BitsOf<(Let $x)>.Value, 0), (G_SUB 0, $x_size), $x_size),
  (G_SELECT:$b (G_ICMP_SLT BitsOf<(Let $y)>.Value, 0), (G_SUB 0, $y_size), $y_size),
  (G_SELECT (G_ICMP_UGT (G_UMAX $x_size, $y_size), Infinite), 8,
            (G_SELECT (G_ICMP_EQ $a, $b), 2, (G_SELECT (G_ICMP_SLT $a, $b), 1, 4))))>;

// Filling the fraction of a negative number before cutting it off carries into the whole part.
def routine_soft_floor : Routine<"soft_floor", (args f64:$x), (Let
  (Let:$bits BitsOf<(Let $x)>.Value), (Let:$size SizeOfDouble<(Let $x)>.Value),
  (G_SUB:$e ExponentIn<(Let $size)>.Value, 1023),
  (G_LSHR:$fraction (Typed i64, !sub(LeadingOne, 1)), (G_ZEXT (As i64), (G_UMIN $e, 52))),
  (G_AND:$whole (G_SELECT (G_ICMP_SLT $bits, 0), (G_ADD $bits, $fraction), $bits), (G_XOR $fraction, -1)),
  (G_SELECT:$small (G_ICMP_UGT $bits, SignBit), BitsOf<(Typed $x, -1)>.Value, (G_AND $bits, SignBit)),
  FromBits<(G_SELECT (G_ICMP_SLT $e, 0), $small, $whole)>.Value)>;

//===-- Conversions --===//

// Towards zero, for a magnitude below 2^64.
def routine_soft_integer : Routine<"soft_integer", (args f64:$x), (Let
  (Let:$bits BitsOf<(Let $x)>.Value), (G_SUB:$cut 1086, ExponentIn<SizeOfDouble<(Let $x)>.Value>.Value),
  (G_LSHR:$whole (G_OR (G_SHL $bits, 11), SignBit), (G_ZEXT (As i64), (G_AND $cut, 63))),
  (G_SELECT (G_ICMP_UGT $cut, 63), 0, (G_SELECT (G_ICMP_SLT $bits, 0), (G_SUB 0, $whole), $whole)))>;

def routine_soft_extend : Routine<"soft_extend", (args f32:$x), (Let
  (Let:$bits BitsOf<(Let $x)>.Value), (G_AND:$size $bits, SignedMax),
  (G_SMAX:$lag (G_SUB (G_CTLZ $size), 8), 0), (G_SHL:$normal $size, $lag),
  (G_SELECT:$rebias (G_ICMP_UGE $size, 0x7F800000), 0x700, (G_SUB 0x380, $lag)),
  (G_SELECT:$high (G_ICMP_EQ $size, 0), (Typed i32, 0), (G_ADD (G_LSHR $normal, 3), (G_SHL $rebias, 20))),
  (G_BITCAST (G_CONSTRUCT (As (VectorOf i32, 2)), (G_SHL $normal, 29), (G_OR $high, (G_XOR $bits, $size)))))>;

foreach f = Formats in
  def routine_nearest_half_ # f.Scalar : Routine<"nearest_half", (args f.Lanes:$x), NearestFloat<f, 10, 15>.Value>;
def routine_nearest_single
  : Routine<"nearest_single", (args f64:$x), NearestFloat<DoubleFormat, SingleFormat.Mantissa, SingleFormat.Bias>.Value>;
