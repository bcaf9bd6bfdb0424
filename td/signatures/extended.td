// OpenCL.std and GLSL.std.450.
include "signatures/classes.td"

class Named<string prefix, list<string> names, dag result, dag operands = (ins (Rest ResultType))>
  : Signature<!foreach(name, names, !cast<SpirvOp>(prefix # name)), result, operands>;

defvar LaneWords = (All Words, ResultLanes);
defvar Geometric = (All Ieee, UpToFour);

//===-- OpenCL.std --===//

defvar Standard = Types<["Scalar", "V2", "V3", "V4", "V8", "V16"]>;
class CL<list<string> names, dag result, dag operands = (ins (Rest ResultType))>
  : Named<"CL_", names, !con(result, (outs Standard)), operands>;

defvar Approximable = ["cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt", "sin",
                       "sqrt", "tan"];
def : CL<[
  "acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atan2", "atanh", "atanpi", "atan2pi", "cbrt", "ceil",
  "copysign", "cos", "cosh", "cospi", "erfc", "erf", "exp", "exp2", "exp10", "expm1", "fabs", "fdim", "floor", "fma",
  "fmax", "fmin", "fmod", "hypot", "lgamma", "log", "log2", "log10", "log1p", "logb", "mad", "maxmag", "minmag",
  "nextafter", "pow", "powr", "remainder", "rint", "round", "rsqrt", "sin", "sinh", "sinpi", "sqrt", "tan", "tanh",
  "tanpi", "tgamma", "trunc", "fclamp", "degrees", "fmax_common", "fmin_common", "mix", "radians", "step",
  "smoothstep", "sign"
], (outs Ieee)>;
def : CL<!foreach(name, Approximable, "half_" # name) # !foreach(name, Approximable, "native_" # name), (outs AnyF32)>;

defvar Variable = (All Scalar,
  (Into StorageClass_Generic, StorageClass_CrossWorkgroup, StorageClass_Workgroup, StorageClass_Function));
def : CL<["fract", "modf", "sincos"], (outs Ieee), (ins ResultType, (All Variable, (PointerTo ResultType)))>;
def : CL<["frexp", "lgamma_r"], (outs Ieee), (ins ResultType, (All Variable, (PointerTo LaneWords)))>;
def : CL<["remquo"], (outs Ieee), (ins ResultType, ResultType, (All Variable, (PointerTo LaneWords)))>;
def : CL<["ldexp", "pown", "rootn"], (outs Ieee), (ins ResultType, LaneWords)>;
def : CL<["ilogb"], (outs Words), (ins (All Ieee, ResultLanes))>;
def : CL<["nan"], (outs Ieee), (ins (All Integer, ResultShape))>;

def : CL<["cross"], (outs Ieee, Types<["V3", "V4"]>)>;
def : CL<["normalize", "fast_normalize"], (outs Geometric)>;
def : CL<["length", "distance", "fast_distance"], (outs (ElementOf $p)), (ins Geometric:$p, $p)>;
def : CL<["fast_length"], (outs (ElementOf $p)), (ins (All Geometric, (Says "takes only a vector", Vector)):$p)>;

class BySign<list<string> names> {
  list<string> Value = !foreach(name, names, "s_" # name) # !foreach(name, names, "u_" # name);
}
def : CL<BySign<["abs", "abs_diff", "add_sat", "hadd", "rhadd", "clamp", "mad_hi", "mad_sat", "max", "min", "mul_hi",
                 "sub_sat"]>.Value # ["clz", "ctz", "rotate", "popcount"], (outs Integer)>;
def : CL<BySign<["mad24", "mul24"]>.Value, (outs Words)>;
def : CL<BySign<["upsample"]>.Value, (outs (Wider $high)), (ins (All Integer, (Wide 8, 16, 32)):$high, $high)>;

def Lane : Either<[Integer, Ieee]>;
def : CL<["bitselect"], (outs Lane)>;
def : CL<["select"], (outs Lane), (ins ResultType, ResultType, (All Integer, ResultShape))>;
defvar Shuffled = (All Lane, Types<["V2", "V4", "V8", "V16"]>);
defvar ShuffledFrom = (All Shuffled, (Elements Component));
def : CL<["shuffle"], (outs Shuffled), (ins ShuffledFrom, (All Integer, ResultShape))>;
def : CL<["shuffle2"], (outs Shuffled), (ins ShuffledFrom:$x, $x, (All Integer, ResultShape))>;

defvar Readable = (OneOf Variable, ConstantPtr);
defvar HalvesIn = (All Readable, (PointerTo f16));
defvar HalvesOut = (All Variable, (PointerTo f16));
def : CL<["vloadn"], (outs Lane, Vector), (ins SizeType, (All Readable, (PointerTo Component)), (CountOf ResultType))>;
def : CL<["vload_half"], (outs f32), (ins SizeType, HalvesIn)>;
def : CL<["vload_halfn", "vloada_halfn"], (outs AnyF32, Vector), (ins SizeType, HalvesIn, (CountOf ResultType))>;
def : CL<["vstoren"], (outs void),
         (ins (All Lane, Vector, Standard):$data, SizeType, (All Variable, (PointerTo (ElementOf $data))))>;
def : CL<["vstore_half", "vstore_half_r"], (outs void), (ins Either<[f32, f64]>, SizeType, HalvesOut)>;
def : CL<["vstore_halfn", "vstore_halfn_r", "vstorea_halfn", "vstorea_halfn_r"], (outs void),
         (ins (All Either<[AnyF32, AnyF64]>, Vector, Standard), SizeType, HalvesOut)>;
def : CL<["printf"], (outs Word),
         (ins (All Readable, (PointerTo (OneOf i8, (All (Declared OpTypeArray), (Elements i8))))))>;
def : CL<["prefetch"], (outs void), (ins (All GlobalPtr, (PointerTo Lane, Standard)), SizeType)>;

//===-- GLSL.std.450 --===//

class GL<list<string> names, dag result, dag operands = (ins (Rest ResultType))> : Named<"GL_", names, result,
                                                                                         operands>;

def : GL<["Round", "RoundEven", "Trunc", "FAbs", "FSign", "Floor", "Ceil", "Fract", "Sqrt", "InverseSqrt", "FMin",
          "FMax",
          "FClamp", "FMix", "Step", "SmoothStep", "Fma", "Normalize", "FaceForward", "Reflect", "NMin", "NMax",
          "NClamp"],
         (outs Ieee)>;
def : GL<["Radians", "Degrees", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh",
          "Atanh", "Atan2", "Pow", "Exp", "Log", "Exp2", "Log2"], (outs Ieee, (Wide 16, 32))>;
def : GL<["SAbs", "SSign", "UMin", "SMin", "UMax", "SMax", "UClamp", "SClamp"], (outs Integer),
         (ins (Rest (All Integer, ResultShape)))>;
def : GL<["FindILsb", "FindSMsb", "FindUMsb"], (outs Words), (ins LaneWords)>;

defvar Square = (All Matrix, (Elements (LanesOf $m)));
def : GL<["Determinant"], (outs (ElementOf (ElementOf $m))), (ins Square:$m)>;
def : GL<["MatrixInverse"], (outs $m), (ins Square:$m)>;

def : GL<["Modf"], (outs Ieee), (ins ResultType, (PointerTo ResultType))>;
def : GL<["Frexp"], (outs Ieee), (ins ResultType, (PointerTo LaneWords))>;
def : GL<["ModfStruct"], (outs (Fields $x, $x)), (ins Ieee:$x)>;
def : GL<["FrexpStruct"], (outs (Fields $x, (All Words, (LanesOf $x)))), (ins Ieee:$x)>;
def : GL<["Ldexp"], (outs Ieee), (ins ResultType, (All Integer, ResultLanes))>;

multiclass Packs<list<string> formats, dag packed, dag lanes> {
  def : GL<!foreach(format, formats, "Pack" # format), (outs packed), (ins lanes)>;
  def : GL<!foreach(format, formats, "Unpack" # format), (outs lanes), (ins packed)>;
}
defm : Packs<["Snorm4x8", "Unorm4x8"], Word, (All Of<AnyF32, 4>)>;
defm : Packs<["Snorm2x16", "Unorm2x16", "Half2x16"], Word, (All Of<AnyF32, 2>)>;
defm : Packs<["Double2x32"], (All f64), (All Words, Vector2)>;

def : GL<["Length", "Distance"], (outs (ElementOf $p)), (ins Ieee:$p, $p)>;
def : GL<["Cross"], (outs Of<Ieee, 3>)>;
def : GL<["Refract"], (outs Ieee), (ins ResultType, ResultType, Component)>;

defvar Interpolant = (All (Into StorageClass_Input), (PointerTo ResultType));
def : GL<["InterpolateAtCentroid", "InterpolateAtSample"], (outs AnyF32, InFragment), (ins Interpolant, Word)>;
def : GL<["InterpolateAtOffset"], (outs AnyF32, InFragment), (ins Interpolant, Of<AnyF32, 2>)>;
