// LLVM's intrinsics for masked memory access, for moving lanes, and for fixed-point numbers.
include "opcodes/legalize.td"

//===-- Masked accesses. Up to LLVM 21 an alignment follows the address --===//

defvar Addressable = Both<Either<[NativeInt, Float, Pointer]>, Vector>;
defvar LaneAddresses = (G_GEP (As (Like $p, $value)), $p, (ElementOf $value), (G_LANE_NUMBERS (As (Like i32, $value))));
foreach align = [(args), (args i32)] in {
  defvar load = !con((args Pointer:$p), align, (args Bool:$mask, Addressable:$value));
  def : Intrinsic<"llvm.masked.gather", load, (G_LOAD_IF $p, $mask, $value)>;
  def : Intrinsic<"llvm.masked.load", load, (G_LOAD_IF LaneAddresses, $mask, $value)>;
  defvar store = !con((args Addressable:$value, Pointer:$p), align, (args Bool:$mask));
  def : Intrinsic<"llvm.masked.scatter", store, (G_STORE_IF $p, $mask, $value)>;
  def : Intrinsic<"llvm.masked.store", store, (G_STORE_IF LaneAddresses, $mask, $value)>;
}

// A lane that is switched off may give anything, but must not divide by zero.
foreach name = ["sdiv", "udiv", "srem", "urem"] in
  def : Intrinsic<"llvm.masked." # name, (args Int:$a, Int:$b, Bool:$mask),
                  (!cast<GenericOp>("G_" # !toupper(name)) $a, (G_SELECT $mask, $b, 1))>;

def : Intrinsic<"llvm.get.active.lane.mask", (args Int:$base, Int:$count), (G_ICMP_ULT
  (G_LANE_NUMBERS (As (Like $base, ResultType))), (Splat (G_USUBSAT $count, $base), ResultType))>;

//===-- Lanes --===//

defvar ResultLanes = (G_LANE_NUMBERS (As (Like i32, ResultType)));

// The lanes of $a and then $b, from `first` on.
class Splice<string name, dag first> : Intrinsic<name, (args Vector:$a, Vector:$b, i32:$offset), (Let
  (G_ADD:$lane (Splat first, $a), ResultLanes),
  (G_SELECT (G_ICMP_ULT $lane, (LanesOf $a)), (G_PERMUTE $a, $lane), (G_PERMUTE $b, (G_SUB $lane, (LanesOf $a)))))>;
def : Splice<"llvm.vector.splice.left", (Let $offset)>;
def : Splice<"llvm.vector.splice.right", (G_SUB (LanesOf $a), $offset)>;

defvar OwnLanes = (G_LANE_NUMBERS (As (Like i32, $v)));
def : Intrinsic<"llvm.experimental.cttz.elts", (args Both<Int, Vector>:$v, i1),
  (ZExtOrTrunc ResultType, (G_VECREDUCE_UMIN (G_SELECT (G_ICMP_NE $v, 0), OwnLanes, (LanesOf $v))))>;
def : Intrinsic<"llvm.experimental.vector.extract.last.active", (args Vector:$v, Both<Bool, Vector>:$mask, $otherwise),
  (G_SELECT (G_VECREDUCE_OR $mask), (G_EXTRACT_DYNAMIC $v, (G_VECREDUCE_UMAX (G_SELECT $mask, OwnLanes, 0))), $otherwise)>;

foreach prefix = ["llvm.", "llvm.experimental."] in {
  def : Intrinsic<prefix # "stepvector", (args), (G_LANE_NUMBERS)>;
  def : Intrinsic<prefix # "vector.reverse", (args Vector:$v),
    (G_PERMUTE $v, (G_SUB (G_SUB (LanesOf $v), 1), ResultLanes))>;
  def : Intrinsic<prefix # "vector.extract", (args Vector:$v, i64:$first),
    (G_PERMUTE $v, (G_ADD (Splat (ZExtOrTrunc i32, $first), ResultType), ResultLanes))>;
  def : Intrinsic<prefix # "vector.insert", (args Vector:$v, Vector:$part, i64:$first), (Let
    (G_SUB:$lane ResultLanes, (Splat (ZExtOrTrunc i32, $first), $v)),
    (G_SELECT (G_ICMP_ULT $lane, (LanesOf $part)), (G_PERMUTE $part, $lane), $v))>;
  def : Splice<prefix # "vector.splice", (G_SELECT (G_ICMP_SLT $offset, 0), (G_ADD $offset, (LanesOf $a)), $offset)>;
  def : Intrinsic<prefix # "vector.interleave2", (args Vector:$even, Vector:$odd), (Let
    (G_LANE_NUMBERS:$lane (As (Like i32, ResultType))),
    (G_LSHR:$pair $lane, 1),
    (G_SELECT (G_TRUNC (As (Like i1, $lane)), $lane), (G_PERMUTE $odd, $pair), (G_PERMUTE $even, $pair)))>;
  def : Intrinsic<prefix # "vector.deinterleave2", (args Vector:$v), (Let
    (MemberOf:$half ResultType, 0),
    (G_SHL:$even (G_LANE_NUMBERS (As (Like i32, $half))), (Typed (Like i32, $half), 1)),
    (G_CONSTRUCT (G_PERMUTE $v, $even), (G_PERMUTE $v, (G_OR $even, 1))))>;
}

//===-- Fixed point, computed at twice the width. The direction of rounding is left to the target --===//

multiclass FixedPoint<string sign, GenericOp extend, GenericOp shift, GenericOp divide, dag clamp> {
  defvar from = (args NonBoolInt:$a, Int:$b, i32:$scale);
  defvar operands = (Let (extend:$x (As (Wider $a)), $a), (extend:$y (As $x), $b),
                         (Splat:$by (ZExtOrTrunc (ElementOf $x), $scale), $x));
  defvar product = (Let (shift:$exact (G_MUL $x, $y), $by));
  defvar quotient = (Let (divide:$exact (G_SHL $x, $by), $y));
  def : Intrinsic<"llvm." # sign # "mul.fix", from, !con(operands, product, (Let (G_TRUNC $exact)))>;
  def : Intrinsic<"llvm." # sign # "div.fix", from, !con(operands, quotient, (Let (G_TRUNC $exact)))>;
  def : Intrinsic<"llvm." # sign # "mul.fix.sat", from, !con(operands, product, (Let (G_TRUNC clamp)))>;
  def : Intrinsic<"llvm." # sign # "div.fix.sat", from, !con(operands, quotient, (Let (G_TRUNC clamp)))>;
}
defm : FixedPoint<"u", G_ZEXT, G_LSHR, G_UDIV, (G_UMIN $exact, (G_ZEXT (Typed $a, -1)))>;
defm : FixedPoint<"s", G_SEXT, G_ASHR, G_SDIV,
                  (G_SMAX (G_SMIN $exact, (G_SEXT (Typed $a, SignedMax))), (G_SEXT (Typed $a, SignBit)))>;
