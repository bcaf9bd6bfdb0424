// Float arithmetic that Vulkan's instructions do less exactly than the generic opcodes ask.
include "classes/formulas.td"

//===-- Division and square root --===//

defvar Strict = [Not<arcp>, Not<afn>];
defvar RoundedQuotient = [Not<arcp>, Not<afn>, Not<fpmath>];
defvar RoundedRoot = [Not<afn>, Not<fpmath>];

// A power of two and its reciprocal, if both are normal, have bits that add up to those of 1 twice.
class DivideByPowerOfTwo<TypeConstraint types, int mantissa, int bias> : OnVulkan<(G_FDIV types:$x, Constant:$y),
  (G_FMUL (Flags Inherited), $x, FromBits<(G_SUB !shl(!mul(2, bias), mantissa), BitsOf<(Let $y)>.Value)>.Value),
  !listconcat(RoundedQuotient, [
    Holds<(G_ICMP_EQ (G_AND BitsOf<(Let $y)>.Value, !sub(!shl(1, mantissa), 1)), 0)>,
    Holds<(G_ICMP_ULT (G_SUB (G_LSHR (G_AND BitsOf<(Let $y)>.Value, SignedMax), mantissa), 1), !sub(!mul(2, bias), 1))>])> {
  let Priority = 3;
}
def vulkan_fdiv_by_power_f16 : DivideByPowerOfTwo<AnyF16, 10, 15>;
foreach f = Formats in
  def vulkan_fdiv_by_power_ # f.Scalar : DivideByPowerOfTwo<f.Lanes, f.Mantissa, f.Bias>;

let Priority = 2 in {
  def vulkan_rounded_fdiv : OnVulkan<(G_FDIV SingleOrDouble:$x, $y), (G_ROUTINE "rounded_fdiv", $x, $y), RoundedQuotient>;
  def vulkan_rounded_sqrt : OnVulkan<(G_FSQRT SingleOrDouble:$x), (G_ROUTINE "rounded_sqrt", $x), RoundedRoot>;

  // A float has two digits more than twice a half's, so rounding twice does no harm.
  def vulkan_rounded_fdiv_f16 : OnVulkan<(G_FDIV AnyF16:$x, $y),
    (G_FPTRUNC (Flags rte), (G_FDIV InSingle<(Let $x)>.Value, InSingle<(Let $y)>.Value)), RoundedQuotient>;
  def vulkan_rounded_sqrt_f16
    : OnVulkan<(G_FSQRT AnyF16:$x), (G_FPTRUNC (Flags rte), (G_FSQRT InSingle<(Let $x)>.Value)), RoundedRoot>;
}

// Beyond the largest divisor a device may give 0. `arcp` and `afn` allow that, and `fpmath` does not.
foreach f = Formats in {
  defvar T = f.Lanes;
  defvar is_small = Holds<(G_ICMP_ULE BitsOf<(G_FABS $y)>.Value, BitsOf<(Typed $x, (Real f.LargestDivisor))>.Value)>;
  def vulkan_fdiv_ # f.Scalar
    : OnVulkan<(G_FDIV T:$x, $y), (G_ROUTINE "fdiv", $x, $y), !listconcat(Strict, [Not<is_small>])>;
}
def vulkan_fdiv_f16 : OnVulkan<(G_FDIV AnyF16:$x, $y),
  (G_FPTRUNC (G_FDIV Rough, InSingle<(Let $x)>.Value, InSingle<(Let $y)>.Value)), Strict>;

// Sqrt is undefined below zero. With `nnan`, that result is poison anyway.
def vulkan_guarded_sqrt : OnVulkan<(G_FSQRT Either<[AnyF16, SingleOrDouble]>:$x),
  (G_SELECT (G_FCMP_OLT $x, 0), NaN, (GL_Sqrt (Flags Inherited), $x)), [Not<nnan>]>;
let Priority = 1 in
def vulkan_sqrt_f16
  : OnVulkan<(G_FSQRT AnyF16:$x), (G_FPTRUNC (G_FSQRT (Flags Inherited), InSingle<(Let $x)>.Value)), [Not<afn>]>;

//===-- fma: GLSL.std.450's need not be fused --===//

defvar Unfused = [Not<afn>, Not<Allowed<"SPV_KHR_fma">>];
def vulkan_fma : OnVulkan<(G_FMA Both<SingleOrDouble, Scalar>:$x, $y, $z), (G_ROUTINE "fma", $x, $y, $z), Unfused>;
def vulkan_fma_lanes : OnVulkan<(G_FMA Both<SingleOrDouble, Vector>:$x, $y, $z), (Scalarize), Unfused>;
def vulkan_fma_f16 : OnVulkan<(G_FMA AnyF16:$x, $y, $z), HalfFma, Unfused>;

//===-- Doubles --===//

// lavapipe gets Trunc and RoundEven of doubles wrong, and Floor right.
def vulkan_trunc_of_double : OnVulkan<(G_INTRINSIC_TRUNC AnyF64:$x), (G_FCOPYSIGN (G_FFLOOR (G_FABS $x)), $x)>;
foreach op = [G_INTRINSIC_ROUNDEVEN, G_FRINT, G_FNEARBYINT] in
  def vulkan_double_ # op : OnVulkan<(op AnyF64:$x),
    (Let (G_FABS:$a $x), (G_FFLOOR:$whole $a), (G_FSUB:$rest $a, $whole), (G_FMUL:$pairs $whole, Half),
         (G_AND:$is_odd_tie (G_FCMP_OEQ $rest, Half), (G_FCMP_ONE (G_FFLOOR $pairs), $pairs)),
         (G_FCOPYSIGN (G_SELECT (G_OR (G_FCMP_OGT $rest, Half), $is_odd_tie), (G_FADD $whole, 1), $whole), $x))>;
