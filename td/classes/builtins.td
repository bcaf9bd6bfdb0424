// What the rules in td/builtins are written with.
//
// A call finds its rules by its demangled name, or else by that name with `n` for its lanes: `vloadn` for `vload4`.
// The sign of a pointer argument is that of what it points to.
#ifndef CLASSES_BUILTINS_TD
#define CLASSES_BUILTINS_TD

include "spvisel.td"

class BuiltinHook : Hook<"BuiltinHook">;
def Fit : BuiltinHook;              // (Fit $x): in the result's type, by splatting; if it cannot be, no match
def DeclaredPointee : BuiltinHook;  // (DeclaredPointee 0): what that argument points to, by the mangled name
def HandleType : BuiltinHook;       // (HandleType OpTypeEvent)
def ByGrammar : BuiltinHook;        // (ByGrammar op, operands...): constants become literals where the grammar has them
def MemberAddress : BuiltinHook;    // (MemberAddress op, $variable, indices...): an access chain with its pointees
def SpecConstant : BuiltinHook;     // (SpecConstant $id, $default)
def LiteralSampler : BuiltinHook;   // (LiteralSampler $bits)
def WithSampler : BuiltinHook;      // (WithSampler $image, $sampler)
def ImageSize : BuiltinHook;        // (ImageSize $image): width, height, depth and layers, with 0 for those it lacks
def IsReadOnly : BuiltinHook;       // (IsReadOnly $image): a boolean, for Holds
def BuildRange : BuiltinHook;       // (BuildRange dimensions, $out, sizes...)
def EnqueueKernel : BuiltinHook;    // the arguments of __enqueue_kernel_events_varargs; the last two are optional
def QueryKernel : BuiltinHook;      // (QueryKernel op, [$range], $invoke, $block)

// On Vulkan, a call of a name that has only such rules is an error.
class KernelBuiltin<string name, dag from, dag to> : Builtin<name, from, to, [OpenCL]>;

// A function of C, which is found only by its plain name.
class CFunction<string name, dag from, dag to> : Builtin<"C:" # name, from, to>;

class Expression<dag value> { dag Value = value; }

// Applied<(G_ADD), (args $x, $y)> is (G_ADD $x, $y).
class Applied<dag op, dag operands> : Expression<!con(op, !setdagop(operands, !getdagop(op)))>;

class FirstThree<dag v> : Expression<(G_SHUFFLE (As (VectorOf v, 3)), v, v, (Lit 0), (Lit 1), (Lit 2))>;

// OpenCL C's true is 1 in a scalar and all ones in a vector.
class Truth<dag test>
  : Expression<(G_SELECT test, (G_SELECT (G_ICMP_EQ (Typed i32, (LanesOf ResultType)), 1), 1, -1), 0)>;
class IsTrue<dag value> : Expression<(G_ICMP_NE value, 0)>;

// A memory_scope as a Scope. The digits are those of the work-item, work-group, device, system and sub-group.
class ScopeOf<dag scope> : Expression<(G_AND (G_LSHR 0x30124, (G_SHL scope, 2)), 7)>;
// A memory_order as MemorySemantics: relaxed 0, acquire 2, release 3, acq_rel 4 and seq_cst 5 become one bit or none.
class OrderOf<dag order> : Expression<(G_AND (G_SHL 1, (G_SUB (G_UMAX order, 1), 1)), 0x1e)>;
// cl_mem_fence_flags as MemorySemantics: local 1, global 2 and image 4.
class MemoriesOf<dag flags> : Expression<(G_OR (G_SHL (G_AND flags, 3), 8), (G_SHL (G_AND flags, 4), 9))>;
defvar LocalAndGlobal = !or(MemorySemantics_WorkgroupMemory.Value, MemorySemantics_CrossWorkgroupMemory.Value);
// An order means nothing without a memory, nor a memory without an order.
class Ordering<dag order, dag memories>
  : Expression<(G_SELECT (G_ICMP_EQ (G_UMIN order, memories), 0), (Typed i32, 0), (G_OR order, memories))>;

#endif
