// Saturation and rounding modes on Vulkan, which has neither decoration, and OpenCL.std's loads and stores.
include "classes/formulas.td"

class Mode<Flag flag, GenericOp round> { Flag Selector = flag; GenericOp Round = round; }
defvar Modes = [Mode<rte, G_INTRINSIC_ROUNDEVEN>, Mode<rtz, G_COPY>, Mode<rtp, G_FCEIL>, Mode<rtn, G_FFLOOR>];
class Only<Flag mode> {
  list<Condition> When = !listconcat([mode],
    !foreach(flag, !filter(other, [rte, rtz, rtp, rtn], !ne(other, mode)), Not<flag>));
}

//===-- To integers --===//

multiclass ToInteger<SpirvOp op, GenericOp saturating> {
  def NAME # _saturating : OnVulkan<(op $x), (saturating $x), [saturate, Not<rte>, Not<rtz>, Not<rtp>, Not<rtn>]>;
  foreach mode = Modes in {
    defvar when = Only<mode.Selector>.When;
    def NAME # "_" # mode.Selector : OnVulkan<(op $x), (op (mode.Round $x)), !listconcat(when, [Not<saturate>])>;
    def NAME # _saturating_ # mode.Selector : OnVulkan<(op $x), (saturating (mode.Round $x)), !listconcat(when, [saturate])>;
  }
}
defm vulkan_OpConvertFToS : ToInteger<OpConvertFToS, G_FPTOSI_SAT>;
defm vulkan_OpConvertFToU : ToInteger<OpConvertFToU, G_FPTOUI_SAT>;

// A limit of the result as a number of $x's type. Where that is narrower, it is all ones: no limit.
class Limit<dag limit> : Expression<(ZExtOrTrunc $x, (Typed ResultType, limit))>;
def vulkan_saturating_OpUConvert : OnVulkan<(OpUConvert $x),
  (ZExtOrTrunc ResultType, (G_UMIN $x, Limit<(Let -1)>.Value)), [saturate]>;
def vulkan_saturating_OpSConvert : OnVulkan<(OpSConvert $x),
  (Let (G_UMIN:$most Limit<(SignedMax)>.Value, SignedMax),
       (SExtOrTrunc ResultType, (G_SMAX (G_SMIN $x, $most), (G_XOR $most, -1)))), [saturate]>;
def vulkan_OpSatConvertUToS : OnVulkan<(OpSatConvertUToS $x),
  (ZExtOrTrunc ResultType, (G_UMIN $x, Limit<(SignedMax)>.Value))>;
def vulkan_OpSatConvertSToU : OnVulkan<(OpSatConvertSToU $x),
  (ZExtOrTrunc ResultType, (G_UMIN (G_SMAX $x, 0), Limit<(Let -1)>.Value))>;

//===-- To floats: round the magnitude down, then step up where the mode says so --===//

// `steps` binds $is_negative, $down (the bits of the magnitude, rounded down) and $is_inexact.
multiclass ToFloat<GenericOp op, dag steps, TypeConstraint from = NonBoolInt> {
  foreach mode = [rtz, rtp, rtn] in {
    defvar away = !cond(!eq(mode, rtz) : (G_AND $is_inexact, 0), !eq(mode, rtn) : (G_AND $is_inexact, $is_negative),
                        true : (G_AND $is_inexact, (G_XOR $is_negative, 1)));
    def NAME # "_" # mode : OnVulkan<(op from:$x), !con(steps,
      (Let (G_BITCAST (G_OR (G_ADD $down, (G_ZEXT (As $down), away)), (G_SELECT $is_negative, SignBit, 0))))),
      Only<mode>.When>;
  }
}
class ResultBits<dag value> : Expression<(G_BITCAST (As (IntLike ResultType)), value)>;

// Whichever way the device rounds, it is at most one step too far.
defm vulkan_G_FPTRUNC : ToFloat<G_FPTRUNC,
  (Let (G_ICMP_SLT:$is_negative BitsOf<(Let $x)>.Value, 0), (G_FABS:$a $x),
       (G_AND:$near ResultBits<(G_FPTRUNC (As ResultType), $x)>.Value, SignedMax),
       (G_FPEXT:$back (As $x), (G_BITCAST (As ResultType), $near)), (G_FCMP_ONE:$is_inexact $back, $a),
       (G_SUB:$down $near, (G_ZEXT (G_FCMP_OGT $back, $a)))), Float>;

// Without the bits that the float has no room for, the magnitude $a converts exactly, unless it overflows a half.
defvar IntegerSteps =
  (Let (G_USUBSAT:$lost (G_SUB Width, (G_CTLZ $a)), (G_ADD (MantissaOf ResultType), 1)),
       (G_SHL:$kept (G_LSHR $a, $lost), $lost), (Let:$exact ResultBits<(G_UITOFP (As ResultType), $kept)>.Value),
       (G_UMIN:$down $exact, (G_SUB ResultBits<(Typed ResultType, Infinity)>.Value, 1)),
       (G_OR:$is_inexact (G_ICMP_NE $kept, $a), (G_ICMP_NE $down, $exact)));
defvar UnsignedSteps = !con((Let (Typed:$is_negative (Like i1, $x), 0), (Let:$a $x)), IntegerSteps);
defvar SignedSteps = !con((Let (G_ICMP_SLT:$is_negative $x, 0), (G_ABS:$a $x)), IntegerSteps);
defm vulkan_G_UITOFP : ToFloat<G_UITOFP, UnsignedSteps>;
defm vulkan_G_SITOFP : ToFloat<G_SITOFP, SignedSteps>;

//===-- To the nearest float, ties to even: a device may round to either neighbour --===//

// Twice what was lost is set against the last digit that was kept, whose being odd breaks a tie.
class IntegerToNearest<GenericOp op, dag steps> : OnVulkan<(op NonBoolInt:$x), !con(steps,
  (Let (G_ADD:$excess (G_SHL (G_SUB $a, $kept), 1), (G_AND (G_LSHR $a, $lost), 1)),
       (G_UMIN:$nearest (G_ADD $exact, (G_ZEXT (As $exact), (G_ICMP_UGT $excess, (G_SHL 1, $lost)))),
                        ResultBits<(Typed ResultType, Infinity)>.Value),
       (G_BITCAST (G_OR $nearest, (G_SELECT $is_negative, SignBit, 0))))), Only<rte>.When>;
def vulkan_G_UITOFP_rte : IntegerToNearest<G_UITOFP, UnsignedSteps>;
def vulkan_G_SITOFP_rte : IntegerToNearest<G_SITOFP, SignedSteps>;

class FloatToNearest<FloatFormat from, TypeConstraint to, int mantissa, int bias>
  : OnVulkan<(G_FPTRUNC (Is to), Both<from.Lanes, Any>:$x), NearestFloat<from, mantissa, bias>.Value, Only<rte>.When>;
def vulkan_half_of_single_rte : FloatToNearest<SingleFormat, AnyF16, 10, 15>;
def vulkan_half_of_double_rte : FloatToNearest<DoubleFormat, AnyF16, 10, 15>;
def vulkan_single_of_double_rte : FloatToNearest<DoubleFormat, AnyF32, SingleFormat.Mantissa, SingleFormat.Bias>;

//===-- The same from __spirv_ calls --===//

foreach mode = Modes in {
  defvar when = Only<mode.Selector>.When;
  def vulkan_OpConvertSToF_ # mode.Selector : OnVulkan<(OpConvertSToF $x), (G_SITOFP (Flags Inherited), $x), when>;
  def vulkan_OpConvertUToF_ # mode.Selector : OnVulkan<(OpConvertUToF $x), (G_UITOFP (Flags Inherited), $x), when>;
  def vulkan_OpFConvert_ # mode.Selector : OnVulkan<(OpFConvert $x), (G_FPTRUNC (Flags Inherited), $x),
    !listconcat(when, [Holds<(G_ICMP_ULT (Typed i32, (WidthOf ResultType)), (WidthOf $x))>])>;
}

//===-- Loads and stores --===//

// The address of the $offset-th group of `stride` elements.
class Element<dag type, dag stride> : Expression<(G_GEP (As $p), $p, type, (G_MUL $offset, stride))>;
class AlignedAs<dag type> : Expression<(ToLit (AlignOf type))>;

def vulkan_CL_vloadn : OnVulkan<(CL_vloadn $offset, $p, $lanes),
  (G_LOAD Element<(ElementOf ResultType), (LanesOf ResultType)>.Value, AlignedAs<(ElementOf ResultType)>.Value)>;
def vulkan_CL_vstoren : OnVulkan<(CL_vstoren $x, $offset, $p),
  (G_STORE Element<(ElementOf $x), (LanesOf $x)>.Value, $x, AlignedAs<(ElementOf $x)>.Value)>;

// The aligned forms give three halves the room of four.
class HalvesAt<dag shape, bit aligned>
  : Element<(TypeOf f16), !if(aligned, (G_LSHR (SizeOf (Like f16, shape)), 1), (LanesOf shape))>;

class LoadingHalves<SpirvOp op, bit aligned> : OnVulkan<(op $offset, $p, Rest),
  (G_FPEXT (G_LOAD (As (Like f16, ResultType)), HalvesAt<(ResultType), aligned>.Value, (Lit 2)))>;
def vulkan_CL_vload_half : LoadingHalves<CL_vload_half, 0>;
def vulkan_CL_vload_halfn : LoadingHalves<CL_vload_halfn, 0>;
def vulkan_CL_vloada_halfn : LoadingHalves<CL_vloada_halfn, 1>;

multiclass RoundingToHalves<SpirvOp plain, SpirvOp rounding, bit aligned> {
  defvar place = HalvesAt<(Let $x), aligned>.Value;
  def NAME : OnVulkan<(plain $x, $offset, $p), (G_STORE place, (G_FPTRUNC (As (Like f16, $x)), $x), (Lit 2))>;
  foreach mode = Modes in
    def NAME # "_" # mode.Selector
      : OnVulkan<(rounding $x, $offset, $p, !cast<Enumerant>("FPRoundingMode_" # !toupper(!cast<string>(mode.Selector)))),
                 (G_STORE place, (G_FPTRUNC (Flags mode.Selector), (As (Like f16, $x)), $x), (Lit 2))>;
}
defm vulkan_CL_vstore_half : RoundingToHalves<CL_vstore_half, CL_vstore_half_r, 0>;
defm vulkan_CL_vstore_halfn : RoundingToHalves<CL_vstore_halfn, CL_vstore_halfn_r, 0>;
defm vulkan_CL_vstorea_halfn : RoundingToHalves<CL_vstorea_halfn, CL_vstorea_halfn_r, 1>;
