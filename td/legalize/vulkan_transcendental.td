// Which way a transcendental function takes on Vulkan. GLSL.std.450's are far less precise than LLVM and OpenCL promise,
// so they stand in only under `afn`, for the native_ functions and for some half_ ones. All others call td/routines.
//
//   G_FSIN half  =>  CL_sin half  =>  CL_sin float  =>  G_ROUTINE "sin"        G_FSIN afn half  =>  GL_Sin half
include "classes/formulas.td"

defvar UpToSingle = Either<[AnyF16, AnyF32]>;
class OpenCLNamed<string name> { SpirvOp Op = !cast<SpirvOp>("CL_" # name); }
class GenericNamed<string name> { GenericOp Op = !cast<GenericOp>("G_F" # !toupper(name)); }

//===-- Precise --===//

// `more` is the operands after $x, and `widened` the same beside a float.
multiclass ByRoutine<string name, dag more, dag widened> {
  defvar op = OpenCLNamed<name>.Op;
  def vulkan_ # name : OnVulkan<!con((op Both<SingleOrDouble, Scalar>:$x), !setdagop(more, op)),
                                !con((G_ROUTINE name, $x), !setdagop(more, G_ROUTINE))>;
  def vulkan_ # name # _lanes : OnVulkan<(op Both<SingleOrDouble, Vector>:$x, Rest), (Scalarize)>;
  def vulkan_ # name # _f16 : OnVulkan<!con((op AnyF16:$x), !setdagop(more, op)), (G_FPTRUNC (As $x),
    !con((op (As (Like f32, $x)), (Flags Inherited), InSingle<(Let $x)>.Value), !setdagop(widened, op)))>;
}
foreach name = ["exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "cbrt", "sinh", "cosh", "tanh", "asinh",
                "acosh", "atanh", "sin", "cos", "tan", "sinpi", "cospi", "tanpi", "asin", "acos", "atan", "asinpi",
                "acospi", "atanpi", "erf", "erfc", "tgamma", "lgamma"] in
  defm "" : ByRoutine<name, (args), (args)>;
foreach name = ["pow", "powr", "atan2", "atan2pi", "hypot"] in
  defm "" : ByRoutine<name, (args $y), (args InSingle<(Let $y)>.Value)>;
foreach name = ["pown", "rootn"] in
  defm "" : ByRoutine<name, (args $n), (args $n)>;

// GLSL.std.450 has none of doubles, and floats lack their range.
foreach name = ["exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh",
                "tanh", "pow", "atan2"] in {
  defvar generic = GenericNamed<name>.Op;
  defvar precise = (OpenCLNamed<name>.Op $x, $more);
  def vulkan_precise_ # generic : OnVulkan<(generic UpToSingle:$x, Rest:$more), precise, [Not<afn>]>;
  def vulkan_double_ # generic : OnVulkan<(generic AnyF64:$x, Rest:$more), precise>;
}

//===-- OpenCL's approximations --===//

foreach name = ["sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10"] in {
  defvar op = OpenCLNamed<name>.Op;
  defvar generic = GenericNamed<name>.Op;
  let Priority = 2 in
  def vulkan_approximate_ # name : OnVulkan<(op AnyF32:$x), (generic (Flags Inherited), $x), [afn]>;
  // OpenCL allows 8,192 ulp, where Vulkan bounds only the absolute error of angles and logarithms.
  def vulkan_half_ # name : OnVulkan<(OpenCLNamed<"half_" # name>.Op $x),
    !if(!eq(!substr(name, 0, 3), "exp"), (generic (Flags afn, Inherited), $x), (op (Flags Inherited), $x))>;
}
// SwiftShader's exponential of a NaN is infinite.
let Priority = 1 in
foreach name = ["exp", "exp2", "exp10"] in
  def vulkan_guarded_half_ # name : OnVulkan<(OpenCLNamed<"half_" # name>.Op $x),
    KeepingNaN<(GenericNamed<name>.Op (Flags afn, Inherited), $x)>.Value, [Not<nnan>]>;
let Priority = 2 in
foreach op = [CL_pow, CL_powr] in
  def vulkan_approximate_ # op.Symbol : OnVulkan<(op AnyF32:$x, $y), (G_FPOW (Flags Inherited), $x, $y), [afn]>;
def vulkan_half_powr : OnVulkan<(CL_half_powr $x, $y), (CL_powr (Flags Inherited), $x, $y)>;
def vulkan_half_sqrt : OnVulkan<(CL_half_sqrt $x), (G_FSQRT (Flags fpmath, Inherited), $x)>;
def vulkan_half_divide : OnVulkan<(CL_half_divide $x, $y), (G_FDIV (Flags fpmath, Inherited), $x, $y)>;

// The device decides both the range and the error of these.
foreach name = ["Sin", "Cos", "Tan", "Exp", "Exp2", "Log", "Log2", "Sqrt"] in
  def vulkan_native_ # !tolower(name) : OnVulkan<(OpenCLNamed<"native_" # !tolower(name)>.Op UpToSingle:$x),
                                                 (!cast<SpirvOp>("GL_" # name) (Flags Inherited), $x)>;
foreach name = ["exp10", "log10"] in
  def vulkan_native_ # name : OnVulkan<(OpenCLNamed<"native_" # name>.Op UpToSingle:$x),
                                       (GenericNamed<name>.Op (Flags afn, Inherited), $x)>;
def vulkan_native_powr : OnVulkan<(CL_native_powr UpToSingle:$x, $y), (GL_Pow (Flags Inherited), $x, $y)>;
def vulkan_native_divide : OnVulkan<(CL_native_divide $x, $y), (G_FDIV (Flags arcp, Inherited), $x, $y)>;
foreach family = ["native_", "half_"] in {
  def vulkan_ # family # recip : OnVulkan<(OpenCLNamed<family # "recip">.Op $x), (G_FDIV (Flags arcp, Inherited), 1, $x)>;
  def vulkan_ # family # rsqrt : OnVulkan<(OpenCLNamed<family # "rsqrt">.Op $x), (CL_rsqrt $x)>;
}

//===-- `afn` excuses an error, but not an undefined result outside the domain of GLSL.std.450's instruction --===//

// With `nnan`, a result that would be a NaN is poison anyway.
class Guarded<GenericOp op, SpirvOp direct> : OnVulkan<(op UpToSingle:$x),
  (G_SELECT (G_FCMP_UGT (G_FABS $x), 1), NaN, (direct (Flags Inherited), $x)), [afn, Not<nnan>]>;
def vulkan_guarded_asin : Guarded<G_FASIN, GL_Asin>;
def vulkan_guarded_acos : Guarded<G_FACOS, GL_Acos>;

// `finite` is all that it takes where no operand or result is a NaN or infinite.
multiclass GuardedUnlessFinite<dag from, dag guarded, dag finite> {
  def NAME : OnVulkan<from, guarded, [afn]>;
  let Priority = 1 in
  def NAME # _finite : OnVulkan<from, finite, [afn, nnan, ninf]>;
}
defvar Keep = (Flags Inherited);

foreach name = ["Log", "Log2"] in {
  defvar direct = (!cast<SpirvOp>("GL_" # name) Keep, $x);
  defm vulkan_guarded_ # !tolower(name) : GuardedUnlessFinite<(GenericNamed<name>.Op UpToSingle:$x),
    (G_SELECT (G_FCMP_OGT $x, 0), direct, (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN)), direct>;
}

// Vulkan defines it by exponentials, which overflow to a NaN. From 10 on it rounds to 1; a half's last until 11.
defvar BoundedTanh = (GL_Tanh Keep, (GL_NClamp Keep, $x, -10, 10));
defm vulkan_guarded_tanh : GuardedUnlessFinite<(G_FTANH UpToSingle:$x), KeepingNaN<BoundedTanh>.Value, BoundedTanh>;

// Two zeros have the angle of a point on the same ray.
defm vulkan_guarded_atan2 : GuardedUnlessFinite<(G_FATAN2 UpToSingle:$y, $x), (CL_atan2 $y, $x),
  (GL_Atan2 Keep, $y, (G_SELECT Keep, (G_AND (G_FCMP_OEQ Keep, $y, 0), (G_FCMP_OEQ Keep, $x, 0)), (G_FCOPYSIGN 1, $x), $x))>;

// Pow sees only the magnitude of the base. Where its many limits count, the precise routine has them.
defvar SignedPow = (Let
  (GL_Pow:$magnitude Keep, (G_FABS Keep, $x), $y),
  (G_FCMP_OEQ:$is_odd Keep, (GL_Fract Keep, (As $x), (G_FMUL Keep, $y, Half)), Half),
  (G_SELECT Keep, (G_FCMP_OEQ Keep, $y, 0), 1,
            (G_SELECT Keep, (G_AND $is_odd, (G_FCMP_OLT Keep, $x, 0)), (G_FNEG Keep, $magnitude), $magnitude)));
defm vulkan_guarded_pow : GuardedUnlessFinite<(G_FPOW UpToSingle:$x, $y), (CL_pow $x, $y), SignedPow>;
