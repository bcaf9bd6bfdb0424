// The llvm.spv.* intrinsics that compute something. Those that name resources are in resource.td.
include "spvisel.td"

class Spv<string name, dag from, dag to, list<Condition> when = []> : Intrinsic<"llvm.spv." # name, from, to, when>;

//===-- Invocations --===//

class PerDimension<dag element, string name, Enumerant builtin, int beyond, Api api> : Spv<name, (args i32:$dimension),
  (ZExtOrTrunc ResultType, (G_SELECT (G_ICMP_ULT $dimension, 3),
    (G_EXTRACT_DYNAMIC (G_BUILTIN (As (VectorOf element, 3)), (Lit builtin)), (G_UMIN $dimension, 2)), beyond)),
  [api]>;
// `beyond` is the value in a dimension that does not exist.
multiclass Dimensions<string name, Enumerant builtin, int beyond = 0> {
  def _vulkan : PerDimension<(TypeOf i32), name, builtin, beyond, Vulkan>;
  def _opencl : PerDimension<(TypeOf SizeType), name, builtin, beyond, OpenCL>;
}
defm spv_thread_id : Dimensions<"thread.id", BuiltIn_GlobalInvocationId>;
defm spv_thread_id_in_group : Dimensions<"thread.id.in.group", BuiltIn_LocalInvocationId>;
defm spv_group_id : Dimensions<"group.id", BuiltIn_WorkgroupId>;
defm spv_num_workgroups : Dimensions<"num.workgroups", BuiltIn_NumWorkgroups, 1>;
defm spv_workgroup_size : Dimensions<"workgroup.size", BuiltIn_WorkgroupSize, 1>;
defm spv_global_size : Dimensions<"global.size", BuiltIn_GlobalSize, 1>;
defm spv_global_offset : Dimensions<"global.offset", BuiltIn_GlobalOffset>;

class Count<string name, Enumerant builtin, list<Condition> when = []>
  : Spv<name, (args), (G_BUILTIN (As i32), (Lit builtin)), when>;
def spv_flattened_id_vulkan : Count<"flattened.thread.id.in.group", BuiltIn_LocalInvocationIndex, [Vulkan]>;
def spv_flattened_id_opencl : Spv<"flattened.thread.id.in.group", (args),
  (ZExtOrTrunc i32, (G_BUILTIN (As SizeType), (Lit BuiltIn_LocalInvocationIndex))), [OpenCL]>;
def spv_num_subgroups : Count<"num.subgroups", BuiltIn_NumSubgroups>;
def spv_subgroup_id : Count<"subgroup.id", BuiltIn_SubgroupId>;
def spv_subgroup_size : Count<"subgroup.size", BuiltIn_SubgroupSize>;
def spv_subgroup_max_size_vulkan : Count<"subgroup.max.size", BuiltIn_SubgroupSize, [Vulkan]>;
def spv_subgroup_max_size_opencl : Count<"subgroup.max.size", BuiltIn_SubgroupMaxSize, [OpenCL]>;
def spv_subgroup_local_invocation_id : Count<"subgroup.local.invocation.id", BuiltIn_SubgroupLocalInvocationId>;
def spv_wave_get_lane_count : Count<"wave.get.lane.count", BuiltIn_SubgroupSize>;
def hlsl_wave_get_lane_index
  : Builtin<"__hlsl_wave_get_lane_index", (args), (G_BUILTIN (As i32), (Lit BuiltIn_SubgroupLocalInvocationId))>;

//===-- Barriers --===//

multiclass Barriers<string name, Enumerant scope, dag memory> {
  defvar semantics = (G_OR (Typed i32, MemorySemantics_AcquireRelease), memory);
  def _fence : Spv<name # ".memory.barrier", (args), (G_FENCE scope, semantics)>;
  def _sync : Spv<name # ".memory.barrier.with.group.sync", (args), (G_BARRIER Scope_Workgroup, scope, semantics)>;
}
// A kernel cannot name uniform memory, and for Vulkan the legalizer turns global memory into that.
defvar SpvDeviceMemory = (G_OR (Typed i32, MemorySemantics_CrossWorkgroupMemory), MemorySemantics_ImageMemory);
defm spv_group : Barriers<"group", Scope_Workgroup, (Typed i32, MemorySemantics_WorkgroupMemory)>;
defm spv_device : Barriers<"device", Scope_Device, SpvDeviceMemory>;
defm spv_all : Barriers<"all", Scope_Device, (G_OR SpvDeviceMemory, MemorySemantics_WorkgroupMemory)>;

//===-- Subgroups --===//

multiclass WaveArithmetic<string name, Enumerant operation, SpirvOp ints, SpirvOp floats> {
  def _int : Spv<name, (args NativeInt:$x), (ints Scope_Subgroup, (Lit operation), $x)>;
  def _float : Spv<name, (args Float:$x), (floats Scope_Subgroup, (Lit operation), $x)>;
}
defm spv_wave_sum
  : WaveArithmetic<"wave.reduce.sum", GroupOperation_Reduce, OpGroupNonUniformIAdd, OpGroupNonUniformFAdd>;
defm spv_wave_product
  : WaveArithmetic<"wave.product", GroupOperation_Reduce, OpGroupNonUniformIMul, OpGroupNonUniformFMul>;
defm spv_wave_min
  : WaveArithmetic<"wave.reduce.min", GroupOperation_Reduce, OpGroupNonUniformSMin, OpGroupNonUniformFMin>;
defm spv_wave_max
  : WaveArithmetic<"wave.reduce.max", GroupOperation_Reduce, OpGroupNonUniformSMax, OpGroupNonUniformFMax>;
defm spv_wave_umin
  : WaveArithmetic<"wave.reduce.umin", GroupOperation_Reduce, OpGroupNonUniformUMin, OpGroupNonUniformFMin>;
defm spv_wave_umax
  : WaveArithmetic<"wave.reduce.umax", GroupOperation_Reduce, OpGroupNonUniformUMax, OpGroupNonUniformFMax>;
defm spv_wave_prefix_sum
  : WaveArithmetic<"wave.prefix.sum", GroupOperation_ExclusiveScan, OpGroupNonUniformIAdd, OpGroupNonUniformFAdd>;
defm spv_wave_prefix_product
  : WaveArithmetic<"wave.prefix.product", GroupOperation_ExclusiveScan, OpGroupNonUniformIMul, OpGroupNonUniformFMul>;
foreach name = ["And", "Or", "Xor"] in
  def spv_wave_ # !tolower(name) : Spv<"wave.reduce." # !tolower(name), (args NativeInt:$x),
    (!cast<SpirvOp>("OpGroupNonUniformBitwise" # name) Scope_Subgroup, (Lit GroupOperation_Reduce), $x)>;

defvar SpvBallot = (OpGroupNonUniformBallot (As (VectorOf i32, 4)), Scope_Subgroup, $x);
def spv_wave_all : Spv<"wave.all", (args i1:$x), (OpGroupNonUniformAll Scope_Subgroup, $x)>;
def spv_wave_any : Spv<"wave.any", (args i1:$x), (OpGroupNonUniformAny Scope_Subgroup, $x)>;
def spv_wave_all_equal : Spv<"wave.all.equal", (args Both<Number, Scalar>:$x), (OpGroupNonUniformAllEqual Scope_Subgroup, $x)>;
// Each lane has an answer of its own, where SPIR-V gives one for the vector.
class AllEqualLanes<TypeConstraint types, GenericOp equal> : Spv<"wave.all.equal", (args Both<types, Vector>:$x),
  (OpGroupNonUniformLogicalAnd Scope_Subgroup, (Lit GroupOperation_Reduce),
                               (equal $x, (OpGroupNonUniformBroadcastFirst (As $x), Scope_Subgroup, $x)))>;
def spv_wave_all_equal_ints : AllEqualLanes<Int, G_ICMP_EQ>;
def spv_wave_all_equal_floats : AllEqualLanes<Float, G_FCMP_OEQ>;
def spv_wave_ballot : Spv<"wave.ballot", (args i1:$x), SpvBallot>;
def spv_subgroup_ballot : Spv<"subgroup.ballot", (args i1:$x), SpvBallot>;
def spv_subgroup_prefix_bit_count : Spv<"subgroup.prefix.bit.count", (args i1:$x),
  (OpGroupNonUniformBallotBitCount Scope_Subgroup, (Lit GroupOperation_ExclusiveScan), SpvBallot)>;
def spv_wave_countbits : Spv<"wave.active.countbits", (args i1:$x),
  (OpGroupNonUniformBallotBitCount Scope_Subgroup, (Lit GroupOperation_Reduce), SpvBallot)>;
def spv_wave_is_first_lane : Spv<"wave.is.first.lane", (args), (OpGroupNonUniformElect Scope_Subgroup)>;
def spv_wave_readlane : Spv<"wave.readlane", (args Number:$x, i32:$lane),
  (OpGroupNonUniformShuffle Scope_Subgroup, $x, $lane)>;

class AcrossQuad<string name, int direction> : Spv<"quad.read.across." # name, (args Number:$x),
  (OpGroupNonUniformQuadSwap Scope_Subgroup, $x, (Typed i32, direction))>;
def spv_quad_x : AcrossQuad<"x", 0>;
def spv_quad_y : AcrossQuad<"y", 1>;
def spv_quad_diagonal : AcrossQuad<"diagonal", 2>;

//===-- Fragments --===//

class Derivative<string name, SpirvOp op> : Spv<name, (args Float:$x), (op $x)>;
def spv_ddx : Derivative<"ddx", OpDPdx>;
def spv_ddy : Derivative<"ddy", OpDPdy>;
def spv_ddx_coarse : Derivative<"ddx.coarse", OpDPdxCoarse>;
def spv_ddy_coarse : Derivative<"ddy.coarse", OpDPdyCoarse>;
def spv_ddx_fine : Derivative<"ddx.fine", OpDPdxFine>;
def spv_ddy_fine : Derivative<"ddy.fine", OpDPdyFine>;
def spv_fwidth : Derivative<"fwidth", OpFwidth>;
// The call returns, and the optimizer moves derivatives below it, so the invocation must go on as a helper.
def spv_discard : Spv<"discard", (args), (OpDemoteToHelperInvocation)>;

//===-- Floats --===//

multiclass SpvInBothSets<string name, dag operands, SpirvOp glsl, SpirvOp opencl> {
  def _vulkan : Spv<name, operands, !setdagop(operands, glsl), [Vulkan]>;
  def _opencl : Spv<name, operands, !setdagop(operands, opencl), [OpenCL]>;
}
defm spv_degrees : SpvInBothSets<"degrees", (args $x), GL_Degrees, CL_degrees>;
defm spv_radians : SpvInBothSets<"radians", (args $x), GL_Radians, CL_radians>;
defm spv_rsqrt : SpvInBothSets<"rsqrt", (args $x), GL_InverseSqrt, CL_rsqrt>;
defm spv_length : SpvInBothSets<"length", (args $x), GL_Length, CL_length>;
defm spv_normalize : SpvInBothSets<"normalize", (args $x), GL_Normalize, CL_normalize>;
defm spv_distance : SpvInBothSets<"distance", (args $a, $b), GL_Distance, CL_distance>;
defm spv_cross : SpvInBothSets<"cross", (args $a, $b), GL_Cross, CL_cross>;
defm spv_step : SpvInBothSets<"step", (args $edge, $x), GL_Step, CL_step>;
defm spv_smoothstep : SpvInBothSets<"smoothstep", (args $low, $high, $x), GL_SmoothStep, CL_smoothstep>;
defm spv_lerp : SpvInBothSets<"lerp", (args $a, $b, $t), GL_FMix, CL_mix>;
defm spv_nclamp : SpvInBothSets<"nclamp", (args $x, $low, $high), GL_NClamp, CL_fclamp>;
defm spv_sclamp : SpvInBothSets<"sclamp", (args $x, $low, $high), GL_SClamp, CL_s_clamp>;
defm spv_uclamp : SpvInBothSets<"uclamp", (args $x, $low, $high), GL_UClamp, CL_u_clamp>;

// HLSL takes a NaN to 0.
def spv_saturate_vulkan : Spv<"saturate", (args Float:$x), (GL_NClamp $x, 0, 1), [Vulkan]>;
def spv_saturate_opencl : Spv<"saturate", (args Float:$x), (CL_fclamp $x, 0, 1), [OpenCL]>;
def spv_frac_vulkan : Spv<"frac", (args Float:$x), (GL_Fract $x), [Vulkan]>;
def spv_frac_opencl : Spv<"frac", (args Float:$x), (G_FSUB $x, (G_FFLOOR $x)), [OpenCL]>;
def spv_reflect : Spv<"reflect", (args Float:$incident, $normal), (GL_Reflect $incident, $normal)>;
// GLSL.std.450 wants the ratio as wide as the lanes.
class Refraction<GenericOp convert, list<Condition> when = []> : Spv<"refract", (args Float:$incident, $normal, Float:$eta),
  (GL_Refract $incident, $normal, (convert (As (ElementOf $incident)), $eta)), when>;
def spv_refract : Refraction<G_FPEXT>;
def spv_refract_narrowing : Refraction<G_FPTRUNC, [Holds<(G_ICMP_ULT (Typed i32, (WidthOf $incident)), (WidthOf $eta))>]>;
def spv_faceforward : Spv<"faceforward", (args Float:$n, $incident, $normal), (GL_FaceForward $n, $incident, $normal)>;
def spv_isnan : Spv<"isnan", (args Float:$x), (OpIsNan $x)>;
def spv_isinf : Spv<"isinf", (args Float:$x), (OpIsInf $x)>;
def spv_isfinite : Spv<"isfinite", (args Float:$x), (OpIsFinite $x)>;
def spv_isnormal : Spv<"isnormal", (args Float:$x), (OpIsNormal $x)>;
def spv_fdot : Spv<"fdot", (args Both<Float, Vector>:$a, $b), (OpDot $a, $b)>;
def spv_unpackhalf2x16 : Spv<"unpackhalf2x16", (args i32:$x), (GL_UnpackHalf2x16 $x)>;
def spv_packhalf2x16 : Spv<"packhalf2x16", (args Both<AnyF32, Vector2>:$x), (GL_PackHalf2x16 $x)>;

def spv_sign_float_vulkan : Spv<"sign", (args Float:$x), (G_FPTOSI (GL_FSign (As $x), $x)), [Vulkan]>;
def spv_sign_float_opencl : Spv<"sign", (args Float:$x), (G_FPTOSI (CL_sign (As $x), $x)), [OpenCL]>;
def spv_sign_int_vulkan : Spv<"sign", (args Int:$x), (SExtOrTrunc ResultType, (GL_SSign (As $x), $x)), [Vulkan]>;
def spv_sign_int_opencl : Spv<"sign", (args Int:$x), (G_SCMP $x, 0), [OpenCL]>;

//===-- Integers --===//

multiclass Quantifier<string name, GenericOp reduce> {
  def _bool : Spv<name, (args i1:$x), (G_COPY $x)>;
  def _bools : Spv<name, (args Both<Bool, Vector>:$x), (reduce $x)>;
  def _int : Spv<name, (args Both<NonBoolInt, Scalar>:$x), (G_ICMP_NE $x, 0)>;
  def _ints : Spv<name, (args Both<NonBoolInt, Vector>:$x), (reduce (G_ICMP_NE $x, 0))>;
  def _float : Spv<name, (args Both<Float, Scalar>:$x), (G_FCMP_UNE $x, 0)>;
  def _floats : Spv<name, (args Both<Float, Vector>:$x), (reduce (G_FCMP_UNE $x, 0))>;
}
defm spv_all : Quantifier<"all", G_VECREDUCE_AND>;
defm spv_any : Quantifier<"any", G_VECREDUCE_OR>;

// The index of a bit, or all ones if there is none. GLSL.std.450 has these for 32 bits only.
multiclass FindBit<string name, SpirvOp op, dag general> {
  def _direct : Spv<name, (args AnyI32:$x), (op $x), [Vulkan]>;
  def _general : Spv<name, (args NonBoolInt:$x), (SExtOrTrunc ResultType, general)>;
}
defm spv_firstbitlow : FindBit<"firstbitlow", GL_FindILsb, (G_SELECT (G_ICMP_EQ $x, 0), -1, (G_CTTZ $x))>;
defm spv_firstbituhigh : FindBit<"firstbituhigh", GL_FindUMsb, (G_SUB (G_SUB Width, 1), (G_CTLZ $x))>;
defm spv_firstbitshigh : FindBit<"firstbitshigh", GL_FindSMsb,
  (G_SUB (G_SUB Width, 1), (G_CTLZ (G_XOR $x, (G_ASHR $x, (G_SUB Width, 1)))))>;

// OpSDot on whole integers is a device feature of its own, and no faster.
foreach name = ["sdot", "udot"] in
  def spv_ # name : Spv<name, (args Both<Int, Vector>:$a, $b), (G_VECREDUCE_ADD (G_MUL $a, $b))>;

class BytesOf<dag word, GenericOp shift> {
  dag Value = (shift (G_SHL (G_CONSTRUCT (As (VectorOf i32, 4)), word, word, word, word),
                            (G_CONSTRUCT (As (VectorOf i32, 4)), 24, 16, 8, 0)), 24);
}
multiclass PackedDot<string name, SpirvOp op, GenericOp shift> {
  def _direct : Spv<name, (args i32:$sum, i32:$a, i32:$b),
    (G_ADD $sum, (op $a, $b, (Lit PackedVectorFormat_PackedVectorFormat4x8Bit))), [Supports<op>]>;
  def _general : Spv<name, (args i32:$sum, i32:$a, i32:$b),
    (Let (Emulating "dot-products"),
         (G_ADD $sum, (G_VECREDUCE_ADD (G_MUL BytesOf<(G_COPY $a), shift>.Value, BytesOf<(G_COPY $b), shift>.Value))))>;
}
defm spv_dot4add_i8packed : PackedDot<"dot4add.i8packed", OpSDot, G_ASHR>;
defm spv_dot4add_u8packed : PackedDot<"dot4add.u8packed", OpUDot, G_LSHR>;

//===-- Pointers and hints --===//

class ExplicitCast<TypeConstraint to, Enumerant storage> : Spv<"generic.cast.to.ptr.explicit",
  (args (Is to), GenericPtr:$p), (OpGenericCastToPtrExplicit (Pointing i8, $p), (Lit storage))>;
def spv_cast_to_private : ExplicitCast<FunctionPtr, StorageClass_Function>;
def spv_cast_to_global : ExplicitCast<GlobalPtr, StorageClass_CrossWorkgroup>;
def spv_cast_to_local : ExplicitCast<LocalPtr, StorageClass_Workgroup>;

def spv_assume : Spv<"assume", (args i1:$condition), (G_ASSUME $condition)>;
def spv_expect : Spv<"expect", (args Int:$value, $likely), (G_EXPECT $value, $likely)>;
