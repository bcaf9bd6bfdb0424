// Where an OpenCL environment takes less than SPIR-V has.
include "spvisel.td"

//===-- OpenCL 1.2: sequentially consistent fences within a work-group, and relaxed atomics of the device --===//

defvar OpenCL12 = [OpenCL, Not<HasMemoryModel>];
defvar Sequential = (G_OR (G_AND $semantics, -32), MemorySemantics_SequentiallyConsistent);
defvar IsOther = !listconcat(OpenCL12,
  [Holds<(G_OR (G_ICMP_NE $semantics, Sequential), (G_ICMP_NE $scope, Scope_Workgroup))>]);
def opencl12_fence : Lower<(G_FENCE $scope, $semantics), (G_FENCE Scope_Workgroup, Sequential), IsOther>;
def opencl12_barrier
  : Lower<(G_BARRIER $execution, $scope, $semantics), (G_BARRIER $execution, Scope_Workgroup, Sequential), IsOther>;

defvar StaysInGroup = (G_ICMP_ULT (G_SUB $scope, Scope_Workgroup), 3);
defvar CannotOrder = (Refuse "OpenCL 1.2 orders memory only within a work-group; `Options::target_env(\"opencl2.0\")` orders it further");
let Priority = 1, When = !listconcat(OpenCL12, [Not<Holds<StaysInGroup>>]) in {
  def opencl12_wide_fence : Lower<(G_FENCE $scope, $semantics), CannotOrder>;
  def opencl12_wide_barrier : Lower<(G_BARRIER $execution, $scope, $semantics), CannotOrder>;
}

// `orders` are the memory semantics of `op`, `relaxed` as many zeros, and `all` their union.
multiclass Scoped<GenericOp op, dag orders = (args $semantics), dag relaxed = (args 0), dag all = (G_COPY $semantics)> {
  defvar operands = !con(!setdagop(orders, op), (op Rest:$values));
  defvar plain = !con((op (Flags Inherited), $p, Scope_Device), !setdagop(relaxed, op), (op $values));
  defvar fence = (G_FENCE Scope_Workgroup, 0x310);
  defvar fenced = !if(!eq(op, G_ATOMIC_STORE), (Let fence, plain, fence), (Let fence, (Let:$old plain), fence, $old));
  defvar is_relaxed = Holds<(G_ICMP_EQ (G_AND all, 0x1E), 0)>;
  defvar is_other = Holds<(G_OR (G_ICMP_NE $scope, Scope_Device), (G_ICMP_NE all, 0))>;
  defvar shared = !con((op $p, $scope), operands);
  // OpenCL 1.2 shares memory with no other device.
  let Priority = -1 in
  def _relaxed : Lower<shared, plain, !listconcat(OpenCL12, [is_relaxed, is_other])>;
  let Priority = -2 in
  def _local : Lower<!con((op LocalPtr:$p, $scope), operands), fenced, !listconcat(OpenCL12, [Not<is_relaxed>])>;
  let Priority = -3 in
  def _fenced : Lower<shared, fenced, !listconcat(OpenCL12, [Not<is_relaxed>, Holds<StaysInGroup>])>;
  let Priority = -4 in
  def _refused : Lower<shared, CannotOrder, !listconcat(OpenCL12, [Not<is_relaxed>])>;

  // No version has atomics of a single work-item.
  defvar same = !con(!setdagop(orders, op), (op $values));
  let Priority = -5 in
  def _alone : Lower<!con((op $p, Scope_Invocation), operands), !con((op (Flags Inherited), $p, Scope_Workgroup), same), [OpenCL]>;
  // This leads to the rules for private memory.
  let Priority = 1 in
  def _private : Lower<!con((op (G_ADDRSPACE_CAST FunctionPtr:$p), $scope), operands),
                       !con((op (Flags Inherited), $p, $scope), same), [OpenCL]>;
}
foreach name = ["LOAD", "STORE", "XCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "FADD", "FSUB",
                "FMIN", "FMAX"] in
  defm opencl_atomic_ # !tolower(name) : Scoped<!cast<GenericOp>("G_ATOMIC_" # name)>;
defm opencl_atomic_cmpxchg
  : Scoped<G_ATOMIC_CMPXCHG, (args $if_equal, $if_unequal), (args 0, 0), (G_OR $if_equal, $if_unequal)>;

//===-- Others --===//

// Alone among the geometric functions of OpenCL.std, it takes no scalar.
def scalar_fast_length : Lower<(CL_fast_length Scalar:$x), (G_FABS $x)> { let Priority = 1; }

// These variables are of `size_t`, whatever a call asks for.
foreach name = ["GlobalInvocationId", "GlobalSize", "GlobalOffset", "LocalInvocationId", "WorkgroupSize",
                "EnqueuedWorkgroupSize", "WorkgroupId", "NumWorkgroups", "GlobalLinearId", "LocalInvocationIndex"] in {
  defvar builtin = !cast<Enumerant>("BuiltIn_" # name);
  def opencl_sized_ # name : Lower<(G_BUILTIN (Is NativeInt), builtin),
    (ZExtOrTrunc ResultType, (G_BUILTIN (As (Like SizeType, ResultType)), (Lit builtin))),
    [OpenCL, Not<Holds<(SameType (ElementOf ResultType), SizeType)>>]>;
}

// An atomic on private memory is undefined. No other work-item can reach it, so a load and a store do.
defvar Natural = (ToLit (AlignOf $value));
class Updated<dag new> { dag Value = (Let (G_LOAD:$old (As $value), $p, Natural), (G_STORE $p, new, Natural), $old); }
class Unshared<GenericOp op, dag new> : Lower<(op FunctionPtr:$p, $scope, $semantics, $value), Updated<new>.Value, [OpenCL]>;

foreach name = ["ADD", "SUB", "AND", "OR", "XOR", "UMIN", "UMAX", "FADD", "FSUB"] in
  def private_atomic_ # !tolower(name)
    : Unshared<!cast<GenericOp>("G_ATOMIC_" # name), (!cast<GenericOp>("G_" # name) $old, $value)>;
def private_atomic_min : Unshared<G_ATOMIC_MIN, (G_SMIN $old, $value)>;
def private_atomic_max : Unshared<G_ATOMIC_MAX, (G_SMAX $old, $value)>;
def private_atomic_fmin : Unshared<G_ATOMIC_FMIN, (G_FMINNUM $old, $value)>;
def private_atomic_fmax : Unshared<G_ATOMIC_FMAX, (G_FMAXNUM $old, $value)>;
def private_atomic_xchg : Unshared<G_ATOMIC_XCHG, (Let $value)>;
def private_atomic_cmpxchg
  : Lower<(G_ATOMIC_CMPXCHG FunctionPtr:$p, $scope, $if_equal, $if_unequal, Either<[Int, Pointer]>:$value, $expected),
          Updated<(G_SELECT (G_ICMP_EQ $old, $expected), $value, $old)>.Value, [OpenCL]>;
def private_atomic_load
  : Lower<(G_ATOMIC_LOAD FunctionPtr:$p, $scope, $semantics), (G_LOAD $p, (ToLit (AlignOf ResultType))), [OpenCL]>;
def private_atomic_store
  : Lower<(G_ATOMIC_STORE FunctionPtr:$p, $scope, $semantics, $value), (G_STORE $p, $value, Natural), [OpenCL]>;
