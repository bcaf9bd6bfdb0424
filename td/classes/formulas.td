// Pieces of the formulas for OpenCL's maths on Vulkan. Each class makes a dag for a rule whose float operand is $x.
// A `Value` is an expression. `Steps` is a Let that binds the names given in its comment, to be joined with !con.
// No formula counts on G_FMULADD being fused, on subnormal numbers, or on an exact division or square root.
#ifndef CLASSES_FORMULAS_TD
#define CLASSES_FORMULAS_TD

include "classes/builtins.td"
include "classes/formats.td"
include "classes/legalize.td"

class OnVulkan<dag from, dag to, list<Condition> when = []> : Lower<from, to, !listconcat([Vulkan], when)>;

// What (G_ROUTINE "name", operands…) computes. A module holds it once for each set of types, as a function.
def Routines : RuleSet { let Named = 1; }
class Routine<string name, dag from, dag to, list<Condition> when = []> : Rule<Routines, from, to, when> { let Key = name; }

defvar Formats = [SingleFormat, DoubleFormat];
defvar SingleOrDouble = Either<[AnyF32, AnyF64]>;

defvar NaN = (Real "nan");
defvar Infinity = (Real "inf");
defvar Half = (Real "0.5");
defvar Pi = (Real "3.141592653589793");
defvar HalfPi = (Real "1.5707963267948966");
defvar Ln2 = (Real "0.6931471805599453");
defvar Log2E = (Real "1.4426950408889634");

// For (G_FDIV Rough, a, b): the device's own division, within 2.5 ulp if the divisor has a normal reciprocal.
defvar Rough = (Flags arcp);
// With (Flags fpmath) it takes any divisor. With no flag it is correctly rounded, which is slow.
// Within little more than half an ulp, whatever the device's are. routines/arithmetic.td has them.
class Quotient<dag a, dag b> : Expression<(G_ROUTINE (As $x), "quotient", (Typed $x, a), (Typed $x, b))>;
class SquareRoot<dag value> : Expression<(G_ROUTINE (As (ElementOf $x)), "root", value)>;

// By Horner's rule; the coefficients run from the highest power down.
class Polynomial<dag at, list<string> coefficients>
  : Expression<!foldl((Real !head(coefficients)), !tail(coefficients), sum, c, (G_FMULADD at, sum, (Real c)))>;
// x + x^3 P($z), where $z is x^2.
class OddSeries<dag at, list<string> coefficients>
  : Expression<(G_FMULADD (G_FMUL at, $z), Polynomial<(Let $z), coefficients>.Value, at)>;

// The two terms of a constant that is split for exact products.
class SplitConstant<list<string> terms> { dag Head = (Real !head(terms)); dag Tail = (Real !head(!tail(terms))); }

class BitsOf<dag value> : Expression<(G_BITCAST (As (IntLike $x)), value)>;
class FromBits<dag word> : Expression<(G_BITCAST (As $x), word)>;
class InSingle<dag value> : Expression<(G_FPEXT (As (Like f32, $x)), value)>;
class IsOdd<dag integer> : Expression<(G_ICMP_NE (G_AND integer, 1), 0)>;
class KeepingNaN<dag value> : Expression<(G_SELECT (G_FCMP_UNO $x, $x), $x, value)>;
class TimesSignOfX<dag value> : Expression<(G_FMUL value, (G_FCOPYSIGN 1, $x))>;

// A NaN gives `low`, or minus `limit`.
class Clamped<dag value, int low, int high> : Expression<(G_FMINNUM (G_FMAXNUM value, low), high)>;
class Within<dag value, dag limit> : Expression<(G_FMINNUM (G_FMAXNUM value, (G_FNEG limit)), limit)>;

// An integer next to `value`, for where a tie may go either way.
class Nearby<dag value> : Expression<(G_FFLOOR (G_FADD value, Half))>;

// The leading half of the digits, so that the product of a head with another, or with a tail, is exact.
class Head<FloatFormat f, dag value> : FromBits<(G_AND BitsOf<value>.Value, f.HeadMask)>;

class PowerOfTwo<FloatFormat f, dag n> : FromBits<(G_SHL (G_ADD n, f.Bias), f.Mantissa)>;

// The bits of the magnitude nearest to $digits, ties to even, as a number of the result's format. The leading bit of
// $digits is at `top`, three or more below their width, and $field is its biased exponent, of any width.
class RoundedDigits<int top, int mantissa, int bias> : Expression<
  (Let (ZExtOrTrunc:$cut $digits, (G_ADD (G_SMIN (G_SMAX (G_SUB 1, $field), 0), !add(mantissa, 2)), !sub(top, mantissa))),
       (G_ADD:$nudge (G_SUB (G_SHL 1, (G_SUB $cut, 1)), 1), (G_AND (G_LSHR $digits, $cut), 1)),
       (ZExtOrTrunc:$below $digits, (G_SUB (G_SMIN (G_SMAX $field, 1), !add(bias, bias, 1)), 1)),
       (G_UMIN (G_ADD (G_SHL $below, mantissa), (G_LSHR (G_ADD $digits, $nudge), $cut)),
               !shl(!add(bias, bias, 1), mantissa)))>;

// $x as the nearest number of the result's format, which is narrower, ties to even.
class NearestFloat<FloatFormat from, int mantissa, int bias> : Expression<
  (Let (Let:$word BitsOf<(Let $x)>.Value), (G_AND:$size $word, SignedMax),
       (G_SUB:$field (ZExtOrTrunc (Like i32, $x), (G_LSHR $size, from.Mantissa)), !sub(from.Bias, bias)),
       (G_OR:$digits (G_AND $word, !sub(!shl(1, from.Mantissa), 1)), !shl(1, from.Mantissa)),
       (G_TRUNC:$nearest (As (IntLike ResultType)), RoundedDigits<from.Mantissa, mantissa, bias>.Value),
       (G_SELECT (G_ICMP_UGT $size, !shl(!add(from.Bias, from.Bias, 1), from.Mantissa)), NaN,
                 (G_BITCAST (G_OR $nearest, (G_SELECT (G_ICMP_SLT $word, 0), SignBit, 0)))))>;

// $x $y + $z of halves, rounded once. A float holds their product.
defvar HalfFma = (G_FPTRUNC !con(
  (Let (G_FMUL:$p InSingle<(Let $x)>.Value, InSingle<(Let $y)>.Value), (Let:$q InSingle<(Let $z)>.Value)), SumRoundedToOdd));

//===-- Exponentials: the argument is first reduced to $k ln 2 + $r, with |$r| < 0.35 --===//

// $k and $r for head + tail.
class ReduceByLn2<FloatFormat f, dag head, dag tail = (Real "-0.0")> {
  dag Steps = (Let (Let:$k Nearby<(G_FMUL (G_FADD head, tail), Log2E)>.Value), (G_FNEG:$minus_k $k),
                   (G_FADD:$r (G_FMULADD $minus_k, SplitConstant<f.Ln2>.Head, head),
                              (G_FMULADD $minus_k, SplitConstant<f.Ln2>.Tail, tail)));
}

class ExpM1OfR<FloatFormat f> : Expression<(G_FMULADD (G_FMUL $r, $r), Polynomial<(Let $r), f.Exp>.Value, $r)>;

// value 2^($k + shift). It scales in two steps, since one power of two cannot reach the ends of the range.
class Scaled<FloatFormat f, dag value, int shift = 0> : Expression<
  (Let (G_ADD:$scale (G_FPTOSI (As (IntLike $x)), $k), shift), (G_ASHR:$half_scale $scale, 1),
       (G_FMUL (G_FMUL value, PowerOfTwo<f, (Let $half_scale)>.Value),
               PowerOfTwo<f, (G_SUB $scale, $half_scale)>.Value))>;
class Exponential<FloatFormat f, int shift = 0> : Scaled<f, (G_FADD ExpM1OfR<f>.Value, 1), shift>;

// |$x| ^ (head + tail), for an exponent that is neither zero nor infinite.
class Power<dag base, dag head, dag tail> : Expression<(G_ROUTINE (As $x), "power", base, head, tail)>;

#endif
