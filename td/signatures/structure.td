// Composites, memory and control flow.
include "signatures/classes.td"

//===-- Composites --===//

defvar Movable = (All Value, NoLogicalPointer);
def : Signature<[OpUndef, OpPoisonKHR], (outs Movable)>;
def : Signature<[OpCopyObject, OpFreezeKHR, OpArithmeticFenceEXT], (outs Value), (ins ResultType)>;
def : Signature<[OpCopyLogical], (outs Aggregate, Counterpart), (ins Aggregate)>;
def : Signature<[OpVectorExtractDynamic], (outs (ElementOf $v)), (ins Vector:$v, ScalarInt)>;
def : Signature<[OpVectorInsertDynamic], (outs Vector), (ins ResultType, Component, ScalarInt)>;
defvar ShuffleSource = (All Vector, (Elements Component));
def : Signature<[OpVectorShuffle], (outs Vector, ChosenLanes), (ins ShuffleSource, ShuffleSource)>;
def : Signature<[OpCompositeConstruct], (outs Constituents)>;
def : Signature<[OpCompositeConstructReplicateEXT], (outs (OneOf Vector, Matrix, (Declared OpTypeArray))),
                (ins Component)>;
defvar HasPath = (Says "needs an index", (Also $index, Known));
def : Signature<[OpCompositeExtract], (outs HasPath, (Indexed $whole, 1)), (ins Value:$whole, Literal:$index)>;
def : Signature<[OpCompositeInsert], (outs HasPath), (ins (Indexed ResultType, 2), ResultType, Literal:$index)>;

//===-- Memory --===//

// The memory operands of an access through $p, which does not make `barred` happen.
class MemoryOperands<Enumerant barred> {
  dag Value = (All (With MemoryAccess_Aligned, PowerOfTwo), (HasNone barred),
    (With MemoryAccess_MakePointerAvailable, MemoryScope), (With MemoryAccess_MakePointerVisible, MemoryScope),
    (If (HasAny MemoryAccess_MakePointerAvailable, MemoryAccess_MakePointerVisible),
        (HasAny MemoryAccess_NonPrivatePointer)),
    (If (HasAny MemoryAccess_NonPrivatePointer), VulkanModel,
        (Also $p, (Into StorageClass_Uniform, StorageClass_Workgroup, StorageClass_Image, StorageClass_StorageBuffer,
                        StorageClass_PhysicalStorageBuffer))),
    (With MemoryAccess_AliasScopeINTELMask, NodeOperand), (With MemoryAccess_NoAliasINTELMask, NodeOperand));
}
defvar Reading = MemoryOperands<MemoryAccess_MakePointerAvailable>.Value;
defvar Writing = MemoryOperands<MemoryAccess_MakePointerVisible>.Value;
defvar Copying = (All Reading, (OneOf OneMask, (Since 4)), (HasNone MemoryAccess_MakePointerVisible));
defvar Accessed = (All Address, (If Physical, (Says "needs an alignment for a device address",
                                                    (Also $access, Known, (HasAny MemoryAccess_Aligned)))));
defvar Sized = (Says "cannot move an array of no fixed length", (NoneOf (All Aggregate, Unsized)));
defvar NoObject = (Says "cannot move a ray query or a hit object", (NoneOf (Contains RayObject)));

def : Signature<[OpVariable], (outs FunctionPtr, Scalar, (PointerTo Sized, NoLogicalPointer), OwnMemory),
                (ins (Among StorageClass_Function), (All (PointeeOf ResultType), Constant))>;
def : Signature<[OpLoad], (outs Value, Sized, NoObject), (ins (All Accessed, (PointerTo ResultType)):$p, Reading:$access)>;
def : Signature<[OpStore], (outs), (ins
  (All Accessed, WritableHere, (PointerTo $value)):$p,
  (All Value, NoObject, (Vulkan (Says "cannot store an image or a sampler",
                            (NoneOf (Contains Either<[Image, Sampler, SampledImage]>))))):$value,
  Writing:$access)>;
def : Signature<[OpCopyMemory], (outs),
                (ins (All Accessed, WritableHere):$p, (All Address, (PointerTo (PointeeOf $p), NoObject)),
                     Copying:$access)>;
def : Signature<[OpCopyMemorySized], (outs),
                (ins (All Accessed, WritableHere):$p, Address,
                     (All ScalarInt, (Says "cannot copy no bytes", (NoneOf (All Known, (Among 0))))), Copying:$access)>;

class Chain<list<SpirvOp> ops, int firstIndex>
  : Signature<ops, (outs Address, (SpaceOf $base), (PointerTo (Indexed (PointeeOf $base), firstIndex))),
              (ins Address:$base, (Rest ScalarInt))>;
def : Chain<[OpAccessChain, OpInBoundsAccessChain], 1>;
def : Chain<[OpPtrAccessChain, OpInBoundsPtrAccessChain], 2>;

def : Signature<[OpArrayLength], (outs i32, LastMember), (ins (PointerTo Types<["Struct"]>))>;
defvar Compared = (ins (All Address, (NoneOf Physical)):$p, $p);
def : Signature<[OpPtrEqual, OpPtrNotEqual], (outs i1), Compared>;
def : Signature<[OpPtrDiff], (outs ScalarInt), Compared>;
def : Signature<[OpLifetimeStart, OpLifetimeStop], (outs), (ins Both<FunctionPtr, Scalar>, (Vulkan (Among 0)))>;
def : Signature<[OpSizeOf], (outs Word), (ins Address)>;
def : Signature<[OpGenericPtrMemSemantics], (outs Word), (ins GenericPtr)>;

defvar MatrixMemory = (All (PointerTo Numeric),
  (Into StorageClass_Workgroup, StorageClass_StorageBuffer, StorageClass_PhysicalStorageBuffer,
        StorageClass_CrossWorkgroup,
        StorageClass_Generic, StorageClass_Function),
  (Vulkan (NoneOf FunctionPtr)), (Says "needs a stride", (Also $stride, ScalarInt)));
defvar MatrixLayout = (All ConstantWord, (Between 0, 2));
def : Signature<[OpCooperativeMatrixLoadKHR], (outs CooperativeMatrix),
                (ins (All Accessed, MatrixMemory):$p, MatrixLayout, ScalarInt:$stride, Reading:$access)>;
def : Signature<[OpCooperativeMatrixStoreKHR], (outs),
                (ins (All Accessed, MatrixMemory):$p, CooperativeMatrix, MatrixLayout, ScalarInt:$stride,
                     Writing:$access)>;
def : Signature<[OpCooperativeMatrixLengthKHR], (outs i32), (ins (AType CooperativeMatrix))>;

//===-- Control flow --===//

def : Signature<[OpPhi], (outs Value, (Vulkan (NoneOf Image, Sampler, (Declared OpTypeAccelerationStructureKHR))),
                               (NoneOf SampledImage)),
                (ins (Rest ResultType, Label))>;
def : Signature<[OpBranch, OpSelectionMerge], (outs), (ins Label)>;
def : Signature<[OpBranchConditional], (outs), (ins i1, Label, Label)>;
def : Signature<[OpSwitch], (outs), (ins ScalarInt:$selector, Label, (Rest (All $selector, Known), Label))>;
def : Signature<[OpLoopMerge], (outs), (ins Label, Label,
  (All (If (HasAny LoopControl_DontUnroll),
           (HasNone LoopControl_Unroll, LoopControl_PeelCount, LoopControl_PartialCount)),
       (With LoopControl_IterationMultiple, (Between 1, 0xffffffff))))>;
def : Signature<[OpReturn], (outs ReturnedType)>;
def : Signature<[OpReturnValue], (outs), (ins (All Value, ReturnedType))>;
def : Signature<[OpUnreachable, OpNop, OpNoLine], (outs)>;
def : Signature<[OpAbortKHR], (outs Message), (ins (AType (NoneOf void), (NoneOf Unsized)), Value)>;
def : Signature<[OpLine], (outs), (ins Text)>;

defvar Passable = (Vulkan (If Logical,
  (Says "takes a logical pointer only as a whole variable, and not one of a buffer",
        (Into StorageClass_UniformConstant, StorageClass_Function, StorageClass_Private, StorageClass_Workgroup,
              StorageClass_StorageBuffer),
        (OneOf (MadeBy OpVariable, OpFunctionParameter),
               (Into StorageClass_UniformConstant, StorageClass_StorageBuffer)))));
def : Signature<[OpFunctionCall], (outs Arguments), (ins Callee, (Rest (All Value, Passable)))>;
