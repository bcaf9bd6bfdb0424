// Integer operations on a wider type: the next power of two, of 32 bits at least.
include "classes/legalize.td"

// `left` and `right` extend the operands.
multiclass WidenBinary<list<GenericOp> ops, GenericOp left, GenericOp right = left> {
  foreach op = ops in
    def _#op : Widen<(op $a, $b), (G_TRUNC (op (left (As (Widened $a)), $a), (right (As (Widened $a)), $b)))>;
}
defm widen : WidenBinary<[G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_UDIV, G_UREM, G_SHL, G_LSHR, G_UMIN, G_UMAX],
                         G_ZEXT>;
defm widen : WidenBinary<[G_SDIV, G_SREM, G_SMIN, G_SMAX], G_SEXT>;
defm widen : WidenBinary<[G_ASHR], G_SEXT, G_ZEXT>;

multiclass WidenCompare<list<GenericOp> ops, GenericOp extend> {
  foreach op = ops in
    def _#op : Widen<(op $a, $b), (op (extend (As (Widened $a)), $a), (extend (As (Widened $a)), $b))>;
}
defm widen : WidenCompare<[G_ICMP_EQ, G_ICMP_NE, G_ICMP_ULT, G_ICMP_ULE, G_ICMP_UGT, G_ICMP_UGE], G_ZEXT>;
defm widen : WidenCompare<[G_ICMP_SLT, G_ICMP_SLE, G_ICMP_SGT, G_ICMP_SGE], G_SEXT>;

// The whole product fits in twice the width.
multiclass WidenMultiplyHigh<GenericOp op, GenericOp extend> {
  def _#op : Widen<(op $a, $b), (Let
    (Widened:$wide (Wider $a)),
    (G_TRUNC (G_LSHR (G_MUL (extend (As $wide), $a), (extend (As $wide), $b)), (WidthOf $a))))>;
}
defm widen : WidenMultiplyHigh<G_UMULH, G_ZEXT>;
defm widen : WidenMultiplyHigh<G_SMULH, G_SEXT>;

//===-- Bits --===//

def widen_G_CTPOP : Widen<(G_CTPOP $x), (G_TRUNC (G_CTPOP (G_ZEXT (As (Widened $x)), $x)))>;
def widen_G_CTLZ : Widen<(G_CTLZ $x),
  (G_TRUNC (G_SUB (G_CTLZ (G_ZEXT (As (Widened $x)), $x)), (G_SUB Width, (WidthOf $x))))>;
// A bit above the top one stops the count.
def widen_G_CTTZ : Widen<(G_CTTZ $x),
  (G_TRUNC (G_CTTZ (G_OR (G_ZEXT (As (Widened $x)), $x), (G_SHL 1, (WidthOf $x)))))>;
foreach op = [G_BSWAP, G_BITREVERSE] in
  def widen_#op : Widen<(op $x),
    (G_TRUNC (G_LSHR (op (G_ZEXT (As (Widened $x)), $x)), (G_SUB Width, (WidthOf $x))))>;
def widen_swap_of_two_bytes : Widen<(G_BSWAP AnyI16:$x), (G_OR (G_SHL $x, 8), (G_LSHR $x, 8))>;

//===-- Conversions --===//

foreach op = [G_FPTOSI, G_FPTOUI] in
  def widen_#op : Widen<(op $x), (G_TRUNC (op (Flags Inherited), (As (Widened ResultType)), $x))>;
def widen_G_SITOFP : Widen<(G_SITOFP $x), (G_SITOFP (Flags Inherited), (G_SEXT (As (Widened $x)), $x))>;
def widen_G_UITOFP : Widen<(G_UITOFP $x), (G_UITOFP (Flags Inherited), (G_ZEXT (As (Widened $x)), $x))>;

//===-- Booleans: arithmetic is logic, and true is 1 or -1 --===//

multiclass BoolIs<list<GenericOp> ops, dag logic> {
  foreach op = ops in
    def _#op : Widen<(op Bool:$a, $b), logic>;
}
defm bool : BoolIs<[G_ADD, G_SUB], (G_XOR $a, $b)>;
defm bool : BoolIs<[G_MUL, G_UMIN, G_SMAX], (G_AND $a, $b)>;
defm bool : BoolIs<[G_UMAX, G_SMIN], (G_OR $a, $b)>;
defm bool : BoolIs<[G_ICMP_ULT, G_ICMP_SGT], (G_AND (G_XOR $a, -1), $b)>;
defm bool : BoolIs<[G_ICMP_UGT, G_ICMP_SLT], (G_AND $a, (G_XOR $b, -1))>;
defm bool : BoolIs<[G_ICMP_ULE, G_ICMP_SGE], (G_OR (G_XOR $a, -1), $b)>;
defm bool : BoolIs<[G_ICMP_UGE, G_ICMP_SLE], (G_OR $a, (G_XOR $b, -1))>;
def bool_G_FSHL : Widen<(G_FSHL Bool:$a, $b, $n), (G_COPY $a)>;
def bool_G_FSHR : Widen<(G_FSHR Bool:$a, $b, $n), (G_COPY $b)>;
