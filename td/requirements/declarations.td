// Which instructions declare something, and so stand outside functions; and which take an image in some way.
#ifndef REQUIREMENTS_DECLARATIONS_TD
#define REQUIREMENTS_DECLARATIONS_TD
include "requirements/roles.td"

// The grammar gives the vendors' types no class.
defvar VendorTypes = [
  OpTypeNodePayloadArrayAMDX, OpTypeTaskSequenceALTERA, OpTypeVmeImageINTEL, OpTypeAvcImePayloadINTEL,
  OpTypeAvcRefPayloadINTEL, OpTypeAvcSicPayloadINTEL, OpTypeAvcMcePayloadINTEL, OpTypeAvcMceResultINTEL,
  OpTypeAvcImeResultINTEL, OpTypeAvcImeResultSingleReferenceStreamoutINTEL,
  OpTypeAvcImeResultDualReferenceStreamoutINTEL, OpTypeAvcImeSingleReferenceStreaminINTEL,
  OpTypeAvcImeDualReferenceStreaminINTEL, OpTypeAvcRefResultINTEL, OpTypeAvcSicResultINTEL
];
def DeclaresType : Role<VendorTypes, ["Type-Declaration"]>;

// MIR has a spelling of its own for these types.
def DeclaresPlainType : Role<[
  OpTypeVoid, OpTypeBool, OpTypeInt, OpTypeFloat, OpTypeVector, OpTypeStruct,
  OpTypePointer, OpTypeForwardPointer, OpTypeFunction
]>;

// The printer alone writes these, from what the module declares.
def IsDeclaration : Role<VendorTypes # [
  OpFunction, OpFunctionParameter, OpFunctionEnd, OpLabel, OpName, OpMemberName, OpString, OpSource, OpSourceContinued,
  OpSourceExtension, OpModuleProcessed, OpConstantPipeStorage, OpConstantStringAMDX, OpSpecConstantStringAMDX,
  OpConstantFunctionPointerINTEL
], ["Type-Declaration", "Constant-Creation", "Annotation", "Mode-Setting", "Extension"]>;

// Of those, the constants that MIR spells with `expr`.
def IsSpelledAsExpression : Role<[
  OpConstantSampler, OpConstantPipeStorage, OpConstantCompositeReplicateEXT, OpSpecConstantCompositeReplicateEXT,
  OpConstantDataKHR, OpSpecConstantDataKHR, OpConstantSizeOfEXT
]>;

// The printer makes constants of their literals.
def TakesLiteralsAsIds : Role<[], ["NonSemantic.Shader.DebugInfo.100", "NonSemantic.DebugPrintf"]>;

// Only a variable holds one of these: it is neither loaded nor stored.
def DeclaresObject : Role<[OpTypeRayQueryKHR, OpTypeHitObjectEXT]>;
// Each of its pointers is to such an object, to a descriptor, or to a whole variable. The grammar has the instructions
// for rays and meshes in the class Reserved.
def TakesObjects : Role<[
  OpImageTexelPointer, OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR, OpUntypedPtrAccessChainKHR,
  OpUntypedArrayLengthKHR
], ["Reserved"]>;

def TakesSampledImage : Role<[], ["Image"]>;
def QueriesImage : Role<[
  OpImageQueryFormat, OpImageQueryOrder, OpImageQuerySizeLod, OpImageQuerySize, OpImageQueryLod, OpImageQueryLevels,
  OpImageQuerySamples
]>;

#endif
