// Types, constants, global variables and decorations. The result of a type's instruction is the type.
include "signatures/images.td"

//===-- Types --===//

def : Signature<[OpTypeVoid, OpTypeBool, OpTypeInt, OpTypeFloat, OpTypeOpaque, OpTypeSampler, OpTypeEvent,
                 OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypePipe, OpTypePipeStorage, OpTypeNamedBarrier,
                 OpTypeRayQueryKHR, OpTypeAccelerationStructureKHR, OpTypeHitObjectEXT], (outs)>;
def : Signature<[OpTypeVectorIdEXT], (outs),
                (ins (AType Both<Plain, Scalar>), (All ConstantWord, (NoneOf (All Known, (Among 0)))))>;
def : Signature<[OpTypeVector], (outs (Counts 2, 3, 4, 8, 16)), (ins (AType))>;
def : Signature<[OpTypeMatrix], (outs), (ins (AType FloatVector), (Between 2, 4))>;
def : Signature<[OpTypeFunction], (outs), (ins (Rest (AType)))>;
def : Signature<[OpTypePointer], (outs), (ins
  (All (OpenCL (NoneOf (Among StorageClass_PhysicalStorageBuffer))),
       (Vulkan (Says "has no such storage class on Vulkan",
                     (NoneOf (Among StorageClass_CrossWorkgroup, StorageClass_Generic, StorageClass_CodeSectionINTEL,
                                    StorageClass_DeviceOnlyALTERA, StorageClass_HostOnlyALTERA)))),
       (If (Among StorageClass_PhysicalStorageBuffer), (Also ResultType, LaidOut)),
       (If (Also ResultType, (PointerTo (Contains RayObject))),
           (Says "can point to a ray query or a hit object only in an invocation's own memory",
                 (Among StorageClass_Function, StorageClass_Private)))),
  (AType NoLogicalPointer))>;

defvar RuntimeArray = (Declared OpTypeRuntimeArray);
defvar Element = (AType (NoneOf void), NoLogicalPointer, (Vulkan (NoneOf RuntimeArray)));
def : Signature<[OpTypeArray], (outs), (ins Element, (All ScalarInt, Constant, (NoneOf (All Known, (Among 0)))))>;
def : Signature<[OpTypeRuntimeArray], (outs), (ins Element)>;
def : Signature<[OpTypeStruct], (outs),
  (ins (Rest (AType NoLogicalPointer,
                    (Says "cannot hold a block", (NoneOf (All (Also ResultType, Block), (Contains Block)))),
                    (Vulkan (Says "cannot hold an image or a sampler on Vulkan",
                                  (NoneOf (Contains Either<[Image, Sampler, SampledImage]>)))))))>;
def : Signature<[OpTypeCooperativeMatrixKHR], (outs (Vulkan VulkanModel)),
  (ins (AType Both<Numeric, Scalar>),
       (All ConstantWord, (Among Scope_Workgroup, Scope_Subgroup), (Vulkan (Among Scope_Subgroup))),
       (All ScalarInt, Constant), (All ScalarInt, Constant), (All ScalarInt, Constant))>;

defvar Wide64 = (Field Format, ImageFormat_R64i, ImageFormat_R64ui);
def : Signature<[OpTypeImage], (outs
  (If IsAttachment, (Says "is an attachment only with Sampled 2, no format and no layers",
                          (Field Sampled, 2), (Field Format, ImageFormat_Unknown), Flat)),
  (PlainImages (If (Field Arrayed, 1), (Field Dim, Dim_1D, Dim_2D))),
  (Vulkan (Says "needs a Sampled of 1 or 2 on Vulkan", (Field Sampled, 1, 2)),
          (If (NoneOf (Field Format, ImageFormat_Unknown)), (Says "has a format that does not fit its texels",
            (OneOf (All (Field Format, SignedFormats, UnsignedFormats), (Texels Integer)),
                   (All (NoneOf (Field Format, SignedFormats, UnsignedFormats)), (Texels f32))),
            (OneOf (All Wide64, (Texels (Wide 64))), (All (NoneOf Wide64), (Texels (Wide 32)))))))),
  (ins (AType (Vulkan (OneOf f32, (All Integer, (Wide 32, 64))))))>;
def : Signature<[OpTypeSampledImage], (outs),
                (ins (AType (Says "needs an image that can be sampled", (Field Sampled, 0, 1),
                                  (NoneOf (All (Since 6), (Field Dim, Dim_Buffer))))))>;

//===-- Constants --===//

def : Signature<[OpConstant, OpSpecConstant], (outs Both<Numeric, Scalar>)>;
def : Signature<[OpConstantTrue, OpConstantFalse, OpSpecConstantTrue, OpSpecConstantFalse], (outs i1)>;
def : Signature<[OpConstantComposite], (outs Constituents, (If Vector, (Also $first, Scalar))), (ins Value:$first)>;
def : Signature<[OpConstantNull], (outs (Says "cannot have this type", (NoneOf Physical,
  (Contains (OneOf Image, Sampler, SampledImage, RuntimeArray,
                   (Declared OpTypeOpaque, OpTypePipe, OpTypePipeStorage, OpTypeNamedBarrier, OpTypeRayQueryKHR,
                             OpTypeAccelerationStructureKHR, OpTypeHitObjectEXT))))))>;
def : Signature<[OpConstantCompositeReplicateEXT], (outs (OneOf Vector, Matrix, (Declared OpTypeArray))),
                (ins (All Component, Known))>;
def : Signature<[OpSpecConstantCompositeReplicateEXT], (outs (OneOf Vector, Matrix, (Declared OpTypeArray))),
                (ins (All Component, Constant))>;
def : Signature<[OpConstantDataKHR, OpSpecConstantDataKHR],
                (outs (Declared OpTypeArray), (Elements ScalarInt), (NoneOf Spaced), Fills), (ins (Rest Literal))>;
def : Signature<[OpConstantSampler], (outs Sampler)>;
def : Signature<[OpConstantPipeStorage], (outs (Declared OpTypePipeStorage))>;
def : Signature<[OpConstantFunctionPointerINTEL], (outs (PointerTo (Declared OpTypeFunction))), (ins Callee)>;

//===-- Global variables, by storage class. Their operand is the initializer. --===//

defvar NoInitial = (ins (Says "memory cannot have an initializer", (OneOf)));
defvar Bound = (Says "variable needs a DescriptorSet and a Binding",
                     (Decorated Decoration_DescriptorSet), (Decorated Decoration_Binding));
defvar Fixed = (Says "variable cannot hold an array of no fixed length", (PointerTo (NoneOf Unsized)));
defvar NoMatrices = (Says "variable cannot hold a cooperative matrix",
                          (PointerTo (NoneOf (Contains CooperativeMatrix))));
defvar AnyArray = Types<["Array"]>;
defvar Blocks = (Says "variable is a block, or an array of them",
                      (PointerTo (OneOf Block, (All AnyArray, (Elements Block)))));
defvar Resource = (OneOf Image, Sampler, SampledImage, (Declared OpTypeAccelerationStructureKHR));

def : EnumerantSignature<[StorageClass_CrossWorkgroup, StorageClass_DeviceOnlyALTERA, StorageClass_HostOnlyALTERA,
                          StorageClass_CodeSectionINTEL], (outs NoMatrices), (ins (PointeeOf ResultType))>;
def : EnumerantSignature<[StorageClass_Private], (outs Fixed, OwnMemory), (ins (PointeeOf ResultType))>;
def : EnumerantSignature<[StorageClass_Workgroup],
  (outs NoMatrices, (Vulkan Fixed, NotLaidOut, (PointerTo (NoneOf (Contains Block))), (Stages Workgroups))),
  (ins (All (PointeeOf ResultType), (Vulkan (Says "memory can start only as zeros", (MadeBy OpConstantNull)))))>;
def : EnumerantSignature<[StorageClass_UniformConstant], (outs NoMatrices, (Vulkan Bound, NotLaidOut,
  (Says "variable is an image or a sampler on Vulkan, or an array of them",
        (PointerTo (OneOf Resource, (All AnyArray, (Elements Resource))))))), (ins (PointeeOf ResultType))>;
def : EnumerantSignature<[StorageClass_StorageBuffer], (outs Bound, Blocks, LaidOut), NoInitial>;
def : EnumerantSignature<[StorageClass_Uniform], (outs Bound, Blocks, LaidOut,
  (Says "block cannot hold an array of no fixed length",
        (PointerTo (NoneOf (Contains (All Block, Unsized)))))), NoInitial>;
def : EnumerantSignature<[StorageClass_PushConstant],
                         (outs (Says "variable is a block", (PointerTo Block)), Fixed, LaidOut), NoInitial>;

defvar Varying = (If (NoneOf (Decorated Decoration_BuiltIn)),
  (Says "variable holds a boolean only as a built-in", (PointerTo (NoneOf (Contains Bool)))),
  (Vulkan (Says "variable holds numbers, of up to four lanes",
                (PointerTo (NoneOf (Contains (OneOf Pointer, AnyBF16, RuntimeArray, (NoneOf UpToFour),
                                                    (All Handle, (NoneOf Matrix))))))),
          NotLaidOut));
def : EnumerantSignature<[StorageClass_Input], (outs NoMatrices, Varying), NoInitial>;
def : EnumerantSignature<[StorageClass_Output], (outs Varying,
  (Stages ExecutionModel_Vertex, ExecutionModel_TessellationControl, ExecutionModel_TessellationEvaluation,
          ExecutionModel_Geometry, ExecutionModel_Fragment, ExecutionModel_MeshEXT)),
  (ins (All (PointeeOf ResultType), (Says "variable of a mesh shader cannot have an initializer",
                                          (NoneOf (All Reached, (Stages ExecutionModel_MeshEXT))))))>;

// What one shader hands to another by its type.
class Handed<Enumerant space, string who, list<Enumerant> stages> : EnumerantSignature<[space],
  (outs (Says "is for " # who, (Stages stages)), Fixed, NotLaidOut,
        (Says "variable holds numbers and matrices", (PointerTo (NoneOf (Contains Handle, (NoneOf Matrix)))))),
  NoInitial>;
defvar AnyTracer = "ray generation, closest-hit and miss shaders";
def : Handed<StorageClass_RayPayloadKHR, AnyTracer, Tracers>;
def : Handed<StorageClass_HitObjectAttributeEXT, AnyTracer, Tracers>;
def : Handed<StorageClass_IncomingRayPayloadKHR, "any-hit, closest-hit and miss shaders", Hits # [ExecutionModel_MissKHR]>;
def : Handed<StorageClass_HitAttributeKHR, "intersection, any-hit and closest-hit shaders", Intersections>;
def : Handed<StorageClass_CallableDataKHR, "callable, " # AnyTracer, Tracers # [ExecutionModel_CallableKHR]>;
def : Handed<StorageClass_IncomingCallableDataKHR, "callable shaders", [ExecutionModel_CallableKHR]>;
def : Handed<StorageClass_TaskPayloadWorkgroupEXT, "task and mesh shaders",
             [ExecutionModel_TaskEXT, ExecutionModel_MeshEXT]>;
def : EnumerantSignature<[StorageClass_ShaderRecordBufferKHR],
  (outs (Says "is for the shaders of a ray pipeline", (Stages RayStages)),
        (Says "variable is a block", (PointerTo Block)), LaidOut), NoInitial>;
def : EnumerantSignature<[StorageClass_TileImageEXT],
  (outs InFragment, (Says "variable is a tile image", (PointerTo Image, TileImage)), (Decorated Decoration_Location)),
  NoInitial>;

//===-- Decorations. One that is not here may be on anything. --===//

defvar OnVariable = (MadeBy OpVariable);
defvar OnMember = (MadeBy OpTypeStruct);
defvar OnWholeMemory = (All (MadeBy OpVariable, OpFunctionParameter), Address);
defvar OnMemory = (If (NoneOf OnMember), OnWholeMemory);
defvar OnInterface = (If (NoneOf OnMember), OnWholeMemory, (Vulkan (Into StorageClass_Input, StorageClass_Output)));
defvar InFunction = (Says "is for what a function computes",
                          (NoneOf OnMember, (MadeBy OpFunction), (All OnVariable, (NoneOf FunctionPtr))));
defvar NotWithVulkanModel = (Says "cannot be used with the Vulkan memory model", (NoneOf VulkanModel));
class Decorates<list<Enumerant> decorations, dag target, dag operands = (ins)>
  : EnumerantSignature<decorations, (outs target), operands>;

def : Decorates<[Decoration_SpecId, Decoration_Block, Decoration_BufferBlock, Decoration_GLSLShared,
                 Decoration_GLSLPacked,
                 Decoration_CPacked, Decoration_ArrayStride, Decoration_ArrayStrideIdEXT, Decoration_OffsetIdEXT,
                 Decoration_UTFEncodedKHR, Decoration_SaturatedToLargestFloat8NormalConversionEXT],
                (Says "is part of a type or a constant in MIR, and no decoration", (OneOf))>;
def : Decorates<[Decoration_RowMajor, Decoration_MatrixStride], OnMember>;
def : Decorates<[Decoration_ColMajor],
                (All OnMember, (Says "excludes RowMajor", (NoneOf (Decorated Decoration_RowMajor))))>;
def : Decorates<[Decoration_Offset], (Says "is written as a member's offset in MIR", (NoneOf OnMember))>;
def : Decorates<[Decoration_SaturatedConversion, Decoration_FuncParamAttr, Decoration_LinkageAttributes,
                 Decoration_NoContraction, Decoration_Alignment, Decoration_MaxByteOffset, Decoration_NonUniform],
                (NoneOf OnMember)>;
def : Decorates<[Decoration_NoPerspective, Decoration_Flat, Decoration_Centroid, Decoration_Sample],
  (All OnInterface, (Vulkan (Says "is not for a vertex shader's inputs or a fragment shader's outputs",
    (If (Into StorageClass_Input), (NoneOf (All Reached, (Stages ExecutionModel_Vertex)))),
    (If (Into StorageClass_Output), (NoneOf (All Reached, InFragment))))))>;
def : Decorates<[Decoration_Invariant], (All OnInterface, (MadeBy OpVariable, OpTypeStruct))>;
def : Decorates<[Decoration_Stream, Decoration_XfbBuffer, Decoration_XfbStride], OnMemory>;
class PassedBy<Enumerant decoration, string what, Enumerant from, Enumerant to> : Decorates<[decoration], (All OnMemory,
  (Says "is for " # what, (If (Into StorageClass_Output), (Stages from)), (If (Into StorageClass_Input), (Stages to))))>;
def : PassedBy<Decoration_Patch, "what a tessellation control shader passes to an evaluation shader",
               ExecutionModel_TessellationControl, ExecutionModel_TessellationEvaluation>;
def : PassedBy<Decoration_PerPrimitiveEXT, "what a mesh shader passes to a fragment shader", ExecutionModel_MeshEXT,
               ExecutionModel_Fragment>;
def : Decorates<[Decoration_Aliased, Decoration_RestrictPointer, Decoration_AliasedPointer], OnWholeMemory>;
def : Decorates<[Decoration_Restrict],
                (All OnMemory, (Says "excludes Aliased", (NoneOf (Decorated Decoration_Aliased))))>;
def : Decorates<[Decoration_Volatile, Decoration_Coherent], (All OnMemory, NotWithVulkanModel)>;
def : Decorates<[Decoration_NonWritable], (If (NoneOf OnMember), OnMemory, (Says "is for a buffer or a storage image",
  (OneOf (Into StorageClass_StorageBuffer, StorageClass_Uniform),
         (Into StorageClass_ShaderRecordBufferKHR), (PointerTo (Contains Image, (Field Sampled, 0, 2))),
         (All (Since 4), OnVariable, (Into StorageClass_Function, StorageClass_Private)))))>;
def : Decorates<[Decoration_NonReadable], (If (NoneOf OnMember), OnMemory, (Says "is for a buffer or a storage image",
  (OneOf (Into StorageClass_StorageBuffer, StorageClass_Uniform),
         (PointerTo (Contains Image, (Field Sampled, 0, 2))))))>;
def : Decorates<[Decoration_Constant], OnVariable>;
def : Decorates<[Decoration_BuiltIn], (All OnVariable, (NoneOf FunctionPtr),
  (Vulkan (Says "excludes a location", (NoneOf (Decorated Decoration_Location, Decoration_Component)))))>;
def : Decorates<[Decoration_Location], (All OnInterface, (MadeBy OpVariable, OpTypeStruct))>;
def : Decorates<[Decoration_Location], (All OnVariable,
  (Into StorageClass_RayPayloadKHR, StorageClass_IncomingRayPayloadKHR, StorageClass_CallableDataKHR,
        StorageClass_IncomingCallableDataKHR, StorageClass_HitObjectAttributeEXT, StorageClass_TileImageEXT))>;
def : Decorates<[Decoration_Component],
                (All OnInterface, (OneOf OnMember, (Into StorageClass_Input, StorageClass_Output))),
                (ins (Vulkan (Between 0, 3)))>;
def : Decorates<[Decoration_Index], (All OnVariable, (Vulkan (Into StorageClass_Output), InFragment))>;
def : Decorates<[Decoration_Binding, Decoration_DescriptorSet], (All OnVariable,
  (Vulkan (Into StorageClass_StorageBuffer, StorageClass_Uniform, StorageClass_UniformConstant)))>;
def : Decorates<[Decoration_InputAttachmentIndex], (All OnVariable, (Vulkan ConstantPtr))>;
def : Decorates<[Decoration_PerVertexKHR],
                (All OnVariable, (Into StorageClass_Input), (PointerTo AnyArray), InFragment)>;
def : Decorates<[Decoration_Uniform, Decoration_UniformId], (All Value, InFunction), (ins ExecutionScope)>;
def : Decorates<[Decoration_NoSignedWrap, Decoration_NoUnsignedWrap],
                (MadeBy OpIAdd, OpISub, OpIMul, OpShiftLeftLogical, OpSNegate, CL_s_abs, GL_SAbs)>;
def : Decorates<[Decoration_FPRoundingMode], (All (Vulkan (Says "is not for shaders", (OneOf))),
  (MadeBy OpFConvert, OpConvertFToU, OpConvertFToS, OpConvertSToF, OpConvertUToF))>;
def : Decorates<[Decoration_FPFastMathMode],
                (All (NoneOf OnMember), (Says "excludes NoContraction", (NoneOf (Decorated Decoration_NoContraction)))),
                (ins (If (HasAny FPFastMathMode_AllowTransform), (HasAny FPFastMathMode_AllowReassoc),
                         (HasAny FPFastMathMode_AllowContract)))>;
def : Decorates<[Decoration_AliasScopeINTEL, Decoration_NoAliasINTEL], (NoneOf OnMember),
                (ins (MadeBy OpAliasScopeListDeclINTEL))>;
def : Decorates<[Decoration_AlignmentId, Decoration_MaxByteOffsetId], InFunction, (ins (All ScalarInt, Constant))>;
