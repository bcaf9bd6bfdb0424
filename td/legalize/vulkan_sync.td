// Vulkan's rules for the scopes and the memory semantics of atomics and barriers. Each must be a constant, so the
// formulas here fold away; a rule applies again until they change nothing. The result is never weaker than the request,
// but Vulkan has no scope beyond the device, and sequential consistency comes from src/passes/vulkan/consistency.rs.
include "spvisel.td"

// Bits of MemorySemantics: those that acquire, those that release, the kinds of memory that Vulkan has,
// and those with OpenCL's global memory.
defvar Acquiring = 0x1A;
defvar Releasing = 0x1C;
defvar VulkanMemory = 0x940;
defvar AnyMemory = 0xB40;

class HasAny<dag word, int mask> { dag Value = (G_ICMP_NE (G_AND word, mask), 0); }

// Device, Workgroup, Subgroup and Invocation stay.
defvar FittedScope = (G_SELECT (G_ICMP_ULT (G_SUB $scope, 1), 4), $scope, Scope_Device);

// An order comes with some memory to apply to, and memory with an order. OpenCL's global memory is Vulkan's uniform.
class FittedSemantics<dag word, int acquiring, int releasing> {
  dag Order = (G_SELECT HasAny<word, acquiring>.Value,
    (G_SELECT HasAny<word, releasing>.Value, MemorySemantics_AcquireRelease, MemorySemantics_Acquire),
    MemorySemantics_Release);
  dag Memory = (G_SELECT HasAny<word, AnyMemory>.Value,
    (G_OR (G_AND word, VulkanMemory), (G_LSHR (G_AND word, MemorySemantics_CrossWorkgroupMemory), 3)), VulkanMemory);
  dag Value = (G_SELECT (G_AND HasAny<word, !or(acquiring, releasing)>.Value, (G_ICMP_NE $scope, Scope_Invocation)),
                        (G_OR Order, Memory), 0);
}

// `before` and `after` are the operands on either side of the scope and the semantics.
multiclass Synchronizing<GenericOp op, dag before, dag after, dag semantics> {
  defvar pattern = !con(!setdagop(before, op), (op $scope, $semantics), !setdagop(after, op));
  def _fitted : Lower<pattern,
    !con((op (Flags Inherited)), !setdagop(before, op), (op FittedScope, semantics), !setdagop(after, op)),
    [Vulkan, Holds<(G_OR (G_ICMP_NE $scope, FittedScope), (G_ICMP_NE $semantics, semantics))>]>;
  def _strongest : Lower<pattern,
    !con((op (Flags Inherited)), !setdagop(before, op), (op Scope_Device, MemorySemantics_AcquireRelease),
         !setdagop(after, op)),
    [Vulkan, Not<Holds<(G_ICMP_UGE (G_OR $scope, $semantics), 0)>>]>;
}

defvar AsGiven = (G_COPY $semantics);
defvar BothWays = FittedSemantics<AsGiven, Acquiring, Releasing>.Value;
defm vulkan_atomic_load : Synchronizing<G_ATOMIC_LOAD, (args $p), (args), FittedSemantics<AsGiven, Acquiring, 0>.Value>;
defm vulkan_atomic_store
  : Synchronizing<G_ATOMIC_STORE, (args $p), (args $value), FittedSemantics<AsGiven, 0, Releasing>.Value>;
foreach name = ["XCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "FADD", "FSUB", "FMIN", "FMAX"] in
  defm vulkan_atomic_ # !tolower(name)
    : Synchronizing<!cast<GenericOp>("G_ATOMIC_" # name), (args $p), (args $value), BothWays>;
defm vulkan_fence : Synchronizing<G_FENCE, (args), (args), BothWays>;
// A barrier that names memory but no order means to order that memory.
defm vulkan_barrier : Synchronizing<G_BARRIER, (args $execution), (args),
  (G_SELECT (G_AND HasAny<AsGiven, AnyMemory>.Value, (G_ICMP_EQ (G_AND $semantics, !or(Acquiring, Releasing)), 0)),
            (G_OR $semantics, MemorySemantics_AcquireRelease), BothWays)>;

// A failed exchange only reads, and may order nothing that a successful one does not.
defvar FailureAcquires = HasAny<(G_COPY $if_unequal), Acquiring>.Value;
defvar IfEqual = FittedSemantics<(G_OR $if_equal, (G_SELECT FailureAcquires, MemorySemantics_Acquire, 0)),
                                 Acquiring, Releasing>.Value;
defvar IfUnequal = (G_SELECT (G_AND FailureAcquires, (G_ICMP_NE $scope, Scope_Invocation)),
                             (G_OR (G_AND $if_equal, VulkanMemory), MemorySemantics_Acquire), 0);
defvar CompareExchange = (G_ATOMIC_CMPXCHG $p, $scope, $if_equal, $if_unequal, $value, $expected);
def vulkan_atomic_cmpxchg_fitted : Lower<CompareExchange,
  (G_ATOMIC_CMPXCHG (Flags Inherited), $p, FittedScope, IfEqual, IfUnequal, $value, $expected),
  [Vulkan, Holds<(G_OR (G_ICMP_NE $scope, FittedScope),
                       (G_OR (G_ICMP_NE $if_equal, IfEqual), (G_ICMP_NE $if_unequal, IfUnequal)))>]>;
def vulkan_atomic_cmpxchg_strongest : Lower<CompareExchange,
  (G_ATOMIC_CMPXCHG (Flags Inherited), $p, Scope_Device, MemorySemantics_AcquireRelease, MemorySemantics_Acquire,
                    $value, $expected),
  [Vulkan, Not<Holds<(G_ICMP_UGE (G_OR $scope, (G_OR $if_equal, $if_unequal)), 0)>>]>;

let Priority = 1 in {
  def vulkan_idle_fence : Lower<(G_FENCE $scope, 0), (Typed i32, 0), [Vulkan]>;
  def vulkan_wide_barrier : Lower<(G_BARRIER $execution, $scope, $semantics),
    (Refuse "on Vulkan a barrier can wait only for a work-group or a subgroup"),
    [Vulkan, Not<Holds<(G_OR (G_ICMP_EQ $execution, Scope_Workgroup), (G_ICMP_EQ $execution, Scope_Subgroup))>>]>;
}
