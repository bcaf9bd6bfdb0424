// Atomics, barriers, and what a group of invocations does together.
include "signatures/classes.td"

//===-- Atomics --===//

defvar AtomicPlace = (All Address,
  (OpenCL (Into StorageClass_Function, StorageClass_Workgroup, StorageClass_CrossWorkgroup, StorageClass_Generic,
                StorageClass_Image)),
  (Vulkan (Into StorageClass_StorageBuffer, StorageClass_Workgroup, StorageClass_Image,
                StorageClass_PhysicalStorageBuffer, StorageClass_TaskPayloadWorkgroupEXT)));
defvar AtomicInt = (All ScalarInt, (Vulkan (Wide 32, 64)));
defvar AtomicNumber = (OneOf AtomicInt, ScalarFloat);
defvar AtomicFloat = (OneOf ScalarFloat, Of<AnyF16, 2>, Of<AnyF16, 4>);
defvar Loading = (All Semantics, (Says "cannot release", (HasNone Releasing)));
defvar Storing = (All Semantics, (Says "cannot acquire", (HasNone Acquiring)));
defvar Failing = (All Loading,
                      (If (All Known, (Also $order, Known)), (Says "cannot order more when it fails than otherwise",
  (If (HasAny MemorySemantics_SequentiallyConsistent), (Also $order, (HasAny MemorySemantics_SequentiallyConsistent))),
  (If (HasAny MemorySemantics_Acquire), (Also $order, (HasAny Orders))),
  (Vulkan !foldl((All), VulkanMemories, all, bit_,
                        !con(all, (All (If (HasAny bit_), (Also $order, (HasAny bit_))))))))));

class Atomic<list<SpirvOp> ops, dag result, dag rest, dag pointee = (All ResultType)>
  : Signature<ops, (outs result), !con((ins (All AtomicPlace, (PointerTo pointee)), MemoryScope:$scope), rest)>;
defvar Updating = (ins Semantics, ResultType);
def : Atomic<[OpAtomicLoad], AtomicNumber, (ins Loading)>;
def : Atomic<[OpAtomicStore], (All), (ins Storing, AtomicNumber:$value), (All $value)>;
def : Atomic<[OpAtomicExchange], (OneOf AtomicInt, AtomicFloat), Updating>;
def : Atomic<[OpAtomicCompareExchange, OpAtomicCompareExchangeWeak], AtomicInt,
             (ins Semantics:$order, Failing, ResultType, ResultType)>;
def : Atomic<[OpAtomicIIncrement, OpAtomicIDecrement, OpAtomicIAdd, OpAtomicISub, OpAtomicSMin, OpAtomicUMin,
              OpAtomicSMax, OpAtomicUMax, OpAtomicAnd, OpAtomicOr, OpAtomicXor], AtomicInt, Updating>;
def : Atomic<[OpAtomicFAddEXT, OpAtomicFMinEXT, OpAtomicFMaxEXT], AtomicFloat, Updating>;
def : Atomic<[OpAtomicFlagTestAndSet], (All i1), (ins Semantics), Word>;
def : Atomic<[OpAtomicFlagClear], (All), (ins Storing), Word>;

class GenericAtomic<list<GenericOp> ops,
                    dag rest> : GenericSignature<ops, !con((ins (Vulkan AtomicPlace), MemoryScope:$scope), rest)>;
def : GenericAtomic<[G_ATOMIC_LOAD], (ins Loading)>;
def : GenericAtomic<[G_ATOMIC_STORE], (ins Storing)>;
def : GenericAtomic<[G_ATOMIC_CMPXCHG], (ins Semantics:$order, Failing)>;
def : GenericAtomic<!foreach(name, ["XCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "FADD",
                                    "FSUB",
                                    "FMIN", "FMAX"], !cast<GenericOp>("G_ATOMIC_" # name)), (ins Semantics)>;

//===-- Barriers --===//

defvar BarrierOrder = (All Semantics, (HasNone MemorySemantics_Volatile));
defvar Barrier = (ins ExecutionScope, MemoryScope:$scope, BarrierOrder);
defvar Fence = (ins MemoryScope:$scope,
                    (All BarrierOrder, (Vulkan (Says "needs an order on Vulkan", (HasAny Orders)))));
def : Signature<[OpControlBarrier], (outs), Barrier>;
def : GenericSignature<[G_BARRIER], Barrier>;
def : Signature<[OpMemoryBarrier], (outs), Fence>;
def : GenericSignature<[G_FENCE], Fence>;

class SplitBarrier<SpirvOp op, Enumerant order> : Signature<[op], (outs (Vulkan (Stages ExecutionModel_GLCompute))),
  (ins (All ExecutionScope, (Among Scope_Workgroup, Scope_Subgroup)), MemoryScope:$scope,
       (All BarrierOrder, (Says "takes no order but " # order.Symbol, (OneOf (HasNone Orders), (HasAny order)))))>;
def : SplitBarrier<OpControlBarrierArriveINTEL, MemorySemantics_Release>;
def : SplitBarrier<OpControlBarrierWaitINTEL, MemorySemantics_Acquire>;

def : Signature<[OpNamedBarrierInitialize], (outs (Declared OpTypeNamedBarrier)), (ins Word)>;
def : Signature<[OpMemoryNamedBarrier], (outs), (ins (Declared OpTypeNamedBarrier), MemoryScope:$scope, BarrierOrder)>;

def : Signature<[OpReadClockKHR], (outs (OneOf i64, Of<AnyI32, 2>)), (ins (All AnyScope,
  (OpenCL (Among Scope_Device, Scope_Workgroup, Scope_Subgroup)), (Vulkan (Among Scope_Device, Scope_Subgroup))))>;

//===-- Whole groups --===//

def Shared : Either<[Integer, Ieee, Bool]>;
def : Signature<[OpGroupAll, OpGroupAny], (outs i1), (ins AnyScope, i1)>;
def : Signature<[OpGroupBroadcast], (outs Plain), (ins AnyScope, ResultType, Integer)>;

class Collective<list<SpirvOp> ops, TypeConstraint types> : Signature<ops, (outs types),
                                                                      (ins AnyScope, Literal, ResultType)>;
def : Collective<[OpGroupIAdd, OpGroupUMin, OpGroupSMin, OpGroupUMax, OpGroupSMax, OpGroupIMulKHR, OpGroupBitwiseAndKHR,
                  OpGroupBitwiseOrKHR, OpGroupBitwiseXorKHR, OpGroupIAddNonUniformAMD, OpGroupUMinNonUniformAMD,
                  OpGroupSMinNonUniformAMD, OpGroupUMaxNonUniformAMD, OpGroupSMaxNonUniformAMD], Integer>;
def : Collective<[OpGroupFAdd, OpGroupFMin, OpGroupFMax, OpGroupFMulKHR, OpGroupFAddNonUniformAMD,
                  OpGroupFMinNonUniformAMD, OpGroupFMaxNonUniformAMD], Float>;
// Front ends with no booleans pass integers.
def : Collective<[OpGroupLogicalAndKHR, OpGroupLogicalOrKHR, OpGroupLogicalXorKHR], Either<[Bool, Integer]>>;

def : Signature<[OpSubgroupBallotKHR], (outs Of<AnyI32, 4>), (ins i1)>;
def : Signature<[OpSubgroupAllKHR, OpSubgroupAnyKHR, OpGroupNonUniformQuadAllKHR, OpGroupNonUniformQuadAnyKHR],
                (outs i1), (ins i1)>;
def : Signature<[OpSubgroupAllEqualKHR], (outs i1), (ins Plain)>;
def : Signature<[OpSubgroupFirstInvocationKHR, OpSubgroupReadInvocationKHR], (outs Plain), (ins ResultType, Word)>;

//===-- Whichever invocations are active --===//

defvar Active = (All AnyScope, (Among Scope_Subgroup));
defvar Ballot = Of<AnyI32, 4>;
class NonUniform<list<SpirvOp> ops, TypeConstraint result, dag operands = (ins)>
  : Signature<ops, (outs result), !con((ins Active), operands)>;

def : NonUniform<[OpGroupNonUniformElect], i1>;
def : NonUniform<[OpGroupNonUniformAll, OpGroupNonUniformAny], i1, (ins i1)>;
def : NonUniform<[OpGroupNonUniformAllEqual], i1, (ins Shared)>;
def : NonUniform<[OpGroupNonUniformBroadcastFirst, OpGroupNonUniformBroadcast, OpGroupNonUniformShuffle,
                  OpGroupNonUniformShuffleXor, OpGroupNonUniformShuffleUp, OpGroupNonUniformShuffleDown,
                  OpGroupNonUniformQuadBroadcast], Shared, (ins ResultType, ScalarUnsigned)>;
def : NonUniform<[OpGroupNonUniformQuadSwap], Shared, (ins ResultType, (All ScalarUnsigned, Constant))>;
def : Signature<[OpGroupNonUniformRotateKHR], (outs Plain),
                (ins (All AnyScope, (Among Scope_Workgroup, Scope_Subgroup), (Vulkan Active)),
                     ResultType, ScalarUnsigned, (All ScalarUnsigned, Constant, PowerOfTwo))>;
def : NonUniform<[OpGroupNonUniformBallot], Ballot, (ins i1)>;
def : NonUniform<[OpGroupNonUniformInverseBallot, OpGroupNonUniformBallotBitExtract], i1, (ins Ballot, ScalarUnsigned)>;
def : NonUniform<[OpGroupNonUniformBallotFindLSB, OpGroupNonUniformBallotFindMSB], ScalarUnsigned, (ins Ballot)>;
def : NonUniform<[OpGroupNonUniformBallotBitCount], ScalarUnsigned,
                 (ins (Vulkan (Between GroupOperation_Reduce, GroupOperation_ExclusiveScan)), Ballot)>;
def : Signature<[OpGroupNonUniformPartitionEXT], (outs Ballot), (ins Plain)>;

defvar Partitioned = (Between GroupOperation_PartitionedReduceEXT, GroupOperation_PartitionedExclusiveScanEXT);
class Reduction<list<SpirvOp> ops, TypeConstraint types> : NonUniform<ops, types, (ins
  (All (If (Among GroupOperation_ClusteredReduce), (Says "needs the size of a cluster", (Also $part, Value))),
       (If Partitioned, (Says "needs a ballot for the partition", (Also $part, Ballot)))):$how,
  ResultType,
  (OneOf (Also $how, Partitioned), (All ScalarUnsigned, Constant)):$part)>;
def : Reduction<[OpGroupNonUniformIAdd, OpGroupNonUniformIMul, OpGroupNonUniformSMin, OpGroupNonUniformSMax,
                 OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseXor], Integer>;
def : Reduction<[OpGroupNonUniformUMin, OpGroupNonUniformUMax], NonBoolInt>;
def : Reduction<[OpGroupNonUniformFAdd, OpGroupNonUniformFMul, OpGroupNonUniformFMin, OpGroupNonUniformFMax], Ieee>;
def : Reduction<[OpGroupNonUniformLogicalAnd, OpGroupNonUniformLogicalOr, OpGroupNonUniformLogicalXor], Bool>;
