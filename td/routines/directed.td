// Arithmetic that rounds towards zero, up or down, by an FPRoundingMode. Each routine rounds to nearest, finds on which
// side of that the exact result lies, and steps to the neighbour if the mode asks for it. The residuals are taken of
// operands that are scaled to near 1, so that they neither underflow nor overflow.
include "classes/nvptx.td"

// $error has the sign of the exact result less $near, and is a NaN where an operand is infinite.
defvar Stepped = (Let
  (G_SELECT:$is_up (G_ICMP_EQ $mode, FPRoundingMode_RTZ), (G_FCMP_OLT $near, 0), (G_ICMP_EQ $mode, FPRoundingMode_RTP)),
  (G_SELECT:$is_down (G_ICMP_EQ $mode, FPRoundingMode_RTZ), (G_FCMP_OGT $near, 0), (G_ICMP_EQ $mode, FPRoundingMode_RTN)),
  (G_SELECT (G_OR (G_AND $is_up, (G_FCMP_OGT $error, 0)), (G_AND $is_down, (G_FCMP_OLT $error, 0))),
            (CL_nextafter $near, (G_FCOPYSIGN Infinity, $error)), $near));

class Fraction<dag value> : Expression<(G_EXTRACT (As $x), (G_FFREXP (As (Pair $x, i32)), value), (Lit 0))>;
class Exponent<dag value> : Expression<(G_EXTRACT (As i32), (G_FFREXP (As (Pair $x, i32)), value), (Lit 1))>;
defvar ScaledX = (Let (Let:$a Fraction<(Let $x)>.Value), (Let:$x_scale Exponent<(Let $x)>.Value));
defvar ScaledXY = !con(ScaledX, (Let (Let:$b Fraction<(Let $y)>.Value), (Let:$y_scale Exponent<(Let $y)>.Value)));

// Rounding down, terms that cancel give -0. So their signs are turned, and that of the sum is turned back.
class TurnedIfDown<dag value> : Expression<(G_SELECT (G_ICMP_EQ $mode, FPRoundingMode_RTN), (G_FNEG value), value)>;

// What is lost of p + q in `sum` (Knuth's two-sum).
class Lost<dag p, dag q, dag sum> : Expression<(G_FADD (G_FSUB p, (G_FSUB sum, (G_FSUB sum, p))), (G_FSUB q, (G_FSUB sum, p)))>;

def routine_directed_add : Routine<"directed_add", (args CFloat:$x, CFloat:$y, i32:$mode), !con(
  (Let (G_FADD:$sum TurnedIfDown<(Let $x)>.Value, TurnedIfDown<(Let $y)>.Value), (Let:$near TurnedIfDown<(Let $sum)>.Value),
       (G_SELECT:$error (G_FCMP_OGT (G_FABS $x), (G_FABS $y)), (G_FSUB $y, (G_FSUB $near, $x)), (G_FSUB $x, (G_FSUB $near, $y)))),
  Stepped)>;

def routine_directed_mul : Routine<"directed_mul", (args CFloat:$x, CFloat:$y, i32:$mode), !con(ScaledXY,
  (Let (G_FMUL:$near $x, $y), (G_FMA:$error $a, $b, (G_FLDEXP (G_FNEG $near), (G_SUB (G_SUB 0, $x_scale), $y_scale)))),
  Stepped)>;

def routine_directed_div : Routine<"directed_div", (args CFloat:$x, CFloat:$y, i32:$mode), !con(ScaledXY,
  (Let (G_FDIV:$near $x, $y), (G_FMUL:$error (G_FMA (G_FLDEXP (G_FNEG $near), (G_SUB $y_scale, $x_scale)), $b, $a), $b)),
  Stepped)>;

def routine_directed_sqrt : Routine<"directed_sqrt", (args CFloat:$x, i32:$mode), !con(ScaledX,
  (Let (G_FSQRT:$near $x), (G_FLDEXP:$root $near, (G_SUB 0, (G_ASHR $x_scale, 1))),
       (G_FMA:$error (G_FNEG $root), $root, (G_FLDEXP $a, (G_AND $x_scale, 1)))),
  Stepped)>;

// A term that is more than $reach bits below the other counts only by its sign. The error of the scaled fma is Boldo
// and Muller's ("Exact and Approximated Error of the FMA", 2011).
def routine_directed_fma : Routine<"directed_fma", (args CFloat:$x, CFloat:$y, CFloat:$z, i32:$mode), !con(ScaledXY,
  (Let (G_FMA:$fused TurnedIfDown<(Let $x)>.Value, $y, TurnedIfDown<(Let $z)>.Value), (Let:$near TurnedIfDown<(Let $fused)>.Value),
       (G_ADD:$reach (G_SHL (Typed i32, (MantissaOf $x)), 1), 10), (G_ADD:$product_scale $x_scale, $y_scale),
       (G_SELECT:$z_scale (G_FCMP_OEQ $z, 0), $product_scale, Exponent<(Let $z)>.Value),
       (G_SMAX:$scale $product_scale, (G_SUB $z_scale, $reach)),
       (G_FLDEXP:$c Fraction<(Let $z)>.Value, (G_SMAX (G_SUB $z_scale, $scale), (G_SUB 0, $reach))),
       (G_FMA:$scaled $a, $b, $c), (G_FSUB:$gap $scaled, (G_FLDEXP $near, (G_SUB 0, $scale))),
       (G_FMUL:$head $a, $b), (G_FMA:$tail $a, $b, (G_FNEG $head)), (G_FADD:$low $c, $tail), (G_FADD:$high $head, $low),
       (G_FADD:$rest (G_FADD (G_FSUB $high, $scaled), Lost<(Let $head), (Let $low), (Let $high)>.Value),
                     Lost<(Let $c), (Let $tail), (Let $low)>.Value),
       (G_SELECT:$error (G_FCMP_OEQ $head, 0), 0, (G_SELECT (G_FCMP_OEQ $gap, 0), $rest, $gap))),
  Stepped)>;
