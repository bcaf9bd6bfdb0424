// Floats. An instruction with a bound on its error stays as it is, so that the bound is neither lost nor tightened.
include "raise/classes.td"

def : Reverse<OpFAdd, Float, G_FADD>;
def : Reverse<OpFSub, Float, G_FSUB>;
def : Reverse<OpFMul, Float, G_FMUL>;
def : Reverse<OpFNegate, Float, G_FNEG>;
def : Reverse<OpFmaKHR, Float, G_FMA>;
def : Raise<(OpVectorTimesScalar Both<Float, Vector>:$x, $factor), (G_FMUL $x, (Splat $factor, $x)),
            [Holds<(SameType (ElementOf $x), $factor)>]>;

// A shader's division is never correctly rounded, and its remainders are inexact.
def : Reverse<OpFDiv, Float, G_FDIV, [OpenCL]>;
def : Reverse<OpFDiv, Float, G_FDIV, [Vulkan, arcp]>;
def : Reverse<OpFRem, Float, G_FREM, [OpenCL]>;
def : Raise<(OpFMod Float:$a, $b),
  (Let (G_FREM:$rest $a, $b),
       (G_AND:$is_opposite (G_FCMP_ONE $rest, 0), (G_XOR (G_FCMP_OLT $rest, 0), (G_FCMP_OLT $b, 0))),
       (G_FCOPYSIGN (G_SELECT $is_opposite, (G_FADD $rest, $b), $rest), $b)),
  [OpenCL, Holds<(SameType $a, $b)>]>;

multiclass RaisedRelation<string spirv, string generic> {
  def : Reverse<!cast<SpirvOp>("OpFOrd" # spirv), Float, !cast<GenericOp>("G_FCMP_O" # generic)>;
  def : Reverse<!cast<SpirvOp>("OpFUnord" # spirv), Float, !cast<GenericOp>("G_FCMP_U" # generic)>;
}
defm : RaisedRelation<"Equal", "EQ">;
defm : RaisedRelation<"NotEqual", "NE">;
defm : RaisedRelation<"LessThan", "LT">;
defm : RaisedRelation<"LessThanEqual", "LE">;
defm : RaisedRelation<"GreaterThan", "GT">;
defm : RaisedRelation<"GreaterThanEqual", "GE">;
def : Reverse<OpLessOrGreater, Float, G_FCMP_ONE>;
def : Reverse<OpOrdered, Float, G_FCMP_ORD>;
def : Reverse<OpUnordered, Float, G_FCMP_UNO>;

//===-- The extended sets --===//

foreach op = [CL_fabs, GL_FAbs] in def : Reverse<op, Float, G_FABS>;
foreach op = [CL_ceil, GL_Ceil] in def : Reverse<op, Float, G_FCEIL>;
foreach op = [CL_floor, GL_Floor] in def : Reverse<op, Float, G_FFLOOR>;
foreach op = [CL_trunc, GL_Trunc] in def : Reverse<op, Float, G_INTRINSIC_TRUNC>;
foreach op = [CL_rint, GL_RoundEven] in def : Reverse<op, Float, G_INTRINSIC_ROUNDEVEN>;
foreach op = [CL_fmin, GL_NMin] in def : Reverse<op, Float, G_FMINNUM>;
foreach op = [CL_fmax, GL_NMax] in def : Reverse<op, Float, G_FMAXNUM>;
def : Reverse<CL_round, Float, G_INTRINSIC_ROUND>;
def : Reverse<CL_copysign, Float, G_FCOPYSIGN>;
def : Reverse<CL_sqrt, Float, G_FSQRT>;
def : Reverse<CL_fma, Float, G_FMA>;
// With NoContraction all of a shader's must round alike, which G_FMULADD does not promise.
def : Reverse<GL_Fma, Float, G_FMULADD, [contract]>;
