// Variables, addresses, accesses and atomics.
include "select/classes.td"

def : Select<(G_ALLOCA $type, $align), (HoistVariable $align)>;
def : Select<(G_ALLOCA $type, $align, $count), (OpVariableLengthArrayINTEL $count),
             [Allowed<"SPV_INTEL_variable_length_array">]>;
def : Select<(G_ALLOCA $type, $align, $count),
             (Refuse "an alloca of a run-time size needs `Options::extensions(\"+SPV_INTEL_variable_length_array\")`")>;
def : Select<(G_BUILTIN $builtin), (OpLoad (BuiltInAddress $builtin))>;

let Priority = 1 in {
  def : Select<(G_GEP $base, $element, 0, Rest:$path), (OpInBoundsAccessChain $base, $path), [inbounds]>;
  def : Select<(G_GEP $base, $element, 0, Rest:$path), (OpAccessChain $base, $path)>;
}
def : Select<(G_GEP $base, $element, Rest:$path), (OpInBoundsPtrAccessChain $base, $path), [OpenCL, inbounds]>;
def : Select<(G_GEP $base, $element, Rest:$path), (OpPtrAccessChain $base, $path), [OpenCL]>;

// `mask` is the MemoryAccess that the flags `when` stand for.
multiclass Accesses<list<Condition> when, int mask> {
  defvar aligned = (Lit mask, MemoryAccess_Aligned);
  let When = !listconcat([OpenCL], when) in {
    def _load : Select<(G_LOAD $pointer, $align), (OpLoad $pointer, aligned, $align)>;
    def _store : Select<(G_STORE $pointer, $value, $align), (OpStore $pointer, $value, aligned, $align)>;
  }
}
defm select_plain : Accesses<[], 0>;
defm select_volatile : Accesses<[volatile], MemoryAccess_Volatile.Value>;
defm select_nontemporal : Accesses<[nontemporal, Not<volatile>], MemoryAccess_Nontemporal.Value>;

// A logical pointer has no alignment.
def : Select<(G_LOAD $pointer, $align), (OpLoad $pointer), [Vulkan]>;
def : Select<(G_STORE $pointer, $value, $align), (OpStore $pointer, $value), [Vulkan]>;
def : Select<(G_LOAD $pointer, $align), (OpLoad $pointer, (Lit MemoryAccess_Volatile)), [Vulkan, volatile]>;
def : Select<(G_STORE $pointer, $value, $align), (OpStore $pointer, $value, (Lit MemoryAccess_Volatile)),
             [Vulkan, volatile]>;

class Copy<list<Condition> when, dag mask>
  : Select<(G_MEMCPY $to, $from, NativeInt:$bytes, $a, $b),
           (OpCopyMemorySized $to, $from, $bytes, mask, (LesserLit $a, $b)), when>;
def : Copy<[OpenCL], (Lit MemoryAccess_Aligned)>;
def : Copy<[OpenCL, volatile], (Lit MemoryAccess_Aligned, MemoryAccess_Volatile)>;
def : Select<(G_MEMCPY $to, $from, 0, $a, $b), (Erase)> { let Priority = 1; }

defvar AtomicInt = Types<["I32", "I64", "Scalar"]>;
defvar AtomicNumber = Types<["I32", "I64", "F32", "F64", "Scalar"]>;
class Atomic<GenericOp from, SpirvOp to, TypeConstraint types = AtomicInt, list<Condition> when = []>
  : Select<(from (Is types), Rest:$operands), (to $operands), when>;

def : Atomic<G_ATOMIC_LOAD, OpAtomicLoad, AtomicNumber>;
def : Select<(G_ATOMIC_STORE $p, $scope, $order, AtomicNumber:$value), (OpAtomicStore $p, $scope, $order, $value)>;
def : Atomic<G_ATOMIC_XCHG, OpAtomicExchange, AtomicNumber>;
def : Atomic<G_ATOMIC_CMPXCHG, OpAtomicCompareExchange>;
def : Atomic<G_ATOMIC_ADD, OpAtomicIAdd>;
def : Atomic<G_ATOMIC_SUB, OpAtomicISub>;
def : Atomic<G_ATOMIC_AND, OpAtomicAnd>;
def : Atomic<G_ATOMIC_OR, OpAtomicOr>;
def : Atomic<G_ATOMIC_XOR, OpAtomicXor>;
def : Atomic<G_ATOMIC_MIN, OpAtomicSMin>;
def : Atomic<G_ATOMIC_MAX, OpAtomicSMax>;
def : Atomic<G_ATOMIC_UMIN, OpAtomicUMin>;
def : Atomic<G_ATOMIC_UMAX, OpAtomicUMax>;

defvar AtomicFloat = Types<["F32", "F64", "Scalar"]>;
defvar FloatAdd = Allowed<"SPV_EXT_shader_atomic_float_add">;
defvar FloatMinMax = Allowed<"SPV_EXT_shader_atomic_float_min_max">;
def : Atomic<G_ATOMIC_FADD, OpAtomicFAddEXT, AtomicFloat, [FloatAdd]>;
def : Atomic<G_ATOMIC_FADD, OpAtomicFAddEXT, f16, [FloatAdd, Allowed<"SPV_EXT_shader_atomic_float16_add">]>;
def : Select<(G_ATOMIC_FSUB $p, $scope, $order, AtomicFloat:$value),
             (OpAtomicFAddEXT $p, $scope, $order, (OpFNegate $value)), [FloatAdd]>;
def : Atomic<G_ATOMIC_FMIN, OpAtomicFMinEXT, Both<IeeeFloat, Scalar>, [FloatMinMax]>;
def : Atomic<G_ATOMIC_FMAX, OpAtomicFMaxEXT, Both<IeeeFloat, Scalar>, [FloatMinMax]>;

// The others are expanded to these.
let Priority = 1 in
foreach name = ["LOAD", "STORE", "XCHG", "CMPXCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX",
                "FADD", "FSUB", "FMIN", "FMAX"] in
  def : Select<(!cast<GenericOp>("G_ATOMIC_" # name) OtherPtr, Rest),
               (Refuse "OpenCL has atomics only on private, global, local and generic memory"), [OpenCL]>;

def : Rename<G_FENCE, OpMemoryBarrier>;
def : Rename<G_BARRIER, OpControlBarrier>;
