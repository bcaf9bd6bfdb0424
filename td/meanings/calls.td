// The builtins and intrinsics of integers, bits and comparisons, as their specifications define them: on numbers that
// are wide enough to be exact, with the plainest operations.
include "meanings/classes.td"

class Agrees<dag a, dag b = (ResultType)> : Holds<(SameType a, b)>;
defvar means_x = Agrees<(TypeOf $x)>;
defvar means_xy = [means_x, Agrees<(TypeOf $y)>];
defvar means_xyz = !listconcat(means_xy, [Agrees<(TypeOf $z)>]);
defvar means_same_lanes = Agrees<(Like ResultType, $x)>;
defvar means_alike = Agrees<(TypeOf $x), (TypeOf $y)>;

//===-- Integers --===//

class MeansInteger<string letter, TypeConstraint sign, GenericOp less, GenericOp extend, GenericOp shift, dag least, dag greatest> {
  string Letter = letter;
  TypeConstraint Sign = sign;
  GenericOp Less = less;
  GenericOp Extend = extend;
  GenericOp Shift = shift;
  dag Least = least;
  dag Greatest = greatest;
}
defvar means_signs = [
  MeansInteger<"s", Signed, G_ICMP_SLT, G_SEXT, G_ASHR, (Typed ResultType, SignBit), (Typed ResultType, SignedMax)>,
  MeansInteger<"u", Unsigned, G_ICMP_ULT, G_ZEXT, G_LSHR, (Typed ResultType, 0), (Typed ResultType, -1)>];

// `exact`, or the end of the result's range that it is past. It is compared by `less`.
class MeansSaturated<MeansInteger to, dag exact, GenericOp less = G_ICMP_SLT> {
  dag Value = (Let (Let:$exact exact),
                   (G_SELECT (less $exact, (to.Extend (As $exact), to.Least)), to.Least,
                             (G_SELECT (less (to.Extend (As $exact), to.Greatest), $exact), to.Greatest, (G_TRUNC (As ResultType), $exact))));
}

foreach it = means_signs in {
  defvar T = Both<NativeInt, it.Sign>;
  defvar less = it.Less;
  defvar wide = (As (Wider ResultType));
  defvar x = (it.Extend wide, $x);
  defvar y = (it.Extend wide, $y);
  defvar one = (args (Is NativeInt), T:$x);
  defvar two = !con(one, (args T:$y));
  defvar three = !con(two, (args T:$z));
  defvar high = (G_TRUNC (As ResultType), (G_LSHR (G_MUL x, y), (WidthOf $x)));
  defvar distance = (G_SELECT (less $x, $y), (G_SUB $y, $x), (G_SUB $x, $y));
  defvar sum = MeansSaturated<it, (G_ADD x, y)>.Value;
  defvar difference = MeansSaturated<it, (G_SUB x, y)>.Value;
  defvar lesser = (G_SELECT (less (Splat:$other $y, $x), $x), $other, $x);
  defvar greater = (G_SELECT (less $x, (Splat:$other $y, $x)), $other, $x);
  defvar clamped = (G_SELECT (less $z, $y), (Typed $x, Undef), (G_SELECT (less $x, $y), $y, (G_SELECT (less $z, $x), $z, $x)));

  def : CallMeaning<"abs", one, (G_SELECT (less $x, 0), (G_SUB 0, $x), $x), [means_x]>;
  def : CallMeaning<"abs_diff", two, distance, means_xy>;
  def : CallMeaning<"add_sat", two, sum, means_xy>;
  def : CallMeaning<"sub_sat", two, difference, means_xy>;
  def : CallMeaning<"hadd", two, (G_TRUNC (G_ASHR (G_ADD x, y), 1)), means_xy>;
  def : CallMeaning<"rhadd", two, (G_TRUNC (G_ASHR (G_ADD (G_ADD x, y), 1), 1)), means_xy>;
  def : CallMeaning<"mul_hi", two, high, means_xy>;
  def : CallMeaning<"mad_hi", three, (G_ADD high, $z), means_xyz>;
  def : CallMeaning<"mad_sat", three, MeansSaturated<it, (G_ADD (G_MUL x, y), (it.Extend wide, $z)), less>.Value, means_xyz>;
  def : CallMeaning<"clamp", three, clamped, means_xyz>;
  def : CallMeaning<"min", two, lesser, means_xy>;
  def : CallMeaning<"max", two, greater, means_xy>;
  defvar beside_scalar = (args (Is NativeInt), Both<T, Vector>:$x, Both<T, Scalar>:$y);
  def : CallMeaning<"min", beside_scalar, lesser, [means_x, Agrees<(TypeOf $y), (ElementOf $x)>]>;
  def : CallMeaning<"max", beside_scalar, greater, [means_x, Agrees<(TypeOf $y), (ElementOf $x)>]>;
  def : CallMeaning<"upsample", !con(one, (args UInt:$y)),
                    (G_OR (G_SHL (it.Extend (As ResultType), $x), (WidthOf $x)), (G_ZEXT (As ResultType), $y)),
                    [means_alike, Agrees<(Wider $x)>]>;

  defvar words = (args (Is AnyI32), Both<AnyI32, it.Sign>:$x, T:$y);
  defvar fits_24 = (G_AND (G_ICMP_EQ (it.Shift (G_SHL $x, 8), 8), $x), (G_ICMP_EQ (it.Shift (G_SHL $y, 8), 8), $y));
  def : CallMeaning<"mul24", words, (G_SELECT fits_24, (G_MUL $x, $y), Undef), means_xy>;
  def : CallMeaning<"mad24", !con(words, (args T:$z)), (G_SELECT fits_24, (G_ADD (G_MUL $x, $y), $z), Undef), means_xyz>;

  defvar pair = (args (Is NativeInt), NativeInt:$x, NativeInt:$y);
  defvar llvm = "llvm." # it.Letter;
  def : CallMeaning<llvm # "min", pair, lesser, means_xy>;
  def : CallMeaning<llvm # "max", pair, greater, means_xy>;
  def : CallMeaning<llvm # "add.sat", pair, sum, means_xy>;
  def : CallMeaning<llvm # "sub.sat", pair, difference, means_xy>;
  def : CallMeaning<llvm # "cmp", pair, (G_SUB (G_ZEXT (As ResultType), (less $y, $x)), (G_ZEXT (As ResultType), (less $x, $y))),
                    [means_alike, means_same_lanes]>;
  def : CallMeaning<"llvm.spv." # it.Letter # "clamp", !con(pair, (args NativeInt:$z)), clamped, means_xyz>;
  def : CallMeaning<"llvm.spv." # it.Letter # "dot", (args (Is NativeInt), Both<NativeInt, Vector2>:$x, NativeInt:$y),
                    (Let (G_MUL:$products $x, $y), (G_ADD (G_EXTRACT $products, (Lit 0)), (G_EXTRACT $products, (Lit 1)))),
                    [means_alike, Agrees<(ElementOf $x)>]>;
}

//===-- Bits --===//

defvar means_unary = (args (Is NativeInt), NativeInt:$x);
defvar means_binary = !con(means_unary, (args NativeInt:$y));
defvar means_trailing_zeros = (G_CTPOP (G_AND (G_SUB $x, 1), (G_XOR $x, -1)));
defvar means_leading_zeros = (G_CTTZ (G_BITREVERSE $x));
def : CallMeaning<"clz", means_unary, means_leading_zeros, [means_x]>;
def : CallMeaning<"ctz", means_unary, means_trailing_zeros, [means_x]>;
def : CallMeaning<"popcount", means_unary, (G_CTPOP $x), [means_x]>;
def : CallMeaning<"bit_reverse", means_unary, (G_BITREVERSE $x), [means_x]>;
def : CallMeaning<"rotate", means_binary,
                  (G_OR (G_SHL $x, (G_UREM $y, Width)), (G_LSHR $x, (G_UREM (G_SUB 0, $y), Width))), means_xy>;

foreach name = ["ctlz", "cttz"] in {
  defvar count = !if(!eq(name, "ctlz"), means_leading_zeros, means_trailing_zeros);
  def : CallMeaning<"llvm." # name, !con(means_unary, (args 0)), count, [means_x]>;
  def : CallMeaning<"llvm." # name, !con(means_unary, (args 1)), (G_SELECT (G_ICMP_EQ $x, 0), (Typed $x, Undef), count), [means_x]>;
}
def : CallMeaning<"llvm.abs", !con(means_unary, (args 0)), (G_SELECT (G_ICMP_SLT $x, 0), (G_SUB 0, $x), $x), [means_x]>;

// The index of a bit, or all ones if there is none.
class MeansFind<string name, dag searched, dag index> : CallMeaning<"llvm.spv.firstbit" # name, (args (Is AnyI32), NativeInt:$x),
  (Let (Let:$bits searched), (G_SELECT (G_ICMP_EQ $bits, 0), (Typed ResultType, -1), (ZExtOrTrunc ResultType, index))), [means_same_lanes]>;
defvar means_highest = (G_SUB (G_SUB (Typed $x, Width), 1), (G_CTLZ $bits));
def : MeansFind<"low", (Let $x), means_trailing_zeros>;
def : MeansFind<"uhigh", (Let $x), means_highest>;
def : MeansFind<"shigh", (G_SELECT (G_ICMP_SLT $x, 0), (G_XOR $x, -1), $x), means_highest>;

// A field that does not lie within the number is undefined.
class MeansField<string name, dag more, dag value, list<Condition> when> : CallMeaning<"bitfield_" # name,
  !con(means_unary, more, (args i32:$offset, i32:$count)),
  (Let (Splat:$start (ZExtOrTrunc (Wider (ElementOf $x)), $offset), $x),
       (G_SUB:$ones (G_SHL (Typed $start, 1), (ZExtOrTrunc (ElementOf $start), $count)), 1),
       (G_SELECT (G_ICMP_UGT (G_UADDSAT $offset, $count), (WidthOf $x)), (Typed $x, Undef), (G_TRUNC (As $x), value))), when>;
defvar means_field = (G_AND:$field (G_LSHR (G_ZEXT (As $start), $x), $start), $ones);
def : MeansField<"extract_unsigned", (args), means_field, [means_x]>;
def : MeansField<"extract_signed", (args),
                 (G_SELECT (G_ICMP_UGT means_field, (G_LSHR $ones, 1)), (G_OR $field, (G_XOR $ones, -1)), $field), [means_x]>;
def : MeansField<"insert", (args NativeInt:$y), (G_OR (G_AND (G_ZEXT (As $start), $x), (G_XOR (G_SHL $ones, $start), -1)),
                                                      (G_SHL (G_AND (G_ZEXT (As $start), $y), $ones), $start)), means_xy>;

//===-- Comparisons: true is 1 in a scalar, and all ones in a vector --===//

multiclass MeansRelation<string name, dag more, dag test> {
  defvar when = !if(!empty(more), []<Condition>, [means_alike]);
  def : CallMeaning<name, !con((args (Is i32), Both<Float, Scalar>:$x), more), (G_ZEXT test), when>;
  def : CallMeaning<name, !con((args (Is NativeInt), Both<Float, Vector>:$x), more), (G_SEXT test), !listconcat(when, [Agrees<(IntLike $x)>])>;
}
defvar means_is_less = (G_FCMP_OLT $x, $y);
defvar means_is_greater = (G_FCMP_OLT $y, $x);
defvar means_is_equal = (G_FCMP_OEQ $x, $y);
defvar means_is_ordered = (G_AND (G_FCMP_OEQ $x, $x), (G_FCMP_OEQ $y, $y));
defm : MeansRelation<"isequal", (args Float:$y), means_is_equal>;
defm : MeansRelation<"isnotequal", (args Float:$y), (G_XOR means_is_equal, 1)>;
defm : MeansRelation<"isless", (args Float:$y), means_is_less>;
defm : MeansRelation<"isgreater", (args Float:$y), means_is_greater>;
defm : MeansRelation<"islessequal", (args Float:$y), (G_OR means_is_less, means_is_equal)>;
defm : MeansRelation<"isgreaterequal", (args Float:$y), (G_OR means_is_greater, means_is_equal)>;
defm : MeansRelation<"islessgreater", (args Float:$y), (G_OR means_is_less, means_is_greater)>;
defm : MeansRelation<"isordered", (args Float:$y), means_is_ordered>;
defm : MeansRelation<"isunordered", (args Float:$y), (G_XOR means_is_ordered, 1)>;

class MeansClass<string name, dag test> { string Name = name; dag Test = test; }
foreach it = [
  MeansClass<"isnan", (G_FCMP_UNE $x, $x)>, MeansClass<"isinf", (G_FCMP_OEQ (G_FABS $x), (Real "inf"))>,
  MeansClass<"isfinite", (G_FCMP_OLT (G_FABS $x), (Real "inf"))>, MeansClass<"isnormal", (G_IS_FPCLASS $x, (Lit 0x108))>
] in {
  defm : MeansRelation<it.Name, (args), it.Test>;
  def : CallMeaning<"llvm.spv." # it.Name, (args (Is Bool), Float:$x), it.Test, [means_same_lanes]>;
}
defm : MeansRelation<"signbit", (args), (G_FCMP_OLT (G_FCOPYSIGN 1, $x), 0)>;

foreach it = [Twins<"any", "OR">, Twins<"all", "AND">] in {
  defvar join = !cast<GenericOp>("G_" # it.To);
  defvar of_lanes = (join (G_EXTRACT (As i1), $truth, (Lit 0)), (G_EXTRACT (As i1), $truth, (Lit 1)));
  defvar top_bit = (G_TRUNC:$truth (As (Like i1, $x)), (G_LSHR $x, (G_SUB (Typed $x, Width), 1)));
  def : CallMeaning<it.From, (args (Is i32), Both<NativeInt, Scalar>:$x), (G_ZEXT top_bit)>;
  def : CallMeaning<it.From, (args (Is i32), Both<NativeInt, Vector2>:$x), (Let top_bit, (G_ZEXT of_lanes))>;
  foreach types = [Int, Float] in {
    defvar is_set = (G_XOR:$truth (!cast<GenericOp>(!if(!eq(types, Int), "G_ICMP_EQ", "G_FCMP_OEQ")) $x, 0), 1);
    def : CallMeaning<"llvm.spv." # it.From, (args (Is i1), Both<types, Scalar>:$x), is_set>;
    def : CallMeaning<"llvm.spv." # it.From, (args (Is i1), Both<types, Vector2>:$x), (Let is_set, of_lanes)>;
  }
}

defvar means_choice = !listconcat(means_xy, [Agrees<(TypeOf $z), (IntLike $x)>]);
defvar means_operand = Either<[NativeInt, Float]>;
defvar means_operands = (args means_operand:$x, means_operand:$y);
def : CallMeaning<"select", !con(means_operands, (args Both<NativeInt, Scalar>:$z)), (G_SELECT (G_ICMP_EQ $z, 0), $x, $y), means_choice>;
def : CallMeaning<"select", !con(means_operands, (args Both<NativeInt, Vector>:$z)),
                  (G_SELECT (G_ICMP_ULT $z, SignBit), $x, $y), means_choice>;
def : CallMeaning<"bitselect", !con(means_binary, (args NativeInt:$z)), (G_OR (G_AND $x, (G_XOR $z, -1)), (G_AND $y, $z)), means_xyz>;

//===-- Conversions --===//

foreach to = means_signs in {
  defvar name = !if(!eq(to.Letter, "s"), "convert_signed", "convert_unsigned");
  foreach from = means_signs in {
    defvar call = (args (Is NativeInt), Both<NativeInt, from.Sign>:$x);
    defvar exact = (from.Extend (As (Like (Wider i64), $x)), $x);
    def : CallMeaning<name, call, MeansSaturated<to, exact>.Value, [saturate, means_same_lanes]>;
    def : CallMeaning<name, call, (G_TRUNC exact), [means_same_lanes]>;
  }
  defvar convert = "G_FPTO" # !toupper(to.Letter) # "I";
  foreach mode = [[rte], [rtz], [rtp], [rtn], []<Condition>] in {
    defvar call = (args (Is NativeInt), Float:$x);
    def : CallMeaning<name, call, (!cast<GenericOp>(convert # "_SAT") $x), !listconcat(mode, [saturate, means_same_lanes])>;
    def : CallMeaning<name, call, (!cast<GenericOp>(convert) $x), !listconcat(mode, [means_same_lanes])>;
  }
}
foreach mode = [[rte], [rtz], [rtp], [rtn], []<Condition>] in {
  defvar when = !listconcat(mode, [means_same_lanes]);
  def : CallMeaning<"convert_float", (args (Is Float), Both<NativeInt, Signed>:$x), (G_SITOFP $x), when>;
  def : CallMeaning<"convert_float", (args (Is Float), Both<NativeInt, Unsigned>:$x), (G_UITOFP $x), when>;
  def : CallMeaning<"convert_float", (args (Is Float), Float:$x), (G_FPTRUNC $x), !listconcat(when, [Not<Agrees<(TypeOf $x)>>])>;
}

//===-- Dot products of four bytes, or of two shorts --===//

foreach x = means_signs in foreach y = means_signs in {
  defvar total = !if(!eq(x.Letter # y.Letter, "uu"), y, !head(means_signs));
  defvar suffix = "_4x8packed_" # x.Letter # y.Letter # !if(!eq(total.Letter, "u"), "_uint", "_int");
  foreach packed = [0, 1] in {
    defvar lanes = !if(packed, (VectorOf i8, (Lit 4)), (TypeOf $x));
    defvar wide = (As (Like !if(packed, (TypeOf i32), (TypeOf i64)), lanes));
    defvar sum = (G_VECREDUCE_ADD (G_MUL (x.Extend wide, (G_BITCAST (As lanes), $x)), (y.Extend wide, (G_BITCAST (As lanes), $y))));
    defvar narrow = Either<[AnyI8, AnyI16]>;
    defvar call = !if(packed, (args (Is i32), i32:$x, i32:$y), (args (Is i32), Both<Both<narrow, Vector>, x.Sign>:$x, Both<narrow, y.Sign>:$y));
    def : CallMeaning<"dot" # !if(packed, suffix, ""), call, (ZExtOrTrunc i32, sum), [means_alike]>;
    def : CallMeaning<"dot_acc_sat" # !if(packed, suffix, ""), !con(call, (args i32:$z)),
                      MeansSaturated<total, (G_ADD (G_SEXT (As i64), sum), (total.Extend (As i64), $z))>.Value, [means_alike]>;
  }
}
