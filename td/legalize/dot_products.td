// SPIR-V's dot products of integers, for a device that lacks them or their operands' type.
include "classes/legalize.td"

// The lanes of an operand, as wide as `type`. A packed operand is a word of four bytes.
class Lanes<dag value, bit packed, bit signed, dag type> {
  dag Bytes = (G_CONSTRUCT (As (VectorOf i32, 4)), (G_SHL value, 24), (G_SHL value, 16), (G_SHL value, 8), value);
  dag Narrow = !if(packed, !if(signed, (G_ASHR Bytes, 24), (G_LSHR Bytes, 24)), value);
  dag Shape = (Like type, !if(packed, (VectorOf i32, 4), value));
  dag Value = !if(signed, (SExtOrTrunc Shape, Narrow), (ZExtOrTrunc Shape, Narrow));
}

multiclass DotProduct<SpirvOp op, SpirvOp saturating, bit x_signed, bit y_signed> {
  foreach packed = [0, 1] in {
    defvar operand = !if(packed, Scalar, Vector);
    defvar sum = (Let (Emulating "dot-products"), (G_VECREDUCE_ADD (G_MUL
      Lanes<(Let $x), packed, x_signed, (ResultType)>.Value, Lanes<(Let $y), packed, y_signed, (ResultType)>.Value)));
    def _ # packed : Expand<(op operand:$x, $y, Rest), sum>;
    // Only the last addition saturates: the result is undefined if any before it overflows.
    def _saturating_ # packed
      : Expand<(saturating operand:$x, $y, $total, Rest), !if(x_signed, (G_SADDSAT sum, $total), (G_UADDSAT sum, $total))>;
  }
}
defm expand_udot : DotProduct<OpUDot, OpUDotAccSat, 0, 0>;
defm expand_sdot : DotProduct<OpSDot, OpSDotAccSat, 1, 1>;
defm expand_sudot : DotProduct<OpSUDot, OpSUDotAccSat, 1, 0>;
