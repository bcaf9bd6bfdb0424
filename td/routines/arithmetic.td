// Division, roots, remainders, lengths and fma, of floats and of doubles, with the precision that Vulkan's lack.
include "classes/formulas.td"

// From here up, no term of a residual that matters is subnormal.
defvar Sizeable = (Real "1e-30");
defvar Matching = Holds<(SameType $x, $y)>;

class LaneOfThree<dag vector, int lane> : Expression<(G_EXTRACT (As (IntLike $x)), vector, (Lit lane))>;
class WordIf<dag condition> : Expression<(G_ZEXT (As (IntLike $x)), condition)>;

// $unit, a power of two near `most`, and its $inverse. Both are normal.
class UnitNear<FloatFormat f, dag most> {
  int Least = !shl(1, f.Mantissa);
  int Twice = !shl(!mul(2, f.Bias), f.Mantissa);
  dag Steps = (Let (Let:$most most),
                   (G_UMIN:$field (G_UMAX (G_AND (G_BITCAST (As (IntLike $most)), $most), !add(Twice, Least)), Least),
                                  !sub(Twice, Least)),
                   (G_BITCAST:$unit (As $most), $field), (G_BITCAST:$inverse (As $most), (G_SUB Twice, $field)));
}

foreach f = Formats in {
  defvar T = f.Scalar;
  defvar Lanes = f.Lanes;

  //===-- Division and square root --===//

  // $a / $b is $x / $y, and $b has a normal reciprocal.
  defvar shrunk = (Let (G_SELECT:$shrink (G_FCMP_OGT (G_FABS $y), (Real f.LargestDivisor)), (Typed $x, (Real "0.25")), 1),
                       (G_FMUL:$a $x, $shrink), (G_FMUL:$b $y, $shrink));

  def routine_fdiv_ # T : Routine<"fdiv", (args Lanes:$x, $y), !con(shrunk, (Let (G_FDIV Rough, $a, $b))), [Matching]>;

  // The head of the device's quotient leaves an exact residual, in whose quotient the device's error no longer counts.
  def routine_quotient_ # T : Routine<"quotient", (args Lanes:$x, $y), !con(shrunk,
    (Let (G_FCMP_OLT:$is_tiny (G_FABS $a), (Real "1e-20")), (G_SELECT:$lifted $is_tiny, (G_FMUL $a, 0x100000000), $a),
         (G_FDIV:$q Rough, $lifted, $b), (Let:$q_head Head<f, (Let $q)>.Value), (Let:$b_head Head<f, (Let $b)>.Value),
         (G_FSUB:$residual (G_FSUB $lifted, (G_FMUL $q_head, $b_head)), (G_FMUL $q_head, (G_FSUB $b, $b_head))),
         (G_FADD:$better $q_head, (G_FDIV Rough, $residual, $b)),
         (G_FMINNUM:$least (G_FMINNUM (G_FABS $lifted), (G_FABS $b)), (G_FABS $q)),
         (G_SELECT:$best (G_AND (G_FCMP_OGT $least, Sizeable), (G_FCMP_OLT (G_FABS $better), Infinity)), $better, $q),
         (G_SELECT $is_tiny, (G_FMUL $best, (Real "2.3283064365386963e-10")), $best))), [Matching]>;

  // Likewise.
  def routine_root_ # T : Routine<"root", (args T:$x),
    (Let (G_FSQRT:$s (Flags fpmath), $x), (Let:$head Head<f, (Let $s)>.Value),
         (G_SELECT (G_AND (G_FCMP_OGT $x, Sizeable), (G_FCMP_OLT $x, Infinity)),
                   (G_FADD $head, (G_FDIV Rough, (G_FSUB $x, (G_FMUL $head, $head)), (G_FADD $s, $head))), $s))>;

  //===-- Lengths: scaled, so that the squares stay in range --===//

  def routine_hypot_ # T : Routine<"hypot", (args T:$x, T:$y), !con(UnitNear<f, (G_FMAXNUM (G_FABS $x), (G_FABS $y))>.Steps,
    (Let (G_FMUL:$a $x, $inverse), (G_FMUL:$b $y, $inverse),
         (G_SELECT (G_FCMP_OEQ $most, Infinity), Infinity,
                   (G_FMUL SquareRoot<(G_FMULADD $a, $a, (G_FMUL $b, $b))>.Value, $unit))))>;

  defvar scaled = !con(UnitNear<f, (G_VECREDUCE_FMAXNUM (As T), (G_FABS $x))>.Steps,
                       (Let (G_FMUL:$scaled $x, (Splat $inverse, $x))));
  def routine_length_ # T : Routine<"length", (args Both<Lanes, Vector>:$x), !con(scaled,
    (Let (G_FMUL SquareRoot<(OpDot (As T), $scaled, $scaled)>.Value, $unit)))>;

  // $direction, and its length as a $divisor, which is near 1 or at least normal.
  defvar measured = !con(scaled,
    (Let (G_SELECT:$direction (G_FCMP_OEQ $most, Infinity),
                              (G_SELECT (G_FCMP_OEQ (G_FABS $x), Infinity), (G_FCOPYSIGN 1, $x), (G_FMUL $x, 0)), $scaled),
         (Let:$length SquareRoot<(OpDot (As T), $direction, $direction)>.Value),
         (G_SELECT:$size (G_FCMP_OEQ $length, 0), 1, $length), (Let:$divisor (Splat $size, $x))));
  // OpenCL allows 2 ulp and one for each lane. From four lanes on, that leaves room for the device's own division.
  def routine_normalize_ # T : Routine<"normalize", (args Both<Lanes, Vector>:$x),
    !con(measured, (Let (G_FDIV Rough, $direction, $divisor)))>;
  // As "quotient" does, but all lanes share one reciprocal, and times 2^64 each is in range. A zero keeps its sign.
  let Priority = 1 in
  def routine_normalize_short_ # T : Routine<"normalize", (args Both<Lanes, Either<[Vector2, Vector3]>>:$x), !con(measured,
    (Let (Let:$reciprocal (Splat (G_FDIV Rough, (Typed $size, 1), $size), $x)),
         (G_FMUL:$lifted $direction, (Real "18446744073709551616")),
         (Let:$q_head Head<f, (G_FMUL $lifted, $reciprocal)>.Value), (Let:$d_head Head<f, (Let $divisor)>.Value),
         (G_FADD:$excess (G_FSUB (G_FMUL $q_head, $d_head), $lifted), (G_FMUL $q_head, (G_FSUB $divisor, $d_head))),
         (G_FMUL (G_FSUB $q_head, (G_FMUL $excess, $reciprocal)), (Real "5.421010862427522e-20"))))>;

  //===-- Remainders --===//

  def routine_fmod_ # T : Routine<"fmod", (args T:$x, T:$y), (G_ROUTINE "exact_remainder", $x, $y)>;

  // The remainder and the quotient modulo 128, from two exact remainders.
  def routine_remquo_ # T : Routine<"remquo", (args Lanes:$x, $y),
    (Let (G_FABS:$divisor $y), (G_FREM:$reduced (G_FABS $x), (G_FMUL $divisor, 128)), (G_FREM:$rest $reduced, $divisor),
         (G_FPTOSI:$whole (As (Like i32, $x)),
                          Clamped<Nearby<(G_FDIV (Flags fpmath), (G_FSUB $reduced, $rest), $divisor)>.Value, 0, 128>.Value),
         (G_FSUB:$missing $divisor, $rest),
         (G_OR:$rounds_up (G_FCMP_OGT $rest, $missing), (G_AND (G_FCMP_OEQ $rest, $missing), IsOdd<(Let $whole)>.Value)),
         (G_CONSTRUCT (As (Pair $x, $whole)), TimesSignOfX<(G_SELECT $rounds_up, (G_FNEG $missing), $rest)>.Value,
                      (G_AND (G_ADD $whole, (G_ZEXT (As $whole), $rounds_up)), 127))), [Matching]>;

  //===-- fma, on pairs of integers as wide as the float, so that it asks nothing more of the device --===//

  defvar W = f.Bits;
  defvar M = f.Mantissa;
  defvar infinity = !shl(!add(f.Bias, f.Bias, 1), M);
  // Each operand, in a lane of its own, is $tops 2^($exponents + 1 - bias - M), with the leading bit at W - 2.
  defvar unpack = (Let
    (G_BITCAST:$words (As (VectorOf (IntLike $x), 3)), (G_CONSTRUCT (As (VectorOf $x, 3)), $x, $y, $z)),
    (G_AND:$sizes $words, SignedMax), (G_UMAX:$fields (G_LSHR $sizes, M), 1),
    (G_SUB:$significands $sizes, (G_SHL (G_SUB $fields, 1), M)), (G_CTLZ:$zeros (G_OR $significands, 1)),
    (G_LSHR:$tops (G_SHL $significands, $zeros), 1), (G_SUB:$exponents $fields, $zeros),
    (Let:$a LaneOfThree<(Let $tops), 0>.Value), (Let:$b LaneOfThree<(Let $tops), 1>.Value),
    (G_LSHR:$c LaneOfThree<(Let $tops), 2>.Value, 1));
  // The term with the lesser exponent is shifted to the other's, $e. Its last bit is set if any was lost.
  defvar align = (Let
    (G_UMULH:$product_high $a, $b), (G_MUL:$product_low $a, $b),
    (G_ADD:$product_e (G_ADD LaneOfThree<(Let $exponents), 0>.Value, LaneOfThree<(Let $exponents), 1>.Value),
                      !sub(W, !add(f.Bias, M))),
    (G_SELECT:$addend_e (G_ICMP_EQ $c, 0), $product_e, LaneOfThree<(Let $exponents), 2>.Value),
    (G_ICMP_SGE:$leads $product_e, $addend_e), (G_SMAX:$e $product_e, $addend_e),
    (G_UMIN:$gap (G_ABS (G_SUB $product_e, $addend_e)), !sub(!mul(2, W), 1)), (G_ICMP_UGE:$far $gap, W),
    (G_SELECT:$lesser_high $leads, $c, $product_high), (G_SELECT:$lesser_low $leads, 0, $product_low),
    (G_SELECT:$upper $far, 0, $lesser_high), (G_SELECT:$lower $far, $lesser_high, $lesser_low),
    (G_OR:$lost (G_SELECT $far, $lesser_low, 0), (G_FSHR $lower, 0, $gap)),
    (G_OR:$term (G_FSHR $upper, $lower, $gap), WordIf<(G_ICMP_NE $lost, 0)>.Value));
  // The magnitude of the sum, in $high and $low, and its $sign.
  defvar add = (Let
    (G_XOR:$product_sign LaneOfThree<(Let $words), 0>.Value, LaneOfThree<(Let $words), 1>.Value),
    (G_ICMP_SLT:$subtracts (G_XOR $product_sign, BitsOf<(Let $z)>.Value), 0),
    (G_SELECT:$greater_high $leads, $product_high, $c), (G_SELECT:$greater_low $leads, $product_low, 0),
    (G_ADD:$sum_low $greater_low, (G_SELECT $subtracts, (G_SUB 0, $term), $term)),
    (G_ADD:$carried (G_LSHR $upper, (G_AND $gap, !sub(W, 1))),
                    WordIf<(G_ICMP_ULT (G_SELECT $subtracts, $greater_low, $sum_low), $term)>.Value),
    (G_ADD:$sum_high $greater_high, (G_SELECT $subtracts, (G_SUB 0, $carried), $carried)),
    (G_ICMP_SLT:$flips $sum_high, 0), (G_SELECT:$low $flips, (G_SUB 0, $sum_low), $sum_low),
    (G_SELECT:$high $flips, (G_ADD (G_XOR $sum_high, -1), WordIf<(G_ICMP_EQ $sum_low, 0)>.Value), $sum_high),
    (G_AND:$sign (G_XOR (G_SELECT $leads, $product_sign, BitsOf<(Let $z)>.Value), $sum_high), SignBit));
  // The bits of the float nearest to $x:$low, which is not zero, at the exponent $e.
  defvar Word = !cast<TypeConstraint>("i" # W);
  def routine_fma_round_ # T : Routine<"fma_round", (args Word:$x, Word:$low, Word:$e),
    (Let (G_ICMP_EQ:$short $x, 0), (G_SELECT:$first $short, $low, $x), (G_SELECT:$second $short, 0, $low),
         (G_CTLZ:$lag (G_OR $first, 1)), (G_FSHL:$top $first, $second, $lag),
         (G_OR:$digits (G_LSHR $top, 2), WordIf<(G_ICMP_NE (G_OR (G_AND $top, 3), (G_SHL $second, $lag)), 0)>.Value),
         (G_ADD:$field (G_SUB $e, $lag), (G_SELECT $short, !sub(1, M), !sub(!add(W, 1), M))),
         RoundedDigits<!sub(W, 3), M, f.Bias>.Value)>;

  // A product that is zero, infinite or a NaN is exact.
  def routine_fma_ # T : Routine<"fma", (args T:$x, T:$y, T:$z), !con(unpack, align, add,
    (Let (G_SELECT:$rounded (G_ICMP_EQ (G_OR $high, $low), 0), (Typed Word, 0),
                            (G_OR $sign, (G_ROUTINE (As Word), "fma_round", $high, $low, $e))),
         (G_SUB:$less $sizes, 1),
         (G_SELECT (G_ICMP_ULT (G_UMAX LaneOfThree<(Let $less), 0>.Value, LaneOfThree<(Let $less), 1>.Value), !sub(infinity, 1)),
                   (G_SELECT (G_ICMP_ULT LaneOfThree<(Let $sizes), 2>.Value, infinity), FromBits<(Let $rounded)>.Value, $z),
                   (G_FMULADD $x, $y, $z))))>;
}
