// Finds GLSL.std.450's compound instructions in the arithmetic that spells them out.
include "spvisel.td"

class Recover<dag from, dag to, list<Condition> when = []> : Combine<from, to, !listconcat([Vulkan, Optimizing], when)>;

defvar ShaderFloat = Either<[AnyF16, AnyF32, AnyF64]>;
defvar ShaderVector = Both<ShaderFloat, Either<[Vector2, Vector3, Vector4]>>;

//===-- Geometry: Vulkan defines each by the formula that it replaces, but a device may round it otherwise --===//

def recover_length : Recover<(G_FSQRT (OpDot ShaderVector:$x, $x)), (GL_Length (Flags Inherited), $x), [afn]>;
def recover_distance
  : Recover<(GL_Length (G_FSUB ShaderVector:$a, $b)), (GL_Distance (Flags Inherited), $a, $b), [afn]>;
def recover_inverse_sqrt
  : Recover<(G_FDIV (Real "1"), (G_FSQRT ShaderFloat:$x)), (GL_InverseSqrt (Flags Inherited), $x), [afn]>;

// A scalar in each of `lanes` lanes.
class Broadcast<dag scalar, int lanes> {
  dag Value = !con((G_CONSTRUCT scalar:$lane), !cond(!eq(lanes, 2): (G_CONSTRUCT $lane),
                                                     !eq(lanes, 3): (G_CONSTRUCT $lane, $lane),
                                                     true: (G_CONSTRUCT $lane, $lane, $lane)));
}
defvar Normalized = (GL_Normalize (Flags Inherited), $x);
foreach lanes = [2, 3, 4] in {
  def recover_normalize # lanes
    : Recover<(G_FDIV ShaderFloat:$x, Broadcast<(GL_Length $x), lanes>.Value), Normalized, [afn]>;
  def recover_normalize_product # lanes
    : Recover<(G_FMUL ShaderFloat:$x, Broadcast<(GL_InverseSqrt (OpDot $x, $x)), lanes>.Value), Normalized, [afn]>;
}

//===-- Interpolation --===//

defvar Mixed = (GL_FMix (Flags Inherited), $a, $b, $t);
def recover_mix : Recover<(G_FADD (G_FMUL (G_FSUB ShaderFloat:$b, $a), $t), $a), Mixed, [reassoc]>;
let Priority = -1 in
def recover_mix_weights
  : Recover<(G_FADD (G_FMUL ShaderFloat:$a, (G_FSUB (Real "1"), $t)), (G_FMUL $b, $t)), Mixed, [reassoc]>;
def recover_mix_fused : Recover<(G_FMULADD (G_FSUB ShaderFloat:$b, $a), $t, $a), Mixed, [reassoc]>;

def recover_fract : Recover<(G_FSUB ShaderFloat:$x, (G_FFLOOR $x)), (GL_Fract (Flags Inherited), $x), [afn]>;

//===-- Clamps: undefined if the bounds are the wrong way round, so they must be known --===//

// `swapped` is what it takes for the maximum to come last.
multiclass RecoverClamp<GenericOp min, GenericOp max, TypeConstraint types, SpirvOp clamp, dag ordered,
                        list<Condition> swapped = []> {
  defvar clamped = (clamp (Flags Inherited), $x, $low, $high);
  def _min_max : Recover<(min (max types:$x, Constant:$low), Constant:$high), clamped, [Holds<ordered>]>;
  def _max_min : Recover<(max (min types:$x, Constant:$high), Constant:$low), clamped,
                         !listconcat(swapped, [Holds<ordered>])>;
}
defm recover_sclamp : RecoverClamp<G_SMIN, G_SMAX, NativeInt, GL_SClamp, (G_ICMP_SLE $low, $high)>;
defm recover_uclamp : RecoverClamp<G_UMIN, G_UMAX, NativeInt, GL_UClamp, (G_ICMP_ULE $low, $high)>;
// The bounds are in order if their difference has no sign. With the maximum last, a NaN would become the upper bound.
defm recover_nclamp : RecoverClamp<G_FMINNUM, G_FMAXNUM, ShaderFloat, GL_NClamp,
                                   (G_ICMP_SGE (G_BITCAST (As (IntLike $low)), (G_FSUB $high, $low)), 0), [nnan]>;
