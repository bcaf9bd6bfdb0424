// Block transfers, and the atomics that the target lacks. The loops are in td/routines.
include "classes/legalize.td"
include "opcodes/legalize.td"

foreach op = [G_MEMSET, G_MEMCPY, G_MEMMOVE] in
  def expand_#op : Expand<(op Rest:$operands), (Transfer)>;

def expand_G_LOAD_IF : Expand<(G_LOAD_IF Scalar:$p, $mask, $otherwise), (G_ROUTINE "load_if", $p, $mask, $otherwise)>;
def expand_G_STORE_IF : Expand<(G_STORE_IF Scalar:$p, $mask, $value), (G_ROUTINE "store_if", $p, $mask, $value)>;

//===-- Read, modify, write: by compare-and-swap --===//

// `operation` gives the new value from the old one and the operand: an opcode, or the name of a routine.
class ByExchange<GenericOp op, dag operation> : Expand<(op $p, $scope, $semantics, $value), !con(
  (G_ROUTINE "atomic_update", $p, $scope, $semantics, $value, (Typed (Packed $value), 0)), operation)>;
foreach name = ["ADD", "SUB", "AND", "OR", "XOR", "UMIN", "UMAX", "FADD", "FSUB", "FMINIMUM", "FMAXIMUM"] in
  def expand_G_ATOMIC_#name
    : ByExchange<!cast<GenericOp>("G_ATOMIC_" # name), (G_ROUTINE !cast<GenericOp>("G_" # name))>;
foreach name = ["NAND", "UINC_WRAP", "UDEC_WRAP", "USUB_COND"] in
  def expand_G_ATOMIC_#name : ByExchange<!cast<GenericOp>("G_ATOMIC_" # name), (G_ROUTINE !tolower(name))>;
def expand_G_ATOMIC_MIN : ByExchange<G_ATOMIC_MIN, (G_ROUTINE G_SMIN)>;
def expand_G_ATOMIC_MAX : ByExchange<G_ATOMIC_MAX, (G_ROUTINE G_SMAX)>;
def expand_G_ATOMIC_FMIN : ByExchange<G_ATOMIC_FMIN, (G_ROUTINE G_FMINNUM)>;
def expand_G_ATOMIC_FMAX : ByExchange<G_ATOMIC_FMAX, (G_ROUTINE G_FMAXNUM)>;
def expand_G_ATOMIC_USUB_SAT : ByExchange<G_ATOMIC_USUB_SAT, (G_ROUTINE G_USUBSAT)>;

//===-- Floats and pointers: as integers --===//

multiclass AsIntegers<TypeConstraint types, GenericOp to, GenericOp from> {
  def _load : Expand<(G_ATOMIC_LOAD (Is types), $p, $scope, $semantics),
    (from (G_ATOMIC_LOAD (As (IntLike ResultType)), $p, $scope, $semantics))>;
  def _store : Expand<(G_ATOMIC_STORE $p, $scope, $semantics, types:$value),
    (G_ATOMIC_STORE $p, $scope, $semantics, (to (As (IntLike $value)), $value))>;
  def _exchange : Expand<(G_ATOMIC_XCHG $p, $scope, $semantics, types:$value),
    (from (G_ATOMIC_XCHG $p, $scope, $semantics, (to (As (IntLike $value)), $value)))>;
  def _compare_exchange : Expand<(G_ATOMIC_CMPXCHG $p, $scope, $if_equal, $if_unequal, types:$value, $expected),
    (from (G_ATOMIC_CMPXCHG $p, $scope, $if_equal, $if_unequal, (to (As (IntLike $value)), $value),
                            (to (As (IntLike $value)), $expected)))>;
}
defm atomic_float : AsIntegers<Float, G_BITCAST, G_BITCAST>;
defm atomic_pointer : AsIntegers<Pointer, G_PTRTOINT, G_INTTOPTR>;

//===-- Bytes and halves: through the word that holds them --===//

defvar Subword = Either<[i8, i16]>;
def atomic_subword_load : Expand<(G_ATOMIC_LOAD (Is Subword), $p, $scope, $semantics),
  (G_ROUTINE "atomic_subword_load", $p, $scope, $semantics, SizeType)>;
def atomic_subword_store : Expand<(G_ATOMIC_STORE $p, $scope, $semantics, Subword:$value),
  (G_ATOMIC_XCHG $p, $scope, $semantics, $value)>;
def atomic_subword_exchange : Expand<(G_ATOMIC_XCHG $p, $scope, $semantics, Subword:$value),
  (G_ROUTINE "atomic_update", $p, $scope, $semantics, $value, (Typed (Packed $value), 0), "second")>;
def atomic_subword_compare_exchange : Expand<
  (G_ATOMIC_CMPXCHG $p, $scope, $if_equal, $if_unequal, Subword:$value, $expected),
  (G_ROUTINE "atomic_subword_compare_exchange", $p, $scope, $if_equal, $if_unequal, $value, $expected, SizeType)>;
