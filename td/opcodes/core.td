// The generic opcodes. Each means what LLVM's language reference says of the instruction or intrinsic of its name.
#ifndef OPCODES_CORE_TD
#define OPCODES_CORE_TD

include "classes/opcodes.td"

// What can be copied and passed on. A token goes straight from the instruction that makes it to those that take one.
def Ordinary : Either<[Number, Pointer, Aggregate, Handle]>;

//===-- Values --===//

def G_PARAM : GenericOp<Given<Any>, (ins), [Pure], "A parameter of the function. It is in no block.">;
def G_FORWARD : GenericOp<LikeFirst, (ins Any:$x), [Pure], "A replaced register, while a pass runs.">;
def G_COPY : UnaryOp<Ordinary, "The same value.">;
def G_FREEZE : UnaryOp<Ordinary, "The same value, or some fixed one in place of poison.">;
def G_PHI : GenericOp<Given<Ordinary>, (ins), [Pure, Phi, Variadic],
                      "Pairs of a value and the block that it comes from.">;
def G_SELECT : LaneOp<TypeOfOperand<1>, (ins Bool:$condition, Ordinary:$if_true, Same:$if_false),
                      "One of two values. A vector condition chooses each lane.">;
def G_BUILTIN : GenericOp<Given<Either<[Number, Aggregate]>>, (ins Literal:$builtin), [ReadsOnly],
                          "The value of a built-in variable.">;

//===-- Integers --===//

def G_ADD : BinaryOp<Int, "Adds, wrapping.", [Commutative]>;
def G_SUB : BinaryOp<Int, "Subtracts, wrapping.">;
def G_MUL : BinaryOp<Int, "Multiplies, wrapping.", [Commutative]>;
def G_UDIV : BinaryOp<Int, "Divides unsigned integers.">;
def G_SDIV : BinaryOp<Int, "Divides signed integers, rounding towards zero.">;
def G_UREM : BinaryOp<Int, "The unsigned remainder.">;
def G_SREM : BinaryOp<Int, "The signed remainder, with the sign of the dividend.">;
def G_AND : BinaryOp<Int, "Bitwise and.", [Commutative]>;
def G_OR : BinaryOp<Int, "Bitwise or.", [Commutative]>;
def G_XOR : BinaryOp<Int, "Bitwise exclusive or.", [Commutative]>;
def G_SHL : BinaryOp<Int, "Shifts left. Poison from the width on.">;
def G_LSHR : BinaryOp<Int, "Shifts right, filling with zeros. Poison from the width on.">;
def G_ASHR : BinaryOp<Int, "Shifts right, filling with the sign. Poison from the width on.">;
def G_SMIN : BinaryOp<Int, "The signed minimum.", [Commutative]>;
def G_SMAX : BinaryOp<Int, "The signed maximum.", [Commutative]>;
def G_UMIN : BinaryOp<Int, "The unsigned minimum.", [Commutative]>;
def G_UMAX : BinaryOp<Int, "The unsigned maximum.", [Commutative]>;
def G_ABS : UnaryOp<Int, "The magnitude. That of the least integer is itself.">;
def G_SMULH : BinaryOp<Int, "The high half of the signed product.", [Commutative]>;
def G_UMULH : BinaryOp<Int, "The high half of the unsigned product.", [Commutative]>;
def G_SADDSAT : BinaryOp<Int, "Adds signed integers, saturating.", [Commutative]>;
def G_UADDSAT : BinaryOp<Int, "Adds unsigned integers, saturating.", [Commutative]>;
def G_SSUBSAT : BinaryOp<Int, "Subtracts signed integers, saturating.">;
def G_USUBSAT : BinaryOp<Int, "Subtracts unsigned integers, saturating.">;
def G_SSHLSAT : BinaryOp<Int, "Shifts a signed integer left, saturating.">;
def G_USHLSAT : BinaryOp<Int, "Shifts an unsigned integer left, saturating.">;
def G_FSHL : TernaryOp<Int, "The high half of `a:b` shifted left by `c` modulo the width.">;
def G_FSHR : TernaryOp<Int, "The low half of `a:b` shifted right by `c` modulo the width.">;
def G_CTLZ : UnaryOp<Int, "Counts leading zeros.">;
def G_CTTZ : UnaryOp<Int, "Counts trailing zeros.">;
def G_CTLZ_ZERO_UNDEF : UnaryOp<Int, "Counts leading zeros. Poison for zero.">;
def G_CTTZ_ZERO_UNDEF : UnaryOp<Int, "Counts trailing zeros. Poison for zero.">;
def G_CTPOP : UnaryOp<Int, "Counts set bits.">;
def G_BSWAP : UnaryOp<Int, "Reverses the bytes.">;
def G_BITREVERSE : UnaryOp<Int, "Reverses the bits.">;
def G_SCMP : LaneOp<Given<Int>, (ins Int:$a, Same:$b), "-1, 0 or 1, as signed `a` is below, equal to or above `b`.">;
def G_UCMP : LaneOp<Given<Int>, (ins Int:$a, Same:$b), "-1, 0 or 1, as unsigned `a` is below, equal to or above `b`.">;

class OverflowOp<string what>
  : GenericOp<WithFlag<0>, (ins Int:$a, Same:$b), [Pure], "The " # what # ", and whether it overflowed.">;
def G_SADDO : OverflowOp<"signed sum">;
def G_UADDO : OverflowOp<"unsigned sum">;
def G_SSUBO : OverflowOp<"signed difference">;
def G_USUBO : OverflowOp<"unsigned difference">;
def G_SMULO : OverflowOp<"signed product">;
def G_UMULO : OverflowOp<"unsigned product">;

//===-- Comparisons --===//

defvar Comparable = Either<[Int, Pointer]>;
def G_ICMP_EQ : CompareOp<Comparable, "Whether `a == b`.">;
def G_ICMP_NE : CompareOp<Comparable, "Whether `a != b`.">;
def G_FCMP_OEQ : CompareOp<Float, "Whether `a == b`; false with a NaN.">;
def G_FCMP_ONE : CompareOp<Float, "Whether `a != b`; false with a NaN.">;
def G_FCMP_UEQ : CompareOp<Float, "Whether `a == b`; true with a NaN.">;
def G_FCMP_UNE : CompareOp<Float, "Whether `a != b`; true with a NaN.">;
def G_FCMP_ORD : CompareOp<Float, "Whether neither is a NaN.">;
def G_FCMP_UNO : CompareOp<Float, "Whether either is a NaN.">;

class Relation<string name, string symbol> { string Name = name; string Test = "Whether `a " # symbol # " b`"; }
foreach r = [Relation<"LT", "<">, Relation<"LE", "<=">, Relation<"GT", ">">, Relation<"GE", ">=">] in {
  def G_ICMP_U # r.Name : CompareOp<Comparable, r.Test # ", unsigned.">;
  def G_ICMP_S # r.Name : CompareOp<Comparable, r.Test # ", signed.">;
  def G_FCMP_O # r.Name : CompareOp<Float, r.Test # "; false with a NaN.">;
  def G_FCMP_U # r.Name : CompareOp<Float, r.Test # "; true with a NaN.">;
}

def G_IS_FPCLASS : LaneOp<BoolLikeFirst, (ins Float:$x, Literal:$classes), "Whether `x` is in LLVM's mask of classes.">;

//===-- Floats --===//

def G_FADD : BinaryOp<Float, "Adds floats.", [Commutative]>;
def G_FSUB : BinaryOp<Float, "Subtracts floats.">;
def G_FMUL : BinaryOp<Float, "Multiplies floats.", [Commutative]>;
def G_FDIV : BinaryOp<Float, "Divides floats.">;
def G_FREM : BinaryOp<Float, "The remainder with the sign of the dividend, as C's `fmod`.">;
def G_FNEG : UnaryOp<Float, "Flips the sign.">;
def G_FABS : UnaryOp<Float, "Clears the sign.">;
def G_FCOPYSIGN : BinaryOp<Float, "`a` with the sign of `b`.">;
def G_FCANONICALIZE : UnaryOp<Float, "The canonical encoding of the same number.">;
def G_FMA : TernaryOp<Float, "`a * b + c`, rounded once.">;
def G_FMULADD : TernaryOp<Float, "`a * b + c`, rounded once or twice.">;
def G_FMINNUM : BinaryOp<Float, "The minimum; a number wins over a NaN.", [Commutative]>;
def G_FMAXNUM : BinaryOp<Float, "The maximum; a number wins over a NaN.", [Commutative]>;
def G_FMINIMUM : BinaryOp<Float, "The minimum; a NaN wins, and -0 is below +0.", [Commutative]>;
def G_FMAXIMUM : BinaryOp<Float, "The maximum; a NaN wins, and -0 is below +0.", [Commutative]>;
def G_FMINIMUMNUM : BinaryOp<Float, "The minimum; a number wins over a NaN, and -0 is below +0.", [Commutative]>;
def G_FMAXIMUMNUM : BinaryOp<Float, "The maximum; a number wins over a NaN, and -0 is below +0.", [Commutative]>;
def G_FCEIL : UnaryOp<Float, "Rounds up.">;
def G_FFLOOR : UnaryOp<Float, "Rounds down.">;
def G_INTRINSIC_TRUNC : UnaryOp<Float, "Rounds towards zero.">;
def G_INTRINSIC_ROUND : UnaryOp<Float, "Rounds to nearest, ties away from zero.">;
def G_INTRINSIC_ROUNDEVEN : UnaryOp<Float, "Rounds to nearest, ties to even.">;
def G_FRINT : UnaryOp<Float, "Rounds in the current mode, which on a GPU is to nearest even.">;
def G_FNEARBYINT : UnaryOp<Float, "Rounds in the current mode, raising no exception.">;
def G_FSQRT : UnaryOp<Float, "The square root.">;
def G_FPOW : BinaryOp<Float, "`a` to the power of `b`.">;
def G_FATAN2 : BinaryOp<Float, "The angle of the point (`b`, `a`).">;
foreach name = ["EXP", "EXP2", "EXP10", "LOG", "LOG2", "LOG10", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN", "SINH",
                "COSH", "TANH"] in
  def G_F # name : UnaryOp<Float, "C's `" # !tolower(name) # "`.">;
def G_FPOWI : LaneOp<LikeFirst, (ins Float:$x, Int:$power), "`x` to an integer power, which may be a scalar.">;
def G_FLDEXP : LaneOp<LikeFirst, (ins Float:$x, Int:$exponent), "`x` times two to the `exponent`.">;
def G_FFREXP : GenericOp<Given<Aggregate>, (ins Float:$x), [Pure], "The fraction, from 0.5 to 1, and the exponent.">;

//===-- Conversions --===//

def G_TRUNC : CastOp<Int, Int, "Keeps the low bits.">;
def G_ZEXT : CastOp<Int, Int, "Widens with zeros.">;
def G_SEXT : CastOp<Int, Int, "Widens with the sign.">;
def G_FPTRUNC : CastOp<Float, Float, "Rounds to a narrower float.">;
def G_FPEXT : CastOp<Float, Float, "Widens a float.">;
def G_FPTOSI : CastOp<Float, Int, "To a signed integer, towards zero. Poison out of range.">;
def G_FPTOUI : CastOp<Float, Int, "To an unsigned integer, towards zero. Poison out of range.">;
def G_FPTOSI_SAT : CastOp<Float, Int, "To a signed integer, towards zero, saturating. A NaN gives 0.">;
def G_FPTOUI_SAT : CastOp<Float, Int, "To an unsigned integer, towards zero, saturating. A NaN gives 0.">;
def G_SITOFP : CastOp<Int, Float, "A signed integer to the nearest float.">;
def G_UITOFP : CastOp<Int, Float, "An unsigned integer to the nearest float.">;
def G_PTRTOINT : CastOp<Pointer, Int, "An address as an integer.">;
def G_INTTOPTR : CastOp<Int, Pointer, "An integer as an address.">;
def G_ADDRSPACE_CAST : CastOp<Pointer, Pointer, "The same location in another address space.">;
defvar Bits = Either<[Number, Pointer]>;
def G_BITCAST : GenericOp<Given<Bits>, (ins Bits:$x), [Pure], "The same bits as another type of the same size.">;

//===-- Vectors and aggregates --===//

def G_CONSTRUCT : GenericOp<Given<Any>, (ins), [Pure, Variadic], "A vector or an aggregate: one operand a member.">;
def G_EXTRACT : GenericOp<Given<Any>, (ins Any:$composite, Literal:$index), [Pure, Variadic],
                          "A lane or a member, by a path of literals.">;
def G_INSERT : GenericOp<LikeFirst, (ins Any:$composite, Any:$value, Literal:$index), [Pure, Variadic],
                         "A copy with one lane or member changed, by a path of literals.">;
def G_EXTRACT_DYNAMIC : GenericOp<ElementOfOperand<0>, (ins Vector:$vector, Both<Int, Scalar>:$index), [Pure],
                                  "A lane. Poison out of range.">;
def G_INSERT_DYNAMIC : GenericOp<LikeFirst, (ins Vector:$vector, Scalar:$value, Both<Int, Scalar>:$index), [Pure],
                                 "A copy with one lane changed. Poison out of range.">;
def G_SHUFFLE : GenericOp<Given<Vector>, (ins Vector:$a, Same:$b), [Pure, Variadic],
                          "Lanes of `a` then `b`, by one literal each; 0xFFFFFFFF gives poison.">;

class ReduceOp<TypeConstraint types, string name>
  : GenericOp<ElementOfOperand<0>, (ins Both<types, Vector>:$vector), [Pure], "Folds the lanes with G_" # name # ".">;
foreach name = ["ADD", "MUL", "AND", "OR", "XOR", "SMIN", "SMAX", "UMIN", "UMAX"] in
  def G_VECREDUCE_ # name : ReduceOp<Int, name>;
foreach name = ["FMINNUM", "FMAXNUM", "FMINIMUM", "FMAXIMUM"] in
  def G_VECREDUCE_ # name : ReduceOp<Float, name>;
foreach name = ["FADD", "FMUL"] in
  def G_VECREDUCE_ # name : GenericOp<LikeFirst, (ins Both<Float, Scalar>:$start, Both<Float, Vector>:$vector), [Pure],
                                      "Folds the lanes into `start` with G_" # name # ", in order.">;

//===-- Memory --===//

defvar Address = Both<Pointer, Scalar>;
defvar Size = Both<Int, Scalar>;
def G_ALLOCA : GenericOp<Given<Address>, (ins TypeOperand:$type, Literal:$align), [ReadsOnly, Variadic],
                         "A variable. A third operand makes it that many.">;
def G_LOAD : GenericOp<Given<Any>, (ins Address:$pointer, Literal:$align), [ReadsOnly], "Reads memory.">;
def G_STORE : GenericOp<NoResult, (ins Address:$pointer, Any:$value, Literal:$align), [], "Writes memory.">;
def G_GEP : GenericOp<Given<Pointer>, (ins Pointer:$base, TypeOperand:$element), [Pure, Variadic],
                      "An address: the first index steps over `element`s, and the rest go into one.">;
class CopyOp<string summary> : GenericOp<
  NoResult, (ins Address:$to, Address:$from, Size:$bytes, Literal:$to_align, Literal:$from_align), [], summary>;
def G_MEMCPY : CopyOp<"Copies bytes that do not overlap.">;
def G_MEMMOVE : CopyOp<"Copies bytes that may overlap.">;
def G_MEMSET : GenericOp<NoResult, (ins Address:$to, i8:$value, Size:$bytes, Literal:$align), [], "Fills bytes.">;

//===-- Atomics and barriers: scopes and memory semantics are SPIR-V's --===//

defvar Unit = Both<Bits, Scalar>;
def G_ATOMIC_LOAD : GenericOp<Given<Unit>, (ins Address:$pointer, i32:$scope, i32:$semantics), [IsAtomic],
                              "Reads memory atomically.">;
def G_ATOMIC_STORE : GenericOp<NoResult, (ins Address:$pointer, i32:$scope, i32:$semantics, Unit:$value),
                               [IsAtomic], "Writes memory atomically.">;
def G_ATOMIC_CMPXCHG : GenericOp<
  TypeOfOperand<4>, (ins Address:$pointer, i32:$scope, i32:$if_equal, i32:$if_unequal, Unit:$value, Same:$expected),
  [IsAtomic], "Writes `value` if memory holds `expected`, and gives the old value. It never fails spuriously.">;

class AtomicOp<TypeConstraint types, string name> : GenericOp<
  TypeOfOperand<3>, (ins Address:$pointer, i32:$scope, i32:$semantics, types:$value), [IsAtomic],
  "LLVM's `atomicrmw " # !tolower(name) # "`: gives the old value.">;
def G_ATOMIC_XCHG : AtomicOp<Bits, "XCHG">;
foreach name = ["ADD", "SUB", "AND", "NAND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "UINC_WRAP", "UDEC_WRAP",
                "USUB_COND", "USUB_SAT"] in
  def G_ATOMIC_ # name : AtomicOp<Both<Int, Scalar>, name>;
foreach name = ["FADD", "FSUB", "FMIN", "FMAX", "FMINIMUM", "FMAXIMUM"] in
  def G_ATOMIC_ # name : AtomicOp<Float, name>;

def G_FENCE : GenericOp<NoResult, (ins i32:$scope, i32:$semantics), [], "Orders accesses to memory.">;
def G_BARRIER : GenericOp<NoResult, (ins i32:$execution, i32:$scope, i32:$semantics), [Convergent],
                          "Waits for the other invocations of the `execution` scope, and orders memory.">;

//===-- Control flow --===//

def G_BR : GenericOp<NoResult, (ins Label:$target), [Terminator], "Jumps.">;
def G_BRCOND : GenericOp<NoResult, (ins i1:$condition, Label:$if_true, Label:$if_false), [Terminator], "Branches.">;
def G_SWITCH : GenericOp<NoResult, (ins Size:$value, Label:$default), [Terminator, Variadic],
                         "Branches by pairs of a constant and a block.">;
def G_RET : GenericOp<NoResult, (ins), [Terminator, Variadic], "Returns, with a value unless the function is void.">;
def G_UNREACHABLE : GenericOp<NoResult, (ins), [Terminator], "Is never reached.">;
def G_CALL : GenericOp<Given<Any>, (ins Callee:$function), [Variadic], "Calls a function.">;
def G_CALL_INDIRECT : GenericOp<Given<Either<[Ordinary, void]>>, (ins Address:$function), [Variadic],
                                "Calls through a pointer.">;
def G_ROUTINE : GenericOp<Given<Any>, (ins Text:$name), [Variadic], "Calls a routine of spvisel's own library.">;
def G_INTRINSIC : GenericOp<Given<Any>, (ins Text:$name), [Variadic],
                            "Calls an intrinsic of LLVM whose rules depend on the device. `prepare` applies them.">;
def G_TRAP : GenericOp<NoResult, (ins), [], "Ends the invocation.">;

//===-- Hints: each may be dropped --===//

def G_ASSUME : GenericOp<NoResult, (ins i1:$condition), [], "Promises that `condition` holds.">;
def G_EXPECT : LaneOp<LikeFirst, (ins Int:$value, Same:$likely), "`value`, which is probably `likely`.">;
def G_LIFETIME_START : GenericOp<NoResult, (ins Address:$variable), [], "The variable's contents start to matter.">;
def G_LIFETIME_END : GenericOp<NoResult, (ins Address:$variable), [], "The variable's contents cease to matter.">;
def G_LOOP_HINT : GenericOp<NoResult, (ins Literal:$control), [Variadic],
                            "Before the branch back to a loop's header: a LoopControl mask and its literals.">;
def G_BRANCH_HINT : GenericOp<NoResult, (ins Literal:$control), [], "Before a branch: a SelectionControl mask.">;
def G_DEBUG_VALUE : GenericOp<NoResult, (ins NodeOperand:$variable, Ordinary:$value, NodeOperand:$expression), [],
                              "A source variable has this value from here on.">;
def G_DEBUG_DECLARE : GenericOp<NoResult, (ins NodeOperand:$variable, Ordinary:$pointer, NodeOperand:$expression), [],
                                "A source variable lives at this address.">;

//===-- Convergence tokens: they guide the structurizer, and produce no code --===//

def G_CONVERGENCE_ENTRY : GenericOp<Given<Token>, (ins), [ReadsOnly], "The invocations that entered the function.">;
def G_CONVERGENCE_ANCHOR : GenericOp<Given<Token>, (ins), [ReadsOnly], "Whichever invocations are here together.">;
def G_CONVERGENCE_LOOP : GenericOp<LikeFirst, (ins Token:$outer), [ReadsOnly],
                                   "In a loop's header: the invocations that are in the same iteration.">;
def G_CONVERGED : GenericOp<NoResult, (ins Token:$token), [], "What follows runs with the invocations of `token`.">;

//===-- Types that exist only until resources are laid out --===//

def G_TYPE_BUFFER : GenericOp<NoResult, (ins TypeOperand:$contents, Literal:$storage_class, Literal:$writable), [],
                              "As a type: the handle of a buffer.">;
def G_TYPE_PADDING : GenericOp<NoResult, (ins Literal:$bytes), [], "As a type: a gap in a struct.">;

#endif
