// Composites, atomics, barriers and hints. The reader itself does memory and control flow.
include "raise/classes.td"

// A cooperative matrix is none of these.
defvar HasMembers = Either<[Number, Pointer, Aggregate]>;
def : Reverse<OpCompositeExtract, HasMembers, G_EXTRACT>;
def : Raise<(OpCompositeInsert $value, HasMembers:$whole, Rest:$path), (G_INSERT $whole, $value, $path)>;
def : Reverse<OpVectorExtractDynamic, Vector, G_EXTRACT_DYNAMIC>;
def : Reverse<OpVectorInsertDynamic, Vector, G_INSERT_DYNAMIC>;
def : Reverse<OpSelect, Bool, G_SELECT>;
def : Reverse<OpPtrEqual, Pointer, G_ICMP_EQ>;
def : Reverse<OpPtrNotEqual, Pointer, G_ICMP_NE>;

def : Reverse<OpFreezeKHR, Any, G_FREEZE>;
def : Reverse<OpAssumeTrueKHR, Bool, G_ASSUME>;
def : Reverse<OpExpectKHR, Int, G_EXPECT>;
def : Reverse<OpFunctionPointerCallINTEL, Pointer, G_CALL_INDIRECT>;

def : Reverse<OpControlBarrier, Any, G_BARRIER>;
def : Reverse<OpMemoryBarrier, Any, G_FENCE>;

class RaisedAtomic<SpirvOp from, GenericOp to> : Reverse<from, Pointer, to>;
def : RaisedAtomic<OpAtomicLoad, G_ATOMIC_LOAD>;
def : RaisedAtomic<OpAtomicStore, G_ATOMIC_STORE>;
def : RaisedAtomic<OpAtomicExchange, G_ATOMIC_XCHG>;
def : RaisedAtomic<OpAtomicCompareExchange, G_ATOMIC_CMPXCHG>;
def : RaisedAtomic<OpAtomicCompareExchangeWeak, G_ATOMIC_CMPXCHG>;
def : RaisedAtomic<OpAtomicIAdd, G_ATOMIC_ADD>;
def : RaisedAtomic<OpAtomicISub, G_ATOMIC_SUB>;
def : RaisedAtomic<OpAtomicSMin, G_ATOMIC_MIN>;
def : RaisedAtomic<OpAtomicSMax, G_ATOMIC_MAX>;
foreach name = ["UMin", "UMax", "And", "Or", "Xor"] in
  def : RaisedAtomic<!cast<SpirvOp>("OpAtomic" # name), !cast<GenericOp>("G_ATOMIC_" # !toupper(name))>;
foreach name = ["FAdd", "FMin", "FMax"] in
  def : RaisedAtomic<!cast<SpirvOp>("OpAtomic" # name # "EXT"), !cast<GenericOp>("G_ATOMIC_" # !toupper(name))>;

class WithoutValue<SpirvOp from, TypeConstraint result, dag to>
    : Raise<(from (Is result), Pointer:$p, i32:$scope, i32:$semantics), to>;
def : WithoutValue<OpAtomicIIncrement, NonBoolInt, (G_ATOMIC_ADD $p, $scope, $semantics, 1)>;
def : WithoutValue<OpAtomicIDecrement, NonBoolInt, (G_ATOMIC_SUB $p, $scope, $semantics, 1)>;
def : WithoutValue<OpAtomicFlagTestAndSet, i1, (G_ICMP_NE (G_ATOMIC_XCHG $p, $scope, $semantics, (Typed i32, 1)), 0)>;
def : WithoutValue<OpAtomicFlagClear, Any, (G_ATOMIC_STORE $p, $scope, $semantics, (Typed i32, 0))>;
