// Maths, common, geometric and relational functions.
//
// A function with one right answer becomes the generic opcode of that meaning. One with a bound on its error stays an
// OpenCL.std instruction, so that the bound still holds on Vulkan.
include "classes/builtins.td"

class Extended<string name> { SpirvOp Op = !cast<SpirvOp>("CL_" # name); }

class OfOne<string name, dag op> : Builtin<name, (args Float:$x), Applied<op, (args (Fit $x))>.Value>;
class OfTwo<string name, dag op>
  : Builtin<name, (args Float:$x, Float:$y), Applied<op, (args (Fit $x), (Fit $y))>.Value>;
class OfThree<string name, dag op> : Builtin<name, (args Float:$x, Float:$y, Float:$z),
                                             Applied<op, (args (Fit $x), (Fit $y), (Fit $z))>.Value>;

def builtin_fabs : OfOne<"fabs", (G_FABS)>;
def builtin_ceil : OfOne<"ceil", (G_FCEIL)>;
def builtin_floor : OfOne<"floor", (G_FFLOOR)>;
def builtin_trunc : OfOne<"trunc", (G_INTRINSIC_TRUNC)>;
def builtin_round : OfOne<"round", (G_INTRINSIC_ROUND)>;
def builtin_rint : OfOne<"rint", (G_INTRINSIC_ROUNDEVEN)>;
def builtin_sqrt : OfOne<"sqrt", (G_FSQRT)>;
// Clang says with !fpmath how precise the root of a float must be. That of a half may always be 1.5 ulp off.
def builtin_sqrt_f16 : Builtin<"sqrt", (args AnyF16:$x), (G_FSQRT (Flags fpmath), (Fit $x))>;
def builtin_copysign : OfTwo<"copysign", (G_FCOPYSIGN)>;
def builtin_fmin : OfTwo<"fmin", (G_FMINNUM)>;
def builtin_fmax : OfTwo<"fmax", (G_FMAXNUM)>;
def builtin_fma : OfThree<"fma", (G_FMA)>;
def builtin_min_float : OfTwo<"min", (CL_fmin_common)>;
def builtin_max_float : OfTwo<"max", (CL_fmax_common)>;
def builtin_clamp_float : OfThree<"clamp", (CL_fclamp)>;

defvar Approximate = ["cos", "exp", "exp2", "exp10", "log", "log2", "log10", "recip", "rsqrt", "sin", "sqrt", "tan"];
foreach name = !listconcat(
    ["acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atanh", "atanpi", "cbrt", "cos", "cosh", "cospi",
     "erf", "erfc", "exp", "exp2", "exp10", "expm1", "lgamma", "log", "log2", "log10", "log1p", "logb", "rsqrt", "sin",
     "sinh", "sinpi", "tan", "tanh", "tanpi", "tgamma", "degrees", "radians", "sign", "normalize", "fast_normalize"],
    !foreach(name, Approximate, "half_" # name), !foreach(name, Approximate, "native_" # name)) in
  def builtin_ # name : OfOne<name, (Extended<name>.Op)>;

foreach name = ["atan2", "atan2pi", "fdim", "fmod", "hypot", "maxmag", "minmag", "nextafter", "pow", "powr",
                "remainder", "half_divide", "half_powr", "native_divide", "native_powr", "step", "cross"] in
  def builtin_ # name : OfTwo<name, (Extended<name>.Op)>;

foreach name = ["mad", "mix", "smoothstep"] in
  def builtin_ # name : OfThree<name, (Extended<name>.Op)>;

foreach name = ["ldexp", "pown", "rootn"] in
  def builtin_ # name : Builtin<name, (args Float:$x, AnyI32:$n), (Extended<name>.Op (Fit $x), (Splat $n, $x))>;

def builtin_ilogb : Builtin<"ilogb", (args (Is AnyI32), Float:$x), (CL_ilogb $x)>;
def builtin_nan : Builtin<"nan", (args (Is Float), NativeInt:$code), (CL_nan $code)>;

foreach name = ["fract", "modf", "sincos"] in
  def builtin_ # name : Builtin<name, (args Float:$x, Pointer:$out), (Extended<name>.Op (Fit $x), (Pointing $x, $out))>;
foreach name = ["frexp", "lgamma_r"] in
  def builtin_ # name : Builtin<name, (args Float:$x, Pointer:$out),
                                (Extended<name>.Op (Fit $x), (Pointing (Like i32, $x), $out))>;
def builtin_remquo : Builtin<"remquo", (args Float:$x, Float:$y, Pointer:$out),
                             (CL_remquo (Fit $x), (Fit $y), (Pointing (Like i32, $x), $out))>;

//===-- Geometry --===//

defvar Alike = Holds<(SameType $x, $y)>;
defvar GivesLane = Holds<(SameType ResultType, (ElementOf $x))>;
foreach form = ["", "fast_"] in {
  def builtin_ # form # length : Builtin<form # "length", (args Float:$x), (Extended<form # "length">.Op $x), [GivesLane]>;
  def builtin_ # form # distance
    : Builtin<form # "distance", (args Float:$x, $y), (Extended<form # "distance">.Op $x, $y), [Alike, GivesLane]>;
}
def builtin_dot_scalar : Builtin<"dot", (args Both<Float, Scalar>:$x, Float:$y), (G_FMUL (Fit $x), (Fit $y))>;
def builtin_dot : Builtin<"dot", (args Both<Float, Vector>:$x, $y), (OpDot $x, $y), [Alike, GivesLane]>;

//===-- Relations --===//

class Relational<GenericOp op>
  : Builtin<NAME, (args (Is Int), Float:$x, $y), Truth<(op $x, $y)>.Value, [Alike]>;
def isequal : Relational<G_FCMP_OEQ>;
def isnotequal : Relational<G_FCMP_UNE>;
def isgreater : Relational<G_FCMP_OGT>;
def isgreaterequal : Relational<G_FCMP_OGE>;
def isless : Relational<G_FCMP_OLT>;
def islessequal : Relational<G_FCMP_OLE>;
def islessgreater : Relational<G_FCMP_ONE>;
def isordered : Relational<G_FCMP_ORD>;
def isunordered : Relational<G_FCMP_UNO>;

class Classifying<SpirvOp op> : Builtin<NAME, (args (Is Int), Float:$x), Truth<(op (As (Like i1, $x)), $x)>.Value>;
def isnan : Classifying<OpIsNan>;
def isinf : Classifying<OpIsInf>;
def isfinite : Classifying<OpIsFinite>;
def isnormal : Classifying<OpIsNormal>;
def signbit : Classifying<OpSignBitSet>;

multiclass OfSignBits<GenericOp reduce> {
  def NAME # _scalar : Builtin<NAME, (args (Is i32), Both<NativeInt, Scalar>:$x), (G_ZEXT (G_ICMP_SLT $x, 0))>;
  def NAME # _vector : Builtin<NAME, (args (Is i32), Both<NativeInt, Vector>:$x), (G_ZEXT (reduce (G_ICMP_SLT $x, 0)))>;
}
defm any : OfSignBits<G_VECREDUCE_OR>;
defm all : OfSignBits<G_VECREDUCE_AND>;

def builtin_select_scalar : Builtin<"select", (args Number:$x, Number:$y, Both<NativeInt, Scalar>:$choice),
                                    (G_SELECT (G_ICMP_NE $choice, 0), (Fit $y), (Fit $x))>;
def builtin_select_vector : Builtin<"select", (args Number:$x, Number:$y, Both<NativeInt, Vector>:$choice),
                                    (G_SELECT (G_ICMP_SLT $choice, 0), (Fit $y), (Fit $x)),
                                    [Holds<(SameType (IntLike $x), $choice)>]>;
def builtin_bitselect : Builtin<"bitselect", (args Number:$x, Number:$y, Number:$mask),
                                (CL_bitselect (Fit $x), (Fit $y), (Fit $mask))>;

defvar Lanes = Both<Number, Vector>;
def builtin_shuffle : Builtin<"shuffle", (args Lanes:$x, Both<NativeInt, Vector>:$mask), (CL_shuffle $x, $mask)>;
def builtin_shuffle2
  : Builtin<"shuffle2", (args Lanes:$x, $y, Both<NativeInt, Vector>:$mask), (CL_shuffle2 $x, $y, $mask), [Alike]>;
