// C's maths functions. The rules called `libm.sin` are for the plain names `sin`, `sinf` and `sinl`, and for libdevice's
// `__nv_sin` and `__nv_sinf`. None sets `errno`.
include "classes/nvptx.td"

class Libm<string name, dag from, dag to> : Builtin<"libm." # name, from, to, [Holds<(SameType ResultType, $x)>]>;
class LibmInteger<string name, dag to> : Builtin<"libm." # name, (args (Is Both<NativeInt, Scalar>), CFloat:$x), to>;
class LibmOfOne<string name, dag op> : Libm<name, (args CFloat:$x), Applied<op, (args $x)>.Value>;
class LibmOfTwo<string name, dag op> : Libm<name, (args CFloat:$x, CFloat:$y), Applied<op, (args $x, (Fit $y))>.Value>;
class InOpenCLStd<string name> : Expression<(!cast<SpirvOp>("CL_" # name))>;

foreach name = ["sqrt", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
                "sinh", "cosh", "tanh", "ceil", "floor", "rint", "nearbyint"] in
  def : LibmOfOne<name, (!cast<GenericOp>("G_F" # !toupper(name)))>;
foreach name = ["trunc", "round", "roundeven"] in
  def : LibmOfOne<name, (!cast<GenericOp>("G_INTRINSIC_" # !toupper(name)))>;
def : LibmOfOne<"fabs", (G_FABS)>;
foreach name = ["acosh", "asinh", "atanh", "acospi", "asinpi", "atanpi", "cospi", "sinpi", "tanpi", "cbrt", "erf", "erfc",
                "expm1", "lgamma", "log1p", "logb", "rsqrt", "tgamma"] in
  def : LibmOfOne<name, InOpenCLStd<name>.Value>;
foreach name = ["j0", "j1", "y0", "y1"] in
  def : LibmOfOne<name, (G_ROUTINE name)>;

foreach name = ["pow", "atan2", "copysign"] in
  def : LibmOfTwo<name, (!cast<GenericOp>("G_F" # !toupper(name)))>;
foreach name = ["atan2pi", "fdim", "hypot", "nextafter", "powr", "remainder"] in
  def : LibmOfTwo<name, InOpenCLStd<name>.Value>;
def : LibmOfTwo<"fmod", (G_FREM)>;
foreach name = ["min", "max"] in {
  def : LibmOfTwo<"f" # name, (!cast<GenericOp>("G_F" # !toupper(name) # "IMUMNUM"))>;
  def : LibmOfTwo<"f" # name # "imum", (!cast<GenericOp>("G_F" # !toupper(name) # "IMUM"))>;
  def : LibmOfTwo<"f" # name # "imum_num", (!cast<GenericOp>("G_F" # !toupper(name) # "IMUMNUM"))>;
}
def : Libm<"fma", (args CFloat:$x, CFloat:$y, CFloat:$z), (G_FMA $x, (Fit $y), (Fit $z))>;

foreach name = ["ldexp", "scalbn"] in
  def : Libm<name, (args CFloat:$x, i32:$n), (G_FLDEXP $x, $n)>;
def : Libm<"scalbln", (args CFloat:$x, Both<NativeInt, Scalar>:$n),
           (G_FLDEXP $x, (SExtOrTrunc i32, (G_SMAX (G_SMIN $n, 4096), -4096)))>;
foreach name = ["jn", "yn"] in
  def : Libm<name, (args i32:$n, CFloat:$x), (G_ROUTINE name, $x, $n)>;
def : Builtin<"libm.nan", (args (Is CFloat), Pointer), (Typed ResultType, NaN)>;

//===-- Integer results --===//

foreach width = ["l", "ll"] in {
  def : LibmInteger<width # "rint", (G_FPTOSI_SAT (G_FRINT $x))>;
  def : LibmInteger<width # "round", (G_FPTOSI_SAT (G_INTRINSIC_ROUND $x))>;
}
def : LibmInteger<"ilogb", (SExtOrTrunc ResultType, (CL_ilogb (As i32), $x))>;

multiclass Classified<string name, list<string> of_doubles, dag test> {
  def : LibmInteger<name, (ZExtOrTrunc ResultType, test)>;
  foreach other = of_doubles in
    def : Libdevice<other, (args (Is i32), CFloat:$x), (G_ZEXT test)>;
}
defm : Classified<"isnan", ["isnand"], (G_FCMP_UNO $x, $x)>;
defm : Classified<"isinf", ["isinfd"], (G_FCMP_OEQ (G_FABS $x), Infinity)>;
defm : Classified<"finite", ["isfinited"], (G_FCMP_OLT (G_FABS $x), Infinity)>;
defm : Classified<"signbit", ["signbitd"], (G_ICMP_SLT BitsOf<(Let $x)>.Value, 0)>;

//===-- Results in memory --===//

class StoredTo<dag pointer, dag value> : Expression<(G_STORE pointer, value, (Lit 4))>;

def : Libm<"frexp", (args CFloat:$x, Pointer:$out), (Let (G_FFREXP:$both (As (Pair $x, i32)), $x),
  StoredTo<(Let $out), (G_EXTRACT (As i32), $both, (Lit 1))>.Value, (G_EXTRACT $both, (Lit 0)))>;
def : Libm<"modf", (args CFloat:$x, Pointer:$out), (Let (G_INTRINSIC_TRUNC:$whole $x), StoredTo<(Let $out), (Let $whole)>.Value,
  (G_FCOPYSIGN (G_SELECT (G_FCMP_OEQ $x, $whole), 0, (G_FSUB $x, $whole)), $x))>;
def : Libm<"remquo", (args CFloat:$x, CFloat:$y, Pointer:$out), (CL_remquo $x, (Fit $y), (Pointing i32, $out))>;
foreach name = ["lgamma_r", "lgammaf_r"] in
  def : Libm<name, (args CFloat:$x, Pointer:$out), (CL_lgamma_r $x, (Pointing i32, $out))>;

class StoringSinCos<string name, dag sine, dag cosine> : Builtin<name, (args (Is void), CFloat:$x, Pointer:$sine, Pointer:$cosine),
  (Let StoredTo<(Let $sine), sine>.Value, StoredTo<(Let $cosine), cosine>.Value, (Undef))>;
def : StoringSinCos<"libm.sincos", (G_FSIN $x), (G_FCOS $x)>;
def : StoringSinCos<"__nv_sincospi", (CL_sinpi (As $x), $x), (CL_cospi (As $x), $x)>;
def : StoringSinCos<"__nv_fast_sincos", (G_FSIN (Flags afn), $x), (G_FCOS (Flags afn), $x)>;
