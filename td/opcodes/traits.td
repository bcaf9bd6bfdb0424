// What passes may assume of SPIR-V instructions that stand in MIR.
include "spvisel.td"

class TraitsOf<list<SpirvOp> ops, list<Trait> traits> : SpirvTraits<traits> { list<SpirvOp> Ops = ops; }

foreach name = ["Arithmetic", "Bit", "Conversion", "Relational_and_Logical"] in
  def : TraitsOfClass<name, [Pure, Elementwise]>;
def : TraitsOfClass<"Composite", [Pure]>;
def : TraitsOfClass<"Derivative", [ReadsOnly, Elementwise, Convergent]>;
def : TraitsOfClass<"Image", [ReadsOnly]>;
def : TraitsOfClass<"Non-Uniform", [ReadsOnly, Convergent]>;
foreach name = ["Group", "Barrier"] in
  def : TraitsOfClass<name, [Convergent]>;
foreach name = ["OpenCL.std", "GLSL.std.450"] in
  def : TraitsOfSet<name, [Pure, Elementwise]>;

def : TraitsOf<[OpPhi], [Pure, Phi]>;
def : TraitsOf<[OpBranch, OpBranchConditional, OpSwitch, OpReturn, OpReturnValue, OpUnreachable, OpKill,
                OpTerminateInvocation, OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpAbortKHR], [Terminator]>;
def : TraitsOf<[OpEmitMeshTasksEXT], [Terminator, Convergent]>;
def : TraitsOf<[OpSetMeshOutputsEXT], [Convergent]>;
def : TraitsOf<[OpLoad, OpVariable, OpArrayLength, OpImageTexelPointer], [ReadsOnly]>;
def : TraitsOf<[OpImageWrite], []>;
def : TraitsOf<[OpConvertUToAccelerationStructureKHR, OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR,
                OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR], [Pure]>;
def : TraitsOf<[OpCooperativeMatrixLoadKHR, OpCooperativeMatrixMulAddKHR], [ReadsOnly, Convergent]>;
def : TraitsOf<[OpCooperativeMatrixStoreKHR], [Convergent]>;
def : TraitsOf<[OpCooperativeMatrixLengthKHR], [Pure]>;
def : TraitsOf<[OpCompositeConstruct, OpCompositeConstructReplicateEXT, OpCompositeExtract, OpCompositeInsert],
               [Pure, NamesMembers]>;
def : TraitsOf<[OpConstantComposite, OpSpecConstantComposite], [NamesMembers]>;

// These mix lanes, or give something of another shape.
def : TraitsOf<[
  OpAccessChain, OpInBoundsAccessChain, OpPtrAccessChain, OpInBoundsPtrAccessChain, OpPtrEqual, OpPtrNotEqual,
  OpPtrDiff, OpUndef, OpBitcast, OpAny, OpAll, OpDot, OpSDot, OpUDot, OpSUDot, OpSDotAccSat, OpUDotAccSat,
  OpSUDotAccSat, OpVectorTimesScalar, OpMatrixTimesScalar, OpVectorTimesMatrix, OpMatrixTimesVector,
  OpMatrixTimesMatrix, OpOuterProduct, OpIAddCarry, OpISubBorrow, OpUMulExtended, OpSMulExtended,
  CL_cross, CL_distance, CL_length, CL_normalize, CL_fast_distance, CL_fast_length, CL_fast_normalize, CL_shuffle,
  CL_shuffle2,
  GL_Determinant, GL_MatrixInverse, GL_ModfStruct, GL_FrexpStruct, GL_PackSnorm4x8, GL_PackUnorm4x8, GL_PackSnorm2x16,
  GL_PackUnorm2x16, GL_PackHalf2x16, GL_PackDouble2x32, GL_UnpackSnorm2x16, GL_UnpackUnorm2x16, GL_UnpackHalf2x16,
  GL_UnpackSnorm4x8, GL_UnpackUnorm4x8, GL_UnpackDouble2x32, GL_Length, GL_Distance, GL_Cross, GL_Normalize,
  GL_FaceForward, GL_Reflect, GL_Refract
], [Pure]>;

def : TraitsOf<[CL_vloadn, CL_vload_half, CL_vload_halfn, CL_vloada_halfn, GL_InterpolateAtCentroid,
                GL_InterpolateAtSample, GL_InterpolateAtOffset], [ReadsOnly]>;

// These write through a pointer.
def : TraitsOf<[
  CL_fract, CL_frexp, CL_lgamma_r, CL_modf, CL_remquo, CL_sincos, CL_vstoren, CL_vstore_half, CL_vstore_half_r,
  CL_vstore_halfn, CL_vstore_halfn_r, CL_vstorea_halfn, CL_vstorea_halfn_r, CL_printf, CL_prefetch, GL_Modf, GL_Frexp
], []>;
