// The atomics of OpenCL C 1.1 and those of C11.
include "classes/builtins.td"

defvar SignedPlace = Both<Pointer, Signed>;
defvar UnsignedPlace = Both<Pointer, Unsigned>;
defvar Word = Both<NativeInt, Scalar>;
defvar Datum = Both<Number, Scalar>;

//===-- OpenCL C 1.1: relaxed, across the device --===//

class Relaxed<GenericOp op, dag value> : Expression<(op $p, Scope_Device, MemorySemantics_Relaxed, value)>;
class Legacy<string name, GenericOp op, TypeConstraint place = Pointer, TypeConstraint types = Word>
  : Builtin<name, (args place:$p, types:$value), Relaxed<op, (Fit $value)>.Value>;

foreach family = ["atomic_", "atom_"] in {
  foreach name = ["add", "sub", "and", "or", "xor"] in
    def family # name : Legacy<family # name, !cast<GenericOp>("G_ATOMIC_" # !toupper(name))>;
  foreach name = ["min", "max"] in {
    def family # name : Legacy<family # name, !cast<GenericOp>("G_ATOMIC_" # !toupper(name)), SignedPlace>;
    def family # u # name : Legacy<family # name, !cast<GenericOp>("G_ATOMIC_U" # !toupper(name)), UnsignedPlace>;
  }
  def family # xchg : Legacy<family # "xchg", G_ATOMIC_XCHG, Pointer, Datum>;
  def family # inc : Builtin<family # "inc", (args (Is Word), Pointer:$p), Relaxed<G_ATOMIC_ADD, (Typed ResultType, 1)>.Value>;
  def family # dec : Builtin<family # "dec", (args (Is Word), Pointer:$p), Relaxed<G_ATOMIC_SUB, (Typed ResultType, 1)>.Value>;
  def family # cmpxchg : Builtin<family # "cmpxchg", (args Pointer:$p, Word:$expected, Word:$value),
    (G_ATOMIC_CMPXCHG $p, Scope_Device, MemorySemantics_Relaxed, MemorySemantics_Relaxed, (Fit $value), (Fit $expected))>;
}

//===-- C11 --===//

// An atomic orders local and global memory alike.
class Semantics<dag order> : Ordering<OrderOf<order>.Value, (Typed i32, LocalAndGlobal)>;

// The three forms of a call. `result` is made of $scope, $semantics and, with `compares`, $on_failure.
multiclass C11<string name, dag call, dag result, bit compares = 0> {
  defvar orders = !if(compares, (args i32:$order, i32:$failure_order), (args i32:$order));
  defvar ordered = !con((Let (Let:$semantics Semantics<(Let $order)>.Value)),
                        !if(compares, (Let (Let:$on_failure Semantics<(Let $failure_order)>.Value)), (Let)),
                        (Let result));
  def NAME : Builtin<name, call,
    (Let (Let:$scope Scope_Device), (G_OR:$semantics MemorySemantics_SequentiallyConsistent, LocalAndGlobal),
         (Let:$on_failure $semantics), result)>;
  def NAME # _ordered : Builtin<name # "_explicit", !con(call, orders), !con((Let (Let:$scope Scope_Device)), ordered)>;
  def NAME # _scoped : Builtin<name # "_explicit", !con(call, orders, (args i32:$memory_scope)),
                               !con((Let (Let:$scope ScopeOf<(Let $memory_scope)>.Value)), ordered)>;
}

multiclass Fetch<string name, GenericOp op, TypeConstraint types = Word, TypeConstraint place = Pointer> {
  defm NAME : C11<"atomic_" # name, (args place:$p, types:$value), (op $p, $scope, $semantics, (Fit $value))>;
}
foreach name = ["add", "sub", "and", "or", "xor"] in
  defm atomic_fetch_ # name : Fetch<"fetch_" # name, !cast<GenericOp>("G_ATOMIC_" # !toupper(name))>;
foreach name = ["min", "max"] in {
  defm atomic_fetch_ # name : Fetch<"fetch_" # name, !cast<GenericOp>("G_ATOMIC_" # !toupper(name)), Word, SignedPlace>;
  defm atomic_fetch_u # name
    : Fetch<"fetch_" # name, !cast<GenericOp>("G_ATOMIC_U" # !toupper(name)), Word, UnsignedPlace>;
}
foreach name = ["add", "sub", "min", "max"] in
  defm atomic_fetch_f # name : Fetch<"fetch_" # name, !cast<GenericOp>("G_ATOMIC_F" # !toupper(name)), Float>;
defm atomic_exchange : Fetch<"exchange", G_ATOMIC_XCHG, Datum>;

def atomic_init : Builtin<"atomic_init", (args Pointer:$p, Datum:$value), (G_STORE $p, $value, (ToLit (AlignOf $value)))>;
defm atomic_load : C11<"atomic_load", (args (Is Datum), Pointer:$p), (G_ATOMIC_LOAD $p, $scope, $semantics)>;
defm atomic_store : C11<"atomic_store", (args Pointer:$p, Datum:$value), (G_ATOMIC_STORE $p, $scope, $semantics, $value)>;

defm atomic_flag_test_and_set : C11<"atomic_flag_test_and_set", (args (Is i1), Pointer:$p),
                                    (G_ICMP_NE (G_ATOMIC_XCHG $p, $scope, $semantics, (Typed i32, 1)), 0)>;
defm atomic_flag_clear : C11<"atomic_flag_clear", (args Pointer:$p),
                             (G_ATOMIC_STORE $p, $scope, $semantics, (Typed i32, 0))>;

// Floats are compared by their bits.
foreach strength = ["strong", "weak"] in
  defm atomic_compare_exchange_ # strength
    : C11<"atomic_compare_exchange_" # strength, (args (Is i1), Pointer:$p, Pointer:$place, Datum:$value),
          (Let (G_LOAD:$expected (As (IntLike $value)), $place, (ToLit (AlignOf $value))),
               (G_ATOMIC_CMPXCHG:$old $p, $scope, $semantics, $on_failure, (G_BITCAST (As $expected), $value), $expected),
               (G_ROUTINE "store_unless", (G_ICMP_EQ $old, $expected), $place, $old)), 1>;
