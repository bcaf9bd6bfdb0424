// The language of signatures. docs/signatures.md explains it.
#ifndef SIGNATURES_CLASSES_TD
#define SIGNATURES_CLASSES_TD

include "spvisel.td"

// `result` lists what the result must meet, and `operands` has one constraint for each operand in turn. An operand
// that is absent meets any. Where there are several signatures for one thing, it must fit one of them.
def outs;
class Demands<dag result, dag operands> {
  dag Result = result;
  dag Operands = operands;
  bit IsNode = 0;  // it stands outside functions
}
class Signature<list<SpirvOp> ops, dag result, dag operands = (ins)> : Demands<result, operands> {
  list<SpirvOp> Of = ops;
}
// For a generic instruction whose operands reach SPIR-V as they are.
class GenericSignature<list<GenericOp> ops, dag operands, dag result = (outs)> : Demands<result, operands> {
  list<GenericOp> Of = ops;
}
// For a decoration, a built-in or a storage class, the result is what has it.
class EnumerantSignature<list<Enumerant> enumerants, dag result, dag operands = (ins)> : Demands<result, operands> {
  list<Enumerant> Of = enumerants;
}
// For the instructions with no other signature whose names hold one of `parts`.
class Unconstrained<list<string> parts, dag result, dag operands> : Demands<result, operands> {
  list<string> Parts = parts;
}
// Extensions that build on SPIR-V 1.`minor`.
class ExtensionsSince<int minor, list<string> names> { int Minor = minor; list<string> Names = names; }

//===-- Sources: the type of something else. As a constraint, that very type. --===//

// $name, ResultType, SizeType, (ElementOf source), (MemberOf source, 0) and (Wider source) are as in rules.
def PointeeOf;     // (PointeeOf source)
def TexelOf;       // (TexelOf source): of an image or a sampled image
def Indexed;       // (Indexed source, 1): the part that the operands from that one on lead to
def ReturnedType;  // that of the function

//===-- Constraints --===//

// Also any set of types, Label, Literal, Callee, Text, NodeOperand, Constant, (Vulkan c...) and (OpenCL c...), which
// hold on the other API, and (Rest c...), whose constraints take the remaining operands in turn.
def All;
def OneOf;
def NoneOf;
def If;           // (If condition, c...)
def Also;         // (Also $other, c...): constrains another operand, or ResultType
def Says;         // (Says "why", c...): the message, after the name of the instruction
def PlainImages;  // (PlainImages c...): in the environments of that property

// Types. Also (LanesOf source) and (WidthOf source): as many, as wide; (PointerTo c...).
def SpaceOf;   // (SpaceOf source): a pointer into the same storage class
def BitsOf;    // (BitsOf source): as many bits in all
def Wide;      // (Wide 16, 32): the width of its numbers
def Counts;    // (Counts 2): how many lanes, columns or elements
def Into;      // (Into StorageClass_Input...)
def Declared;  // (Declared OpTypeEvent...)
def Fields;    // (Fields c, d): a struct of just these
def Elements;  // (Elements c...): of a scalar, the scalar
def Texels;    // (Texels c...): of an image or a sampled image
def Contains;  // (Contains c...): itself, or a member at any depth
def AType;     // (AType c...): an operand that is a type
def Block;     // a struct decorated so
def Spaced;    // a struct with offsets, or an array with a stride
def Field;     // (Field 1, values...): that operand of its type, or of a sampled image's image
def FieldOf;   // (FieldOf source, 2, 3): its type's operand 2 is that type's operand 3

// Coordinates, for the image of a source.
def Spans;     // (Spans source): a lane for each dimension
def Locates;   // (Locates source, extra): at least those, one for a layer, and `extra`
def Measures;  // (Measures source): as many lanes as its size has

// Numbers. What is not Known meets all the others.
def Known;      // a literal, or a constant that cannot be specialized
def Among;      // (Among values...)
def Between;    // (Between least, most)
def CountOf;    // (CountOf source): its number of lanes
def PowerOfTwo;
def HasAny;     // (HasAny bits...)
def HasNone;
def HasOnly;
def HasOneAtMost;
def With;       // (With MemoryAccess_Aligned, c): if a mask has that bit, a constraint for each of its parameters

// Surroundings.
def MadeBy;     // (MadeBy OpVariable...): the instruction that defines it; OpTypeStruct for a member
def Decorated;  // (Decorated Decoration_Binding...): the result has one of these
def Stages;     // (Stages ExecutionModel_Fragment...): each entry point that reaches it is one of these
def Reached;    // it is checked for some entry point, so that Stages means something
def Modes;      // (Modes least, most, ExecutionMode_Quads...): each has that many of these
def Stated;     // (Stated Capability_Int8...): the module asks for one of these outright
def Since;      // (Since 4): the target is at SPIR-V 1.4 or later

// What takes a loop over the operands is in Rust.
class OperandsRelation;
def Constituents : OperandsRelation;  // they make up the result
def ChosenLanes : OperandsRelation;   // the literals of a shuffle
def Arguments : OperandsRelation;     // they and the result fit the function that is called
def Counterpart : OperandsRelation;   // the result is another type with the same parts
def LastMember : OperandsRelation;    // the literal names a run-time array
def LaidOut : OperandsRelation;       // what the result points to has offsets and strides, which are sound
def Volume : OperandsRelation;        // their product fits in 32 bits
def UntypedPath : OperandsRelation;   // the indices lead into the type that is the first, which is laid out on Vulkan
def MeshCounts : OperandsRelation;    // they are no more than the mesh shader's modes allow
def Message : OperandsRelation;       // the value is a counterpart of the type
def Fills : OperandsRelation;         // the words are as many as the result takes
def OneMask : OperandsRelation;       // they have one set of memory operands at most

//===-- Common constraints --===//

// SPIR-V's integers may be marked as signed, and are not booleans. Few instructions take a bfloat.
def Integer : Either<[NonBoolInt, Types<["SignedInt"]>]>;
def Ieee : Types<["F16", "F32", "F64"]>;
def Numeric : Either<[Integer, Float]>;
def Plain : Either<[Numeric, Bool]>;
def Value : Either<[Plain, Pointer, Aggregate, Handle]>;
def ScalarInt : Both<Integer, Scalar>;
def ScalarUnsigned : Both<NonBoolInt, Scalar>;
def ScalarFloat : Both<Ieee, Scalar>;
def FloatVector : Both<Ieee, Vector>;
def UpToFour : Types<["Scalar", "V2", "V3", "V4"]>;
class Of<TypeConstraint elements, int lanes> : Both<elements, !cast<TypeConstraint>("Vector" # lanes)>;

defvar Words = (All Integer, (Wide 32));
defvar Word = (All ScalarInt, (Wide 32));
defvar ConstantWord = (All Word, Constant);
defvar ResultLanes = (LanesOf ResultType);
defvar ResultShape = (All ResultLanes, (WidthOf ResultType));
defvar Component = (ElementOf ResultType);
defvar Matrix = (Declared OpTypeMatrix);
defvar CooperativeMatrix = (Declared OpTypeCooperativeMatrixKHR);
defvar Point = Of<AnyF32, 3>;
defvar Transform = (All Matrix, (Counts 4), (Elements Point));
defvar Corners = (All (Declared OpTypeArray), (Counts 3), (Elements Point));

defvar Physical = (Into StorageClass_PhysicalStorageBuffer);
defvar Logical = (All Pointer, (NoneOf Physical));
defvar NoLogicalPointer = (Vulkan (Says "cannot take or give a logical pointer", (NoneOf Logical)));
defvar Writable = (Says "cannot write to read-only memory",
  (NoneOf (Into StorageClass_UniformConstant, StorageClass_Input, StorageClass_PushConstant, StorageClass_Uniform,
                StorageClass_ShaderRecordBufferKHR)));
defvar WritableHere = (All Writable,
  (If (Into StorageClass_HitAttributeKHR),
      (Says "can write a hit attribute only in an intersection shader", (Stages ExecutionModel_IntersectionKHR))),
  (If (Into StorageClass_TaskPayloadWorkgroupEXT),
      (Says "can write a task payload only in a task shader", (Stages ExecutionModel_TaskEXT))));
defvar RayObject = (Declared OpTypeRayQueryKHR, OpTypeHitObjectEXT);
defvar Unsized = (Contains (Declared OpTypeRuntimeArray));

defvar NotLaidOut = (Says "cannot have offsets or strides in this storage class",
                          (PointerTo (NoneOf (Contains Spaced))));
// One of each invocation's own.
defvar OwnMemory = (Vulkan (If (Since 5), NotLaidOut, (PointerTo (NoneOf (Contains Block)))));

defvar Workgroups = [ExecutionModel_GLCompute, ExecutionModel_TaskEXT, ExecutionModel_MeshEXT, ExecutionModel_TaskNV,
                     ExecutionModel_MeshNV];
defvar Tracers = [ExecutionModel_RayGenerationKHR, ExecutionModel_ClosestHitKHR, ExecutionModel_MissKHR];
defvar Hits = [ExecutionModel_AnyHitKHR, ExecutionModel_ClosestHitKHR];
defvar Intersections = [ExecutionModel_IntersectionKHR] # Hits;
defvar RayStages = Tracers # [ExecutionModel_IntersectionKHR, ExecutionModel_AnyHitKHR, ExecutionModel_CallableKHR];
defvar InFragment = (Stages ExecutionModel_Fragment);
defvar HasDerivatives = (Says "needs derivatives, which a fragment shader has, or a work-group with a derivative mode",
  (Stages ExecutionModel_Fragment, Workgroups),
  (OneOf InFragment, (Modes 1, 2, ExecutionMode_DerivativeGroupQuadsKHR, ExecutionMode_DerivativeGroupLinearKHR)));
defvar Interlocks = [
  ExecutionMode_PixelInterlockOrderedEXT, ExecutionMode_PixelInterlockUnorderedEXT,
  ExecutionMode_SampleInterlockOrderedEXT, ExecutionMode_SampleInterlockUnorderedEXT,
  ExecutionMode_ShadingRateInterlockOrderedEXT, ExecutionMode_ShadingRateInterlockUnorderedEXT
];
defvar VulkanModel = (Stated Capability_VulkanMemoryModel);

//===-- Scopes and memory semantics --===//

defvar Setting = (All Word, (Vulkan Known));
defvar AnyScope = (All Setting, (Between Scope_CrossDevice, Scope_ShaderCallKHR));
defvar ExecutionScope = (All AnyScope, (Vulkan (Among Scope_Workgroup, Scope_Subgroup),
  (If (Among Scope_Workgroup), (Stages Workgroups, ExecutionModel_TessellationControl))));
defvar MemoryScope = (All AnyScope,
  (If (All Known, (Among Scope_QueueFamily)), VulkanModel),
  (Vulkan (Between Scope_Device, Scope_ShaderCallKHR),
          (If (All Known, (Among Scope_ShaderCallKHR)), (Stages RayStages)),
          (If (Among Scope_Workgroup), (Stages Workgroups)),
          (If (All VulkanModel, (Among Scope_Device)), (Stated Capability_VulkanMemoryModelDeviceScope))));

defvar Acquiring = [MemorySemantics_Acquire, MemorySemantics_AcquireRelease];
defvar Releasing = [MemorySemantics_Release, MemorySemantics_AcquireRelease];
defvar Orders = Acquiring # Releasing # [MemorySemantics_SequentiallyConsistent];
defvar VulkanMemories = [MemorySemantics_UniformMemory, MemorySemantics_WorkgroupMemory, MemorySemantics_ImageMemory,
                         MemorySemantics_OutputMemory];
// They follow a scope called $scope.
defvar Semantics = (All Setting,
  (Says "takes memory semantics with one order at most", (HasOneAtMost Orders)),
  (OpenCL (Says "has no UniformMemory in a kernel", (HasNone MemorySemantics_UniformMemory))),
  (If (All Known, (HasAny MemorySemantics_OutputMemory, MemorySemantics_MakeAvailable, MemorySemantics_MakeVisible,
                          MemorySemantics_Volatile)),
      VulkanModel,
      (If (HasAny MemorySemantics_MakeAvailable), (HasAny Releasing)),
      (If (HasAny MemorySemantics_MakeVisible), (HasAny Acquiring))),
  (Vulkan (Says "cannot be sequentially consistent on Vulkan", (HasNone MemorySemantics_SequentiallyConsistent)),
          (Says "takes semantics with both an order and a kind of Vulkan's memory, or with neither",
                (OneOf (HasNone Orders, VulkanMemories), (All (HasAny Orders), (HasAny VulkanMemories)))),
          (Says "cannot order memory within one invocation",
                (OneOf (HasNone Orders), (NoneOf (Also $scope, (Among Scope_Invocation)))))));

#endif
