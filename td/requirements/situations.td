// Capabilities that depend on types, which the grammar does not state.
//
// The printer describes a situation by a list of numbers. The first record whose Key matches says what is needed: any
// one of its capabilities. Where the module has none of them yet, the first that asks least of the target is declared.
#ifndef REQUIREMENTS_SITUATIONS_TD
#define REQUIREMENTS_SITUATIONS_TD
include "grammar/all.td"
include "devices/types.td"

class Situation;

class Need<Situation situation, list<int> key, string what, list<Enumerant> anyOf, int version = 10>
    : Availability<version, !foreach(capability, anyOf, capability.Symbol), [], []> {
  Situation When = situation;
  list<int> Key = key;
  // For messages.
  string What = what;
}

// In a key, AnyValue matches every number. A type is three numbers: one of these kinds, its width, and its lanes.
defvar AnyValue = -1;
defvar IntKind = 0;
defvar FloatKind = 1;
defvar BFloatKind = 2;
defvar PointerKind = 3;

//===-- Declaring a number: [kind, bits, whether the device computes with it]. One with no record cannot be declared. --===//

def DeclaresNumber : Situation;
class NumberNeed<int kind, int width, string what, list<Enumerant> anyOf> : Need<DeclaresNumber, [kind, width], what, anyOf>;

defvar Storage8 = [Capability_StorageBuffer8BitAccess, Capability_StoragePushConstant8];
defvar Storage16 = [Capability_StorageBuffer16BitAccess, Capability_StoragePushConstant16, Capability_StorageInputOutput16];

def : NumberNeed<IntKind, 32, "a 32-bit integer", []>;
def : NumberNeed<IntKind, 64, "a 64-bit integer", [Capability_Int64]>;
def : NumberNeed<IntKind, 16, "a 16-bit integer", [Capability_Int16] # Storage16>;
def : NumberNeed<IntKind, 8, "an 8-bit integer", [Capability_Int8] # Storage8>;
// SPV_INTEL_int4 allows no arithmetic, and no scalar in shared memory.
def : Need<DeclaresNumber, [IntKind, 4, 0], "a 4-bit integer", [Capability_Int4TypeINTEL]>;
def : NumberNeed<IntKind, AnyValue, "an integer of odd width", [Capability_ArbitraryPrecisionIntegersALTERA]>;
def : NumberNeed<FloatKind, 32, "a float", []>;
def : NumberNeed<FloatKind, 64, "a double", [Capability_Float64]>;
def : NumberNeed<FloatKind, 16, "a half", [Capability_Float16Buffer, Capability_Float16] # Storage16>;
def : NumberNeed<BFloatKind, 16, "a bfloat", [Capability_BFloat16TypeKHR]>;

//===-- Doing more with a narrow number than keeping it in a buffer: [kind, bits] --===//

def ComputesWithNumber : Situation;
def : Need<ComputesWithNumber, [IntKind, 8], "an 8-bit integer", [Capability_Int8]>;
def : Need<ComputesWithNumber, [IntKind, 16], "a 16-bit integer", [Capability_Int16]>;
def : Need<ComputesWithNumber, [FloatKind, 16], "a half", [Capability_Float16]>;

//===-- Keeping a narrow number in Vulkan's memory: [storage class, bits]. With no record it counts as computing. --===//

def StoresNumber : Situation;
class StorageNeed<Enumerant space, int width, Enumerant capability>
    : Need<StoresNumber, [space.Value, width], width # "-bit data in " # space.Symbol # " memory", [capability]>,
      StorableTypes<space, !if(!eq(width, 8), ["I8"], ["I16", "F16"]), [capability]>;

foreach space = [StorageClass_StorageBuffer, StorageClass_PhysicalStorageBuffer] in {
  def : StorageNeed<space, 8, Capability_StorageBuffer8BitAccess>;
  def : StorageNeed<space, 16, Capability_StorageBuffer16BitAccess>;
}
def : StorageNeed<StorageClass_Uniform, 8, Capability_UniformAndStorageBuffer8BitAccess>;
def : StorageNeed<StorageClass_Uniform, 16, Capability_UniformAndStorageBuffer16BitAccess>;
def : StorageNeed<StorageClass_PushConstant, 8, Capability_StoragePushConstant8>;
def : StorageNeed<StorageClass_PushConstant, 16, Capability_StoragePushConstant16>;
def : StorageNeed<StorageClass_Input, 16, Capability_StorageInputOutput16>;
def : StorageNeed<StorageClass_Output, 16, Capability_StorageInputOutput16>;

//===-- Declaring a vector: [kind, lanes] --===//

def DeclaresVector : Situation;
def : Need<DeclaresVector, [PointerKind, AnyValue], "a vector of pointers", [Capability_MaskedGatherScatterINTEL]>;
foreach lanes = [2, 3, 4] in
  def : Need<DeclaresVector, [AnyValue, lanes], "a vector", []>;
foreach lanes = [8, 16] in
  def : Need<DeclaresVector, [AnyValue, lanes], "a vector of " # lanes # " lanes",
             [Capability_Vector16, Capability_LongVectorEXT]>;
def : Need<DeclaresVector, [AnyValue, AnyValue], "a vector of odd length",
           [Capability_VectorAnyINTEL, Capability_LongVectorEXT]>;

//===-- An instruction on a type, that of its first operand or of what that points to: [opcode, kind, bits, lanes] --===//

def OperatesOn : Situation;
multiclass OperandNeed<list<SpirvOp> ops, list<int> type, string what, Enumerant capability> {
  foreach op = ops in
    def : Need<OperatesOn, [op.Number] # type, what, [capability]>;
}

defm : OperandNeed<[OpAtomicLoad, OpAtomicStore, OpAtomicExchange, OpAtomicCompareExchange, OpAtomicCompareExchangeWeak,
                    OpAtomicIIncrement, OpAtomicIDecrement, OpAtomicIAdd, OpAtomicISub, OpAtomicSMin, OpAtomicUMin,
                    OpAtomicSMax, OpAtomicUMax, OpAtomicAnd, OpAtomicOr, OpAtomicXor],
                   [IntKind, 64, 1], "a 64-bit atomic", Capability_Int64Atomics>;
foreach width = [16, 32, 64] in {
  defm : OperandNeed<[OpAtomicFAddEXT], [FloatKind, width, 1], "an atomic float addition",
                     !cast<Enumerant>("Capability_AtomicFloat" # width # "AddEXT")>;
  defm : OperandNeed<[OpAtomicFMinEXT, OpAtomicFMaxEXT], [FloatKind, width, 1], "an atomic float comparison",
                     !cast<Enumerant>("Capability_AtomicFloat" # width # "MinMaxEXT")>;
}
foreach lanes = [2, 4] in
  defm : OperandNeed<[OpAtomicFAddEXT, OpAtomicFMinEXT, OpAtomicFMaxEXT, OpAtomicExchange], [FloatKind, 16, lanes],
                     "an atomic on a vector of halves", Capability_AtomicFloat16VectorNV>;

defvar IntegerDotProducts = [OpSDot, OpUDot, OpSUDot, OpSDotAccSat, OpUDotAccSat, OpSUDotAccSat];
defm : OperandNeed<IntegerDotProducts, [IntKind, 32, 1], "a packed dot product", Capability_DotProductInput4x8BitPacked>;
defm : OperandNeed<IntegerDotProducts, [IntKind, 8, 4], "a dot product of bytes", Capability_DotProductInput4x8Bit>;
defm : OperandNeed<IntegerDotProducts, [], "an integer dot product", Capability_DotProductInputAll>;
defm : OperandNeed<[OpDot], [BFloatKind], "a dot product of bfloats", Capability_BFloat16DotProductKHR>;

defm : OperandNeed<[OpTypeCooperativeMatrixKHR], [BFloatKind], "a matrix of bfloats",
                   Capability_BFloat16CooperativeMatrixKHR>;
defm : OperandNeed<[OpTypeCooperativeMatrixKHR], [IntKind, 4], "a matrix of 4-bit integers",
                   Capability_Int4CooperativeMatrixINTEL>;

//===-- Broadcasting within a subgroup: [whether the source is a constant] --===//

def Broadcasting : Situation;
def : Need<Broadcasting, [0], "a source that is chosen at run time", [], 15>;

//===-- Printing: [the format's storage class] --===//

def Prints : Situation;
def : Need<Prints, [StorageClass_UniformConstant.Value], "a format", []>;
let Extensions = ["SPV_EXT_relaxed_printf_string_address_space"] in
  def : Need<Prints, [AnyValue], "a format outside constant memory", [], 0>;

//===-- Declaring an image: [is Vulkan, texel bits, dim, depth, arrayed, multisampled, sampled, format, access] --===//

class ImageNeed<Situation situation, string what, Enumerant capability, int vulkan = AnyValue, int width = AnyValue,
                int dim = AnyValue, int arrayed = AnyValue, int multisampled = AnyValue, int sampled = AnyValue,
                int access = AnyValue>
    : Need<situation, [vulkan, width, dim, AnyValue, arrayed, multisampled, sampled, AnyValue, access], what, [capability]>;

def DeclaresImageShape : Situation;
def : ImageNeed<DeclaresImageShape, "a 1D storage image", Capability_Image1D, dim = Dim_1D.Value, sampled = 2>;
def : ImageNeed<DeclaresImageShape, "a storage texel buffer", Capability_ImageBuffer, dim = Dim_Buffer.Value, sampled = 2>;
def : ImageNeed<DeclaresImageShape, "an array of storage cubes", Capability_ImageCubeArray, dim = Dim_Cube.Value,
                arrayed = 1, sampled = 2>;
def : ImageNeed<DeclaresImageShape, "an array of cubes", Capability_SampledCubeArray, dim = Dim_Cube.Value, arrayed = 1>;
def : ImageNeed<DeclaresImageShape, "a multisampled storage array", Capability_ImageMSArray, vulkan = 1, arrayed = 1,
                multisampled = 1, sampled = 2>;

def DeclaresImageAccess : Situation;
def : ImageNeed<DeclaresImageAccess, "a read-write image", Capability_ImageReadWrite, vulkan = 0,
                access = AccessQualifier_ReadWrite.Value>;
def : ImageNeed<DeclaresImageAccess, "an image", Capability_ImageBasic, vulkan = 0>;
def : ImageNeed<DeclaresImageAccess, "a multisampled storage image", Capability_StorageImageMultisample,
                multisampled = 1, sampled = 2>;

def DeclaresImageTexel : Situation;
def : ImageNeed<DeclaresImageTexel, "an image of 64-bit integers", Capability_Int64ImageEXT, width = 64>;

// [is Vulkan]
def DeclaresSampler : Situation;
def : Need<DeclaresSampler, [0], "a sampler", [Capability_ImageBasic]>;

//===-- Using an image: [opcode, is Vulkan, dim, format, whether a level other than 0 may be meant] --===//

def UsesImage : Situation;
def : Need<UsesImage, [OpImageRead.Number, 1, Dim_SubpassData.Value], "reading an attachment", []>;
foreach op = [OpImageRead, OpImageSparseRead] in
  def : Need<UsesImage, [op.Number, 1, AnyValue, ImageFormat_Unknown.Value], "reading an image with no format",
             [Capability_StorageImageReadWithoutFormat]>;
def : Need<UsesImage, [OpImageWrite.Number, 1, AnyValue, ImageFormat_Unknown.Value], "writing an image with no format",
           [Capability_StorageImageWriteWithoutFormat]>;
def : Need<UsesImage, [AnyValue, 0, AnyValue, AnyValue, 1], "a mipmap level", [Capability_ImageMipmap]>;

//===-- Using a built-in variable on Vulkan: [built-in, execution model] --===//

def UsesBuiltIn : Situation;
class StageNeed<Enumerant builtIn, Enumerant model, Enumerant capability>
  : Need<UsesBuiltIn, [builtIn.Value, model.Value], builtIn.Symbol # " in a " # model.Symbol # " shader", [capability]>;
def : StageNeed<BuiltIn_PointSize, ExecutionModel_Geometry, Capability_GeometryPointSize>;
foreach model = [ExecutionModel_TessellationControl, ExecutionModel_TessellationEvaluation] in
  def : StageNeed<BuiltIn_PointSize, model, Capability_TessellationPointSize>;
foreach model = [ExecutionModel_Vertex, ExecutionModel_TessellationEvaluation] in
foreach builtIn = [BuiltIn_Layer, BuiltIn_ViewportIndex] in
  def : StageNeed<builtIn, model, Capability_ShaderViewportIndexLayerEXT>;

//===-- Choosing a descriptor at run time: [storage class, dim, sampled, is non-uniform] --===//

def IndexesDescriptors : Situation;
multiclass DescriptorNeed<string kind, Enumerant space, int dim = AnyValue, int sampled = AnyValue> {
  def : Need<IndexesDescriptors, [space.Value, dim, sampled, 0], "indexing an array of descriptors",
             [!cast<Enumerant>("Capability_" # kind # "ArrayDynamicIndexing")]>;
  def : Need<IndexesDescriptors, [space.Value, dim, sampled, 1], "a non-uniform index into an array of descriptors",
             [!cast<Enumerant>("Capability_" # kind # "ArrayNonUniformIndexing")]>;
}

defm : DescriptorNeed<"UniformBuffer", StorageClass_Uniform>;
defm : DescriptorNeed<"StorageBuffer", StorageClass_StorageBuffer>;
defm : DescriptorNeed<"InputAttachment", StorageClass_UniformConstant, Dim_SubpassData.Value>;
defm : DescriptorNeed<"StorageTexelBuffer", StorageClass_UniformConstant, Dim_Buffer.Value, 2>;
defm : DescriptorNeed<"UniformTexelBuffer", StorageClass_UniformConstant, Dim_Buffer.Value>;
defm : DescriptorNeed<"StorageImage", StorageClass_UniformConstant, AnyValue, 2>;
defm : DescriptorNeed<"SampledImage", StorageClass_UniformConstant>;

//===-- A pointer of Vulkan's that is known only at run time: [storage class]. One with no record is refused. --===//

def ChoosesPointer : Situation;
def : Need<ChoosesPointer, [StorageClass_PhysicalStorageBuffer.Value], "a device address", []>;
def : Need<ChoosesPointer, [StorageClass_StorageBuffer.Value], "a variable pointer into a buffer",
           [Capability_VariablePointersStorageBuffer]>;
def : Need<ChoosesPointer, [StorageClass_Workgroup.Value], "a variable pointer into workgroup memory",
           [Capability_VariablePointers]>;

//===-- An instruction in a constant expression: [opcode, is Vulkan]. One with no record is refused. --===//

def Specializes : Situation;
def : Need<Specializes, [OpUConvert.Number, 1], "a constant expression", [], 14>;
foreach op = [
  OpSConvert, OpUConvert, OpFConvert, OpSNegate, OpNot, OpIAdd, OpISub, OpIMul, OpUDiv, OpSDiv, OpUMod, OpSRem, OpSMod,
  OpShiftRightLogical, OpShiftRightArithmetic, OpShiftLeftLogical, OpBitwiseOr, OpBitwiseXor, OpBitwiseAnd,
  OpVectorShuffle, OpCompositeExtract, OpCompositeInsert, OpLogicalOr, OpLogicalAnd, OpLogicalNot, OpLogicalEqual,
  OpLogicalNotEqual, OpSelect, OpIEqual, OpINotEqual, OpULessThan, OpSLessThan, OpUGreaterThan, OpSGreaterThan,
  OpULessThanEqual, OpSLessThanEqual, OpUGreaterThanEqual, OpSGreaterThanEqual, OpQuantizeToF16,
  OpCooperativeMatrixLengthKHR
] in
  def : Need<Specializes, [op.Number], "a constant expression", []>;
foreach op = [
  OpConvertFToS, OpConvertSToF, OpConvertFToU, OpConvertUToF, OpConvertPtrToU, OpConvertUToPtr, OpGenericCastToPtr,
  OpPtrCastToGeneric, OpBitcast, OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFMod, OpAccessChain,
  OpInBoundsAccessChain, OpPtrAccessChain, OpInBoundsPtrAccessChain
] in
  def : Need<Specializes, [op.Number, 0], "a constant expression", []>;

#endif
