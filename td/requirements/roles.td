// Groups of instructions that the printer treats alike, and the enumerants that it may leave out.
#ifndef REQUIREMENTS_ROLES_TD
#define REQUIREMENTS_ROLES_TD
include "requirements/situations.td"

// The instructions listed, and all of the Sets, which are extended sets or the grammar's classes of core instructions.
class Role<list<SpirvOp> ops, list<string> sets = []> {
  list<SpirvOp> Ops = ops;
  list<string> Sets = sets;
}

defvar FloatArithmetic = [OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFMod];
defvar FloatProducts = [OpDot, OpVectorTimesScalar, OpMatrixTimesScalar, OpVectorTimesMatrix, OpMatrixTimesVector,
                        OpMatrixTimesMatrix, OpOuterProduct];
defvar FloatTests = [
  OpFOrdEqual, OpFUnordEqual, OpFOrdNotEqual, OpFUnordNotEqual, OpFOrdLessThan, OpFUnordLessThan, OpFOrdGreaterThan,
  OpFUnordGreaterThan, OpFOrdLessThanEqual, OpFUnordLessThanEqual, OpFOrdGreaterThanEqual, OpFUnordGreaterThanEqual,
  OpOrdered, OpUnordered, OpIsNan, OpIsInf
];

def TakesNoSignedWrap : Role<[OpIAdd, OpISub, OpIMul, OpShiftLeftLogical, OpSNegate]>;
def TakesNoUnsignedWrap : Role<[OpIAdd, OpISub, OpIMul, OpShiftLeftLogical]>;
def TakesRoundingMode : Role<[OpFConvert, OpConvertFToU, OpConvertFToS, OpConvertSToF, OpConvertUToF]>;
def TakesSaturation : Role<[OpConvertFToU, OpConvertFToS, OpUConvert, OpSConvert]>;
defvar IntegerConversions = [OpConvertFToU, OpConvertFToS, OpConvertSToF, OpConvertUToF];
// Without it a driver drops a conversion and its reverse, or a function and its inverse.
def TakesNoContraction
  : Role<FloatArithmetic # FloatProducts # IntegerConversions # [OpFConvert, OpFmaKHR], ["GLSL.std.450"]>;
// It only picks an operand or clears a sign, so there is no rounding for NoContraction to keep.
def NeverRounds : Role<[GL_FAbs, GL_NMin, GL_NMax, GL_NClamp]>;
// LLVM has no fast-math flags for these, so their absence is no reason to preserve special values everywhere.
def ConvertsIntegers : Role<IntegerConversions>;
// Under SPV_KHR_float_controls2, all that SeesSpecialFloats takes it too.
def TakesFastMathMode : Role<FloatArithmetic>;
// Its result depends on whether NaNs, infinities and signed zeros are kept.
def SeesSpecialFloats : Role<FloatArithmetic # FloatProducts # FloatTests # IntegerConversions #
                             [OpFNegate, OpFConvert, OpFmaKHR], ["GLSL.std.450", "OpenCL.std"]>;

// All that Vulkan's 8-bit and 16-bit storage capabilities allow on their own.
def OnlyMovesNumbers : Role<[OpLoad, OpStore, OpCopyObject, OpFConvert, OpUConvert, OpSConvert]>;
// If it gives a pointer, that is a variable pointer.
def GivesVariablePointer : Role<[OpSelect, OpPhi, OpFunctionCall, OpPtrAccessChain, OpLoad]>;
def TakesVariablePointers : Role<[OpPtrEqual, OpPtrNotEqual, OpPtrDiff]>;
def WalksIntoPointer : Role<[OpAccessChain, OpInBoundsAccessChain]>;
def AccessesImage : Role<[OpImageRead, OpImageSparseRead, OpImageWrite, OpImageSampleExplicitLod, OpImageQuerySizeLod]>;
def DependsOnType : Role<[
  OpAtomicLoad, OpAtomicStore, OpAtomicExchange, OpAtomicCompareExchange, OpAtomicCompareExchangeWeak,
  OpAtomicIIncrement, OpAtomicIDecrement, OpAtomicIAdd, OpAtomicISub, OpAtomicSMin, OpAtomicUMin, OpAtomicSMax,
  OpAtomicUMax, OpAtomicAnd, OpAtomicOr, OpAtomicXor, OpAtomicFAddEXT, OpAtomicFMinEXT, OpAtomicFMaxEXT, OpDot,
  OpTypeCooperativeMatrixKHR
] # IntegerDotProducts>;
def ReducesGroup : Role<[
  OpGroupNonUniformIAdd, OpGroupNonUniformFAdd, OpGroupNonUniformIMul, OpGroupNonUniformFMul, OpGroupNonUniformSMin,
  OpGroupNonUniformUMin, OpGroupNonUniformFMin, OpGroupNonUniformSMax, OpGroupNonUniformUMax, OpGroupNonUniformFMax,
  OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseXor, OpGroupNonUniformLogicalAnd,
  OpGroupNonUniformLogicalOr, OpGroupNonUniformLogicalXor
]>;
def SpansSubgroup : Role<[OpGroupNonUniformRotateKHR], ["Non-Uniform"]>;
def AccessesAtomically : Role<[], ["Atomic"]>;
def Broadcasts : Role<[OpGroupNonUniformBroadcast, OpGroupNonUniformQuadBroadcast]>;
// The branch must follow with nothing between.
def PrecedesBranch : Role<[OpSelectionMerge, OpLoopMerge, OpLoopControlINTEL]>;
// The handles that have a null value.
def HasNull : Role<[OpTypeEvent, OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypeCooperativeMatrixKHR,
                    OpTypeCooperativeMatrixNV, OpTypeVectorIdEXT, OpTypeMatrix]>;
// It is a declaration as it stands, and not inside OpSpecConstantOp.
def DeclaresConstant : Role<[
  OpUndef, OpConstantTrue, OpConstantFalse, OpConstant, OpConstantComposite, OpConstantSampler, OpConstantNull,
  OpConstantCompositeReplicateEXT, OpConstantSizeOfEXT, OpConstantDataKHR, OpConstantCompositeContinuedINTEL,
  OpConstantPipeStorage, OpConstantFunctionPointerINTEL, OpConstantStringAMDX, OpSpecConstantCompositeReplicateEXT,
  OpSpecConstantDataKHR
]>;
def LocatesVariable : Role<[DebugDeclare, DebugValue]>;
def DeclaresAliasing : Role<[OpAliasDomainDeclINTEL, OpAliasScopeDeclINTEL, OpAliasScopeListDeclINTEL]>;

// One id may have several of each of these, with different first operands, and only one of any other mode or
// decoration. That is spirv-val's rule, which also holds a pointer to one cache control of each kind.
def Repeatable {
  list<Enumerant> Enumerants = [
    Decoration_FuncParamAttr, Decoration_UserSemantic,
    ExecutionMode_DenormPreserve, ExecutionMode_DenormFlushToZero, ExecutionMode_SignedZeroInfNanPreserve,
    ExecutionMode_RoundingModeRTE, ExecutionMode_RoundingModeRTZ, ExecutionMode_RoundingModeRTPINTEL,
    ExecutionMode_RoundingModeRTNINTEL, ExecutionMode_FloatingPointModeALTINTEL,
    ExecutionMode_FloatingPointModeIEEEINTEL, ExecutionMode_FPFastMathDefault
  ];
}

// An enumerant that is not listed here is required: if the target lacks it, that is an error.
class Dispensable<list<Enumerant> enumerants, list<string> kinds = []> {
  list<Enumerant> Enumerants = enumerants;
  list<string> Kinds = kinds;
}

// Found by the compiler: printed only if that raises no version.
def Hint : Dispensable<[
  Decoration_NoSignedWrap, Decoration_NoUnsignedWrap, Decoration_Alignment, Decoration_MaxByteOffset,
  Decoration_Constant, Decoration_FuncParamAttr, Decoration_FPFastMathMode, Decoration_CPacked,
  Decoration_RelaxedPrecision, Decoration_ReferencedIndirectlyINTEL, MemoryAccess_AliasScopeINTELMask,
  MemoryAccess_NoAliasINTELMask
]>;

// Asked for by the programmer: printed if the target has it, which for a kernel may raise the version to 1.4.
def Requested : Dispensable<[
  Decoration_UserSemantic, Decoration_AliasScopeINTEL, Decoration_NoAliasINTEL, Decoration_FPMaxErrorDecorationINTEL,
  Decoration_CacheControlLoadINTEL, Decoration_CacheControlStoreINTEL, ExecutionMode_LocalSizeHint,
  ExecutionMode_LocalSizeHintId, ExecutionMode_VecTypeHint, ExecutionMode_ContractionOff,
  ExecutionMode_MaxWorkgroupSizeINTEL, ExecutionMode_MaxWorkDimINTEL, ExecutionMode_NoGlobalOffsetINTEL,
  ExecutionMode_NumSIMDWorkitemsINTEL, ExecutionMode_SchedulerTargetFmaxMhzINTEL, Decoration_Binding,
  Decoration_DescriptorSet
], ["FunctionControl", "LoopControl"]>;

// Required on OpenCL, and left out on Vulkan.
def OpenCLOnly : Dispensable<[ExecutionMode_SubgroupSize]>;

#endif
