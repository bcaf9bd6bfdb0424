// Where an OpenCL environment takes less than SPIR-V has.
include "spvisel.td"

// OpenCL 1.2, the one without generic pointers, has only sequentially consistent barriers and fences.
defvar OpenCL12 = [OpenCL, Not<Offers<Capability_GenericPointer>>];
defvar Sequential = (G_OR (G_AND $semantics, -32), MemorySemantics_SequentiallyConsistent);
defvar IsWeaker = !listconcat(OpenCL12, [Holds<(G_ICMP_NE $semantics, Sequential)>]);
def opencl12_fence : Lower<(G_FENCE $scope, $semantics), (G_FENCE $scope, Sequential), IsWeaker>;
def opencl12_barrier
  : Lower<(G_BARRIER $execution, $scope, $semantics), (G_BARRIER $execution, $scope, Sequential), IsWeaker>;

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
