// The generic opcodes that OpenCL.std or GLSL.std.450 has with the same meaning. The legalizer expands the rest.
include "select/classes.td"

// One row: the operands that the opcode takes, then its instruction in each set.
multiclass InBothSets<GenericOp from, TypeConstraint types, SpirvOp opencl, SpirvOp glsl,
                      TypeConstraint glslTypes = types> {
  def _opencl : Select<(from types:$x, Rest:$more), (opencl $x, $more)>;
  def _glsl : Select<(from glslTypes:$x, Rest:$more), (glsl $x, $more)>;
}

defm select_smin : InBothSets<G_SMIN, NativeInt, CL_s_min, GL_SMin>;
defm select_umin : InBothSets<G_UMIN, NativeInt, CL_u_min, GL_UMin>;
defm select_smax : InBothSets<G_SMAX, NativeInt, CL_s_max, GL_SMax>;
defm select_umax : InBothSets<G_UMAX, NativeInt, CL_u_max, GL_UMax>;
defm select_abs : InBothSets<G_ABS, NativeInt, CL_s_abs, GL_SAbs>;

def select_fma_opencl : Select<(G_FMA IeeeFloat:$x, Rest:$more), (CL_fma $x, $more)>;
// It need not be fused.
def select_fma_glsl : Select<(G_FMA IeeeFloat:$x, Rest:$more), (GL_Fma $x, $more), [afn]>;
defm select_fmuladd : InBothSets<G_FMULADD, IeeeFloat, CL_fma, GL_Fma>;
defm select_fabs : InBothSets<G_FABS, IeeeFloat, CL_fabs, GL_FAbs>;
defm select_minnum : InBothSets<G_FMINNUM, IeeeFloat, CL_fmin, GL_NMin>;
defm select_maxnum : InBothSets<G_FMAXNUM, IeeeFloat, CL_fmax, GL_NMax>;
defm select_ceil : InBothSets<G_FCEIL, IeeeFloat, CL_ceil, GL_Ceil>;
defm select_floor : InBothSets<G_FFLOOR, IeeeFloat, CL_floor, GL_Floor>;
defm select_trunc : InBothSets<G_INTRINSIC_TRUNC, IeeeFloat, CL_trunc, GL_Trunc>;
defm select_roundeven : InBothSets<G_INTRINSIC_ROUNDEVEN, IeeeFloat, CL_rint, GL_RoundEven>;
defm select_rint : InBothSets<G_FRINT, IeeeFloat, CL_rint, GL_RoundEven>;
defm select_nearbyint : InBothSets<G_FNEARBYINT, IeeeFloat, CL_rint, GL_RoundEven>;
defm select_sqrt : InBothSets<G_FSQRT, IeeeFloat, CL_sqrt, GL_Sqrt>;

// GLSL.std.450's transcendentals take no doubles.
defvar NarrowFloat = Types<["F16", "F32"]>;
foreach name = ["Exp", "Exp2", "Log", "Log2", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Sinh", "Cosh",
                "Tanh"] in
  defm select_ # !tolower(name) : InBothSets<!cast<GenericOp>("G_F" # !toupper(name)), IeeeFloat,
                                             !cast<SpirvOp>("CL_" # !tolower(name)), !cast<SpirvOp>("GL_" # name),
                                             NarrowFloat>;

// GLSL.std.450's Fma need not be fused.
def select_fused : Select3<G_FMA, IeeeFloat, OpFmaKHR, [Vulkan, Allowed<"SPV_KHR_fma">]> { let Priority = 1; }

// Where flags excuse the difference.
def select_mad : Select3<G_FMULADD, IeeeFloat, CL_mad, [afn]> { let Priority = 1; }
def : Select2<G_FPOW, NarrowFloat, GL_Pow, [afn]>;
let When = [nnan, nsz] in {
  defm select_minimum : InBothSets<G_FMINIMUM, IeeeFloat, CL_fmin, GL_NMin>;
  defm select_maximum : InBothSets<G_FMAXIMUM, IeeeFloat, CL_fmax, GL_NMax>;
}

// OpenCL.std alone.
def : Select2<G_FPOW, IeeeFloat, CL_pow>;
def : Select<(G_FPOWI IeeeFloat:$x, AnyI32:$power), (CL_pown $x, (Splat $power, $x))>;
def : Select<(G_FLDEXP IeeeFloat:$x, AnyI32:$exponent), (CL_ldexp $x, (Splat $exponent, $x))>;
def : Select1<G_FEXP10, IeeeFloat, CL_exp10>;
def : Select1<G_FLOG10, IeeeFloat, CL_log10>;
def : Select2<G_FCOPYSIGN, IeeeFloat, CL_copysign>;
def : Select1<G_INTRINSIC_ROUND, IeeeFloat, CL_round>;
def : Select1<G_CTLZ, NativeInt, CL_clz>;
def : Select1<G_CTLZ_ZERO_UNDEF, NativeInt, CL_clz>;
def : Select1<G_CTTZ, NativeInt, CL_ctz>;
def : Select1<G_CTTZ_ZERO_UNDEF, NativeInt, CL_ctz>;
def : Select2<G_SMULH, NativeInt, CL_s_mul_hi>;
def : Select2<G_UMULH, NativeInt, CL_u_mul_hi>;
def : Select2<G_SADDSAT, NativeInt, CL_s_add_sat>;
def : Select2<G_UADDSAT, NativeInt, CL_u_add_sat>;
def : Select2<G_SSUBSAT, NativeInt, CL_s_sub_sat>;
def : Select2<G_USUBSAT, NativeInt, CL_u_sub_sat>;
def select_rotate : Select<(G_FSHL NativeInt:$x, $x, $amount), (CL_rotate $x, $amount)>;
