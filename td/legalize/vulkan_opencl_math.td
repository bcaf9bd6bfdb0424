// OpenCL.std's arithmetic on Vulkan: all that is exact or a short formula, for every width.
include "classes/formulas.td"

class Standard<string name> { SpirvOp Op = !cast<SpirvOp>("CL_" # name); }
class AsGeneric<GenericOp op> : OnVulkan<(Standard<!substr(NAME, 10)>.Op Rest:$operands), (op (Flags Inherited), $operands)>;

//===-- Integers --===//

def vulkan_CL_s_abs : AsGeneric<G_ABS>;
def vulkan_CL_u_abs : AsGeneric<G_COPY>;
def vulkan_CL_clz : AsGeneric<G_CTLZ>;
def vulkan_CL_ctz : AsGeneric<G_CTTZ>;
def vulkan_CL_popcount : AsGeneric<G_CTPOP>;
def vulkan_CL_rotate : OnVulkan<(CL_rotate $x, $by), (G_FSHL $x, $x, $by)>;

multiclass IntegersOfSign<string sign, GenericOp min, GenericOp max, GenericOp high, GenericOp shift, GenericOp extend> {
  def _min : OnVulkan<(Standard<sign # "_min">.Op $x, $y), (min $x, $y)>;
  def _max : OnVulkan<(Standard<sign # "_max">.Op $x, $y), (max $x, $y)>;
  def _clamp : OnVulkan<(Standard<sign # "_clamp">.Op $x, $low, $high), (min (max $x, $low), $high)>;
  def _abs_diff : OnVulkan<(Standard<sign # "_abs_diff">.Op $x, $y), (G_SUB (max $x, $y), (min $x, $y))>;
  def _hadd : OnVulkan<(Standard<sign # "_hadd">.Op $x, $y), (G_ADD (G_AND $x, $y), (shift (G_XOR $x, $y), 1))>;
  def _rhadd : OnVulkan<(Standard<sign # "_rhadd">.Op $x, $y), (G_SUB (G_OR $x, $y), (shift (G_XOR $x, $y), 1))>;
  def _mul_hi : OnVulkan<(Standard<sign # "_mul_hi">.Op $x, $y), (high $x, $y)>;
  def _mad_hi : OnVulkan<(Standard<sign # "_mad_hi">.Op $x, $y, $z), (G_ADD (high $x, $y), $z)>;
  def _mul24 : OnVulkan<(Standard<sign # "_mul24">.Op $x, $y), (G_MUL $x, $y)>;
  def _mad24 : OnVulkan<(Standard<sign # "_mad24">.Op $x, $y, $z), (G_ADD (G_MUL $x, $y), $z)>;
  def _upsample : OnVulkan<(Standard<sign # "_upsample">.Op $high, $low),
                           (G_OR (G_SHL (extend $high), (WidthOf $low)), (G_ZEXT $low))>;
  foreach name = ["add", "sub"] in
    def _ # name # _sat : OnVulkan<(Standard<sign # "_" # name # "_sat">.Op $x, $y),
                                   (!cast<GenericOp>("G_" # !toupper(sign # name) # "SAT") $x, $y)>;
}
defm vulkan_CL_s : IntegersOfSign<"s", G_SMIN, G_SMAX, G_SMULH, G_ASHR, G_SEXT>;
defm vulkan_CL_u : IntegersOfSign<"u", G_UMIN, G_UMAX, G_UMULH, G_LSHR, G_ZEXT>;

def vulkan_CL_u_mad_sat : OnVulkan<(CL_u_mad_sat $x, $y, $z),
  (G_SELECT (G_ICMP_EQ (G_UMULH $x, $y), 0), (G_UADDSAT (G_MUL $x, $y), $z), -1)>;
// The sum in two halves fits if the high one only repeats the sign of the low one.
def vulkan_CL_s_mad_sat : OnVulkan<(CL_s_mad_sat $x, $y, $z),
  (Let (G_ADD:$low (G_MUL $x, $y), $z),
       (G_ADD:$high (G_ADD (G_SMULH $x, $y), (G_ASHR $z, (G_SUB Width, 1))), (G_ZEXT (G_ICMP_ULT $low, $z))),
       (G_SELECT (G_ICMP_EQ $high, (G_ASHR $low, (G_SUB Width, 1))), $low,
                 (G_SELECT (G_ICMP_SLT $high, 0), SignBit, SignedMax)))>;

//===-- Floats --===//

def vulkan_CL_fabs : AsGeneric<G_FABS>;
def vulkan_CL_ceil : AsGeneric<G_FCEIL>;
def vulkan_CL_floor : AsGeneric<G_FFLOOR>;
def vulkan_CL_trunc : AsGeneric<G_INTRINSIC_TRUNC>;
def vulkan_CL_round : AsGeneric<G_INTRINSIC_ROUND>;
def vulkan_CL_rint : AsGeneric<G_INTRINSIC_ROUNDEVEN>;
def vulkan_CL_sqrt : AsGeneric<G_FSQRT>;
def vulkan_CL_copysign : AsGeneric<G_FCOPYSIGN>;
def vulkan_CL_fmin : AsGeneric<G_FMINNUM>;
def vulkan_CL_fmax : AsGeneric<G_FMAXNUM>;
def vulkan_CL_fmin_common : AsGeneric<G_FMINNUM>;
def vulkan_CL_fmax_common : AsGeneric<G_FMAXNUM>;
def vulkan_CL_fmod : AsGeneric<G_FREM>;
def vulkan_CL_ldexp : AsGeneric<G_FLDEXP>;
def vulkan_CL_fma : AsGeneric<G_FMA>;
def vulkan_CL_mad : AsGeneric<G_FMULADD>;

defvar IsInfiniteX = (G_FCMP_OEQ (G_FABS $x), Infinity);
class IsRegular<dag value> : Expression<(G_AND (G_FCMP_ONE value, 0), (G_FCMP_OLT (G_FABS value), Infinity))>;

def vulkan_CL_nan : OnVulkan<(CL_nan $code), (Typed ResultType, NaN)>;
def vulkan_CL_fdim : OnVulkan<(CL_fdim $x, $y), (G_SELECT (G_FCMP_UGT $x, $y), (G_FSUB $x, $y), 0)>;
def vulkan_CL_rsqrt : OnVulkan<(CL_rsqrt $x),
  (G_SELECT (G_FCMP_OGT $x, 0), (GL_InverseSqrt $x), (G_SELECT (G_FCMP_OEQ $x, 0), (G_FCOPYSIGN Infinity, $x), NaN))>;

class ByMagnitude<SpirvOp op, GenericOp wins, GenericOp tie> : OnVulkan<(op $x, $y),
  (Let (G_FABS:$a $x), (G_FABS:$b $y), (G_SELECT (wins $a, $b), $x, (G_SELECT (wins $b, $a), $y, (tie $x, $y))))>;
def vulkan_CL_maxmag : ByMagnitude<CL_maxmag, G_FCMP_OGT, G_FMAXNUM>;
def vulkan_CL_minmag : ByMagnitude<CL_minmag, G_FCMP_OLT, G_FMINNUM>;

// On the bits, so that it holds where subnormals are flushed.
def vulkan_CL_nextafter : OnVulkan<(CL_nextafter $x, $y),
  (Let (Let:$from BitsOf<(Let $x)>.Value), (Let:$to BitsOf<(Let $y)>.Value),
       (G_AND:$grows (G_ICMP_SGE (G_XOR $from, $to), 0), (G_ICMP_ULT $from, $to)),
       (G_SELECT:$next (G_ICMP_EQ (G_AND $from, SignedMax), 0), (G_OR (G_AND $to, SignBit), 1),
                       (G_ADD $from, (G_SELECT $grows, 1, -1))),
       (G_OR:$equal (G_ICMP_EQ $from, $to), (G_ICMP_EQ (G_AND (G_OR $from, $to), SignedMax), 0)),
       (G_SELECT (G_FCMP_UNO $x, $y), NaN, (G_SELECT $equal, $y, FromBits<(Let $next)>.Value)))>;

defvar Exponents = (Like i32, $x);
defvar FrexpSteps = (Let (G_FFREXP:$parts (As (Pair $x, Exponents)), $x),
                         (G_EXTRACT:$exponent (As Exponents), $parts, (Lit 1)));
// OpenCL C gives INT_MIN for zero and INT_MAX for a NaN.
def vulkan_CL_ilogb : OnVulkan<(CL_ilogb $x), !con(FrexpSteps,
  (Let (G_SELECT IsRegular<(Let $x)>.Value, (G_SUB $exponent, 1), (G_SELECT (G_FCMP_OEQ $x, 0), SignBit, SignedMax))))>;
def vulkan_CL_logb : OnVulkan<(CL_logb $x), !con(FrexpSteps,
  (Let (G_SELECT IsRegular<(Let $x)>.Value, (G_SITOFP (G_SUB $exponent, 1)),
                 (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), (G_FABS $x)))))>;

// $remainder and $quotient, the latter modulo 128.
defvar RemainderSteps = (Let (G_ROUTINE:$both (As (Pair $x, Exponents)), "remquo", $x, $y),
                             (G_EXTRACT:$quotient (As Exponents), $both, (Lit 1)), (G_EXTRACT:$remainder $both, (Lit 0)));
def vulkan_CL_remainder : OnVulkan<(CL_remainder $x, $y), RemainderSteps>;

//===-- A second result through a pointer --===//

class Giving<dag second, dag first>
  : Expression<(Let (Let:$second second), (G_STORE $out, $second, (ToLit (AlignOf (ElementOf $second)))), first)>;

def vulkan_CL_remquo : OnVulkan<(CL_remquo $x, $y, $out), !con(RemainderSteps, Giving<
  (G_SELECT (G_ICMP_SLT (G_XOR BitsOf<(Let $x)>.Value, BitsOf<(Let $y)>.Value), 0), (G_SUB 0, $quotient), $quotient),
  (G_COPY $remainder)>.Value)>;
def vulkan_CL_frexp : OnVulkan<(CL_frexp $x, $out), !con(FrexpSteps, Giving<
  (G_SELECT IsRegular<(Let $x)>.Value, $exponent, 0), (G_EXTRACT $parts, (Lit 0))>.Value)>;
def vulkan_CL_modf : OnVulkan<(CL_modf $x, $out), Giving<
  (G_INTRINSIC_TRUNC $x), (G_FCOPYSIGN (G_SELECT IsInfiniteX, 0, (G_FSUB $x, $second)), $x)>.Value>;
def vulkan_CL_fract : OnVulkan<(CL_fract $x, $out), Giving<(G_FFLOOR $x),
  (G_SELECT IsRegular<(Let $x)>.Value,
            (G_FMINNUM (G_FSUB $x, $second), FromBits<(G_SUB BitsOf<(Typed $x, 1)>.Value, 1)>.Value),
            KeepingNaN<(G_FCOPYSIGN 0, $x)>.Value)>.Value>;
def vulkan_CL_sincos : OnVulkan<(CL_sincos $x, $out),
  Giving<(CL_cos (Flags Inherited), $x), (CL_sin (Flags Inherited), $x)>.Value>;
// The sign is 0 at the poles.
def vulkan_CL_lgamma_r : OnVulkan<(CL_lgamma_r $x, $out), !con((Let (G_FMUL:$pairs (G_FFLOOR $x), Half)), Giving<
  (G_SELECT (G_FCMP_OGT $x, 0), (Typed Exponents, 1),
            (G_SELECT (G_FCMP_UEQ (G_FFLOOR $x), $x), 0, (G_SELECT (G_FCMP_OEQ (G_FFLOOR $pairs), $pairs), 1, -1))),
  (CL_lgamma $x)>.Value)>;

//===-- Common functions --===//

def vulkan_CL_fclamp : OnVulkan<(CL_fclamp $x, $low, $high), (G_FMINNUM (G_FMAXNUM $x, $low), $high)>;
def vulkan_CL_degrees : OnVulkan<(CL_degrees $x), (G_FMUL $x, (Real "57.29577951308232"))>;
def vulkan_CL_radians : OnVulkan<(CL_radians $x), (G_FMUL $x, (Real "0.017453292519943295"))>;
def vulkan_CL_mix : OnVulkan<(CL_mix $x, $y, $share), (G_FMULADD (G_FSUB $y, $x), $share, $x)>;
def vulkan_CL_step : OnVulkan<(CL_step $edge, $x), (G_SELECT (G_FCMP_OLT $x, $edge), 0, 1)>;
def vulkan_CL_smoothstep : OnVulkan<(CL_smoothstep $low, $high, $x),
  (Let (Let:$t Clamped<(G_FDIV (Flags fpmath), (G_FSUB $x, $low), (G_FSUB $high, $low)), 0, 1>.Value),
       (G_FMUL (G_FMUL $t, $t), (G_FMULADD $t, -2, 3)))>;
// On the bits, since a subnormal number may compare equal to zero.
def vulkan_CL_sign : OnVulkan<(CL_sign $x),
  (G_SELECT (G_FCMP_UNO $x, $x), 0, (G_SELECT (G_ICMP_EQ (G_SHL BitsOf<(Let $x)>.Value, 1), 0), $x, (G_FCOPYSIGN 1, $x)))>;

//===-- Geometry --===//

def vulkan_CL_cross : OnVulkan<(CL_cross Vector3:$x, $y), (GL_Cross $x, $y)>;
def vulkan_CL_cross_of_four : OnVulkan<(CL_cross Vector4:$x, $y),
  (Let (GL_Cross:$product (As (VectorOf $x, 3)), FirstThree<(Let $x)>.Value, FirstThree<(Let $y)>.Value),
       (G_SHUFFLE $product, Null, (Lit 0), (Lit 1), (Lit 2), (Lit 3)))>;

def vulkan_CL_length_of_scalar : OnVulkan<(CL_length Scalar:$x), (G_FABS $x)>;
def vulkan_CL_length : OnVulkan<(CL_length Vector:$x), (G_ROUTINE "length", $x)>;
def vulkan_CL_distance : OnVulkan<(CL_distance $x, $y), (CL_length (G_FSUB $x, $y))>;
def vulkan_CL_normalize_of_scalar : OnVulkan<(CL_normalize Scalar:$x), KeepingNaN<(CL_sign $x)>.Value>;
def vulkan_CL_normalize : OnVulkan<(CL_normalize Vector:$x), (G_ROUTINE "normalize", $x)>;

def vulkan_CL_fast_length : OnVulkan<(CL_fast_length $x), (GL_Length $x)>;
def vulkan_CL_fast_distance : OnVulkan<(CL_fast_distance $x, $y), (GL_Distance $x, $y)>;
def vulkan_CL_fast_normalize : OnVulkan<(CL_fast_normalize $x),
  (Let (GL_Length:$length (As (ElementOf $x)), $x),
       (G_FDIV Rough, $x, (Splat (G_SELECT (G_FCMP_OEQ $length, 0), 1, $length), $x)))>;

//===-- Halves: a formula that rounds more than once is computed in floats --===//

class ThroughSingle<SpirvOp op, dag from, dag widened> : OnVulkan<!con((op AnyF16:$x), !setdagop(from, op)),
  (G_FPTRUNC !con((op (As (Like f32, ResultType)), InSingle<(Let $x)>.Value), !setdagop(widened, op)))> {
  let Priority = 1;
}
defvar WideY = InSingle<(Let $y)>.Value;
foreach op = [CL_rsqrt, CL_degrees, CL_radians, CL_length, CL_normalize] in
  def vulkan_ # op # _f16 : ThroughSingle<op, (args), (args)>;
foreach op = [CL_remainder, CL_cross, CL_distance] in
  def vulkan_ # op # _f16 : ThroughSingle<op, (args $y), (args WideY)>;
foreach op = [CL_mix, CL_smoothstep] in
  def vulkan_ # op # _f16 : ThroughSingle<op, (args $y, $z), (args WideY, InSingle<(Let $z)>.Value)>;
let Priority = 1 in
def vulkan_CL_remquo_f16 : OnVulkan<(CL_remquo AnyF16:$x, $y, $out),
  (G_FPTRUNC (CL_remquo (As (Like f32, $x)), InSingle<(Let $x)>.Value, WideY, $out))>;

//===-- Relations --===//

def vulkan_OpIsFinite : OnVulkan<(OpIsFinite $x), (G_FCMP_OLT (G_FABS $x), Infinity)>;
// 0x108 is the mask of the two normal classes.
def vulkan_OpIsNormal : OnVulkan<(OpIsNormal $x), (G_IS_FPCLASS $x, (Lit 0x108))>;
def vulkan_OpSignBitSet : OnVulkan<(OpSignBitSet $x), (G_ICMP_SLT BitsOf<(Let $x)>.Value, 0)>;
def vulkan_OpLessOrGreater : OnVulkan<(OpLessOrGreater $x, $y), (G_FCMP_ONE $x, $y)>;
def vulkan_OpOrdered : OnVulkan<(OpOrdered $x, $y), (G_FCMP_ORD $x, $y)>;
def vulkan_OpUnordered : OnVulkan<(OpUnordered $x, $y), (G_FCMP_UNO $x, $y)>;

def vulkan_CL_select_scalar : OnVulkan<(CL_select $x, $y, Scalar:$choice), (G_SELECT (G_ICMP_NE $choice, 0), $y, $x)>;
def vulkan_CL_select : OnVulkan<(CL_select $x, $y, Vector:$choice), (G_SELECT (G_ICMP_SLT $choice, 0), $y, $x)>;
def vulkan_CL_bitselect : OnVulkan<(CL_bitselect $x, $y, $mask),
  (Let (Let:$a BitsOf<(Let $x)>.Value),
       FromBits<(G_XOR $a, (G_AND (G_XOR $a, BitsOf<(Let $y)>.Value), BitsOf<(Let $mask)>.Value))>.Value)>;

foreach lanes = [2, 3, 4, 8, 16] in
  def vulkan_CL_shuffle_to_ # lanes : OnVulkan<(CL_shuffle $x, !cast<TypeConstraint>("Vector" # lanes):$mask),
    (Let (G_UREM:$indices (ZExtOrTrunc (Like i32, $mask), $mask), (LanesOf $x)),
         !foldl((G_CONSTRUCT), !range(lanes), built, lane,
                !con(built, (G_CONSTRUCT (G_EXTRACT_DYNAMIC $x, (G_EXTRACT (As i32), $indices, (Lit lane)))))))>;
def vulkan_CL_shuffle2 : OnVulkan<(CL_shuffle2 $x, $y, $mask),
  (G_SELECT (G_ICMP_EQ (G_AND $mask, (LanesOf $x)), 0), (CL_shuffle $x, $mask), (CL_shuffle $y, $mask))>;
