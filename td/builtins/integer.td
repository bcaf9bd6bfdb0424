// Integer functions, with those of cl_khr_extended_bit_ops and cl_khr_integer_dot_product.
include "classes/builtins.td"

multiclass BySign<string name, dag more, dag operands, dag signed, dag unsigned> {
  def NAME # _signed : Builtin<name, !con((args SInt:$x), more), Applied<signed, operands>.Value>;
  def NAME # _unsigned : Builtin<name, !con((args UInt:$x), more), Applied<unsigned, operands>.Value>;
}
multiclass OfTwoInts<string name, dag signed, dag unsigned> {
  defm NAME : BySign<name, (args Int:$y), (args (Fit $x), (Fit $y)), signed, unsigned>;
}
class OfSign<string prefix, string name> : Expression<(!cast<SpirvOp>("CL_" # prefix # "_" # name))>;

defm builtin_abs : BySign<"abs", (args), (args (Fit $x)), (G_ABS), (G_COPY)>;
defm builtin_min : OfTwoInts<"min", (G_SMIN), (G_UMIN)>;
defm builtin_max : OfTwoInts<"max", (G_SMAX), (G_UMAX)>;
defm builtin_add_sat : OfTwoInts<"add_sat", (G_SADDSAT), (G_UADDSAT)>;
defm builtin_sub_sat : OfTwoInts<"sub_sat", (G_SSUBSAT), (G_USUBSAT)>;
defm builtin_mul_hi : OfTwoInts<"mul_hi", (G_SMULH), (G_UMULH)>;
foreach name = ["abs_diff", "hadd", "rhadd", "mul24"] in
  defm builtin_ # name : OfTwoInts<name, OfSign<"s", name>.Value, OfSign<"u", name>.Value>;
foreach name = ["clamp", "mad_hi", "mad_sat", "mad24"] in
  defm builtin_ # name : BySign<name, (args Int:$y, Int:$z), (args (Fit $x), (Fit $y), (Fit $z)),
                                OfSign<"s", name>.Value, OfSign<"u", name>.Value>;
defm builtin_upsample : BySign<"upsample", (args Int:$y), (args $x, $y), (CL_s_upsample), (CL_u_upsample)>;

class OfBits<GenericOp op> : Builtin<NAME, (args Int:$x), (op (Fit $x))>;
def clz : OfBits<G_CTLZ>;
def ctz : OfBits<G_CTTZ>;
def popcount : OfBits<G_CTPOP>;
def bit_reverse : OfBits<G_BITREVERSE>;
def rotate : Builtin<"rotate", (args Int:$x, Int:$by), (CL_rotate (Fit $x), (Fit $by))>;

//===-- Bit fields: a field may be empty, or the whole --===//

class InLanes<dag count> : Expression<(Splat (ZExtOrTrunc (ElementOf $x), count), $x)>;
defvar FieldSteps = (Let (Let:$start InLanes<(Let $offset)>.Value), (G_SUB:$others Width, InLanes<(Let $count)>.Value));
class UnlessEmpty<dag value, dag empty> : Expression<!con(FieldSteps, (Let (G_SELECT (G_ICMP_EQ $count, 0), empty, value)))>;

multiclass Extracting<SpirvOp op, GenericOp shift> {
  defvar call = (args Int:$x, i32:$offset, i32:$count);
  def NAME : Builtin<NAME, call, UnlessEmpty<(shift (G_SHL (Fit $x), (G_SUB $others, $start)), $others), (Null)>.Value>;
  def NAME # _native : Builtin<NAME, call, (op (Fit $x), $offset, $count), [OpenCL, Supports<op>]>;
}
defm bitfield_extract_signed : Extracting<OpBitFieldSExtract, G_ASHR>;
defm bitfield_extract_unsigned : Extracting<OpBitFieldUExtract, G_LSHR>;

defvar Inserting = (args Int:$x, Int:$field, i32:$offset, i32:$count);
def bitfield_insert : Builtin<"bitfield_insert", Inserting, UnlessEmpty<
  (G_XOR $x, (G_AND (G_XOR $x, (G_SHL (Fit $field), $start)), (G_SHL (G_LSHR -1, $others), $start))), (Fit $x)>.Value>;
def bitfield_insert_native : Builtin<"bitfield_insert", Inserting,
  (OpBitFieldInsert (Fit $x), (Fit $field), $offset, $count), [OpenCL, Supports<OpBitFieldInsert>]>;

//===-- Dot products of narrow integers, as vectors or as four bytes in a word --===//

defvar NarrowLanes = Both<Either<[AnyI8, AnyI16]>, Vector>;
defvar FourBytes = (Lit PackedVectorFormat_PackedVectorFormat4x8Bit);

// The mixed instructions want their signed operand first: `native` has them in that order.
multiclass Dot<string signs, string result, SpirvOp op, SpirvOp saturating, dag native> {
  defvar x_signed = !eq(!substr(signs, 0, 1), "s");
  defvar y_signed = !eq(!substr(signs, 1, 1), "s");
  defvar x_extend = !if(x_signed, G_SEXT, G_ZEXT);
  defvar y_extend = !if(y_signed, G_SEXT, G_ZEXT);
  defvar is_signed = !eq(result, "int");
  defvar x_set = Both<NarrowLanes, !if(x_signed, Signed, Unsigned)>;
  defvar y_set = Both<NarrowLanes, !if(y_signed, Signed, Unsigned)>;

  foreach packed = [0, 1] in {
    defvar suffix = !if(packed, "_4x8packed_" # signs # "_" # result, "");
    defvar pair = !if(packed, (args (Is i32), i32:$x, i32:$y), (args (Is i32), x_set:$x, y_set:$y));
    defvar lanes = !if(packed, (VectorOf i8, 4), (TypeOf $x));
    // Products of shorts may overflow 32 bits before they saturate.
    defvar sum_type = !if(packed, (TypeOf i32), (Widened (Wider (Wider (ElementOf $x)))));
    defvar sum = (Let (Emulating "dot-products"),
      (G_VECREDUCE_ADD (G_MUL (x_extend (As (Like sum_type, lanes)), (G_BITCAST (As lanes), $x)),
                              (y_extend (As (Like sum_type, lanes)), (G_BITCAST (As lanes), $y)))));
    defvar saturated = !if(is_signed,
      (G_SMAX (G_SMIN (G_SADDSAT sum, (SExtOrTrunc sum_type, $total)), 0x7fffffff), -2147483648),
      (G_UMIN (G_UADDSAT sum, (ZExtOrTrunc sum_type, $total)), 0xffffffff));
    defvar triple = !con(pair, (args i32:$total));
    defvar format = !if(packed, (args FourBytes), (args));
    def NAME # suffix : Builtin<"dot" # suffix, pair, (ZExtOrTrunc i32, sum)>;
    def NAME # suffix # _native : Builtin<"dot" # suffix, pair, Applied<(op), !con(native, format)>.Value, [Supports<op>]>;
    def NAME # _acc_sat # suffix : Builtin<"dot_acc_sat" # suffix, triple, (ZExtOrTrunc i32, saturated)>;
    // SPIR-V saturates only the last addition, so the instruction is for bytes alone.
    defvar bytes = !if(packed, triple, (args (Is i32), Both<x_set, AnyI8>:$x, Both<y_set, AnyI8>:$y, i32:$total));
    def NAME # _acc_sat # suffix # _native
      : Builtin<"dot_acc_sat" # suffix, bytes, Applied<(saturating), !con(native, (args $total), format)>.Value,
                [Supports<saturating>]>;
  }
}
defm dot_uu : Dot<"uu", "uint", OpUDot, OpUDotAccSat, (args $x, $y)>;
defm dot_ss : Dot<"ss", "int", OpSDot, OpSDotAccSat, (args $x, $y)>;
defm dot_su : Dot<"su", "int", OpSUDot, OpSUDotAccSat, (args $x, $y)>;
defm dot_us : Dot<"us", "int", OpSUDot, OpSUDotAccSat, (args $y, $x)>;
