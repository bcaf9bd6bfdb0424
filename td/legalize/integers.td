// Integer operations in terms of simpler ones. Unless a rule says otherwise, it holds at every width.
include "classes/legalize.td"

class ExpandChoice<GenericOp op, GenericOp compare> : Expand<(op $a, $b), (G_SELECT (compare $a, $b), $a, $b)>;
def expand_G_SMIN : ExpandChoice<G_SMIN, G_ICMP_SLT>;
def expand_G_SMAX : ExpandChoice<G_SMAX, G_ICMP_SGT>;
def expand_G_UMIN : ExpandChoice<G_UMIN, G_ICMP_ULT>;
def expand_G_UMAX : ExpandChoice<G_UMAX, G_ICMP_UGT>;
def expand_G_ABS : Expand<(G_ABS $x), (G_SELECT (G_ICMP_SLT $x, 0), (G_SUB 0, $x), $x)>;

class ExpandThreeWay<GenericOp op, GenericOp less>
  : Expand<(op $a, $b), (G_SELECT (less $a, $b), -1, (G_ZEXT (As ResultType), (less $b, $a)))>;
def expand_G_SCMP : ExpandThreeWay<G_SCMP, G_ICMP_SLT>;
def expand_G_UCMP : ExpandThreeWay<G_UCMP, G_ICMP_ULT>;

def expand_G_SMULH : Expand<(G_SMULH $a, $b), (G_SUB
  (G_UMULH $a, $b),
  (G_ADD (G_AND (G_ASHR $a, (G_SUB Width, 1)), $b), (G_AND (G_ASHR $b, (G_SUB Width, 1)), $a)))>;

def expand_G_EXPECT : Expand<(G_EXPECT $value, $likely), (G_COPY $value)>;

//===-- Overflow --===//

class ExpandOverflow<GenericOp op, GenericOp plain, dag overflows>
  : Expand<(op $a, $b), (G_CONSTRUCT (plain:$r $a, $b), overflows)>;
defvar SignedSumOverflows = (G_ICMP_SLT (G_AND (G_XOR $a, $r), (G_XOR $b, $r)), 0);
defvar SignedDifferenceOverflows = (G_ICMP_SLT (G_AND (G_XOR $a, $r), (G_XOR $a, $b)), 0);
def expand_G_UADDO : ExpandOverflow<G_UADDO, G_ADD, (G_ICMP_ULT $r, $a)>;
def expand_G_USUBO : ExpandOverflow<G_USUBO, G_SUB, (G_ICMP_ULT $a, $b)>;
def expand_G_UMULO : ExpandOverflow<G_UMULO, G_MUL, (G_ICMP_NE (G_UMULH $a, $b), 0)>;
def expand_G_SADDO : ExpandOverflow<G_SADDO, G_ADD, SignedSumOverflows>;
def expand_G_SSUBO : ExpandOverflow<G_SSUBO, G_SUB, SignedDifferenceOverflows>;
def expand_G_SMULO : ExpandOverflow<G_SMULO, G_MUL, (G_ICMP_NE (G_SMULH $a, $b), (G_ASHR $r, (G_SUB Width, 1)))>;

//===-- Saturation --===//

class ExpandSaturating<GenericOp op, GenericOp plain, dag overflows, dag limit>
  : Expand<(op $a, $b), (Let (plain:$r $a, $b), (G_SELECT overflows, limit, $r))>;
// A signed result can only leave the range on the side of the first operand.
defvar SignedLimit = (G_XOR (G_ASHR $a, (G_SUB Width, 1)), SignedMax);
def expand_G_UADDSAT : ExpandSaturating<G_UADDSAT, G_ADD, (G_ICMP_ULT $r, $a), (Typed $a, -1)>;
def expand_G_USUBSAT : ExpandSaturating<G_USUBSAT, G_SUB, (G_ICMP_ULT $a, $b), (Typed $a, 0)>;
def expand_G_USHLSAT : ExpandSaturating<G_USHLSAT, G_SHL, (G_ICMP_NE (G_LSHR $r, $b), $a), (Typed $a, -1)>;
def expand_G_SADDSAT : ExpandSaturating<G_SADDSAT, G_ADD, SignedSumOverflows, SignedLimit>;
def expand_G_SSUBSAT : ExpandSaturating<G_SSUBSAT, G_SUB, SignedDifferenceOverflows, SignedLimit>;
def expand_G_SSHLSAT : ExpandSaturating<G_SSHLSAT, G_SHL, (G_ICMP_NE (G_ASHR $r, $b), $a), SignedLimit>;

//===-- Bits --===//

// The other operand moves by one and then by the rest, so that no shift is by the full width.
multiclass ExpandFunnel<GenericOp op, dag shifted> {
  defvar from = (op NonBoolInt:$a, $b, $n);
  defvar IsPowerOfTwo = Holds<(G_ICMP_EQ (G_CTPOP (Typed i32, (WidthOf $a))), 1)>;
  def _#op : Expand<from, (Let (G_AND:$by $n, (G_SUB Width, 1)), shifted), [IsPowerOfTwo]>;
  let Priority = -1 in
    def _odd_#op : Expand<from, (Let (G_UREM:$by $n, Width), shifted)>;
}
defm expand : ExpandFunnel<G_FSHL, (G_OR (G_SHL $a, $by), (G_LSHR (G_LSHR $b, 1), (G_SUB (G_SUB Width, 1), $by)))>;
defm expand : ExpandFunnel<G_FSHR, (G_OR (G_LSHR $b, $by), (G_SHL (G_SHL $a, 1), (G_SUB (G_SUB Width, 1), $by)))>;

def expand_G_CTLZ_ZERO_UNDEF : Expand<(G_CTLZ_ZERO_UNDEF $x), (G_CTLZ $x)>;
def expand_G_CTTZ_ZERO_UNDEF : Expand<(G_CTTZ_ZERO_UNDEF $x), (G_CTTZ $x)>;

def expand_G_BSWAP : Expand<(G_BSWAP AnyI32:$x), (Let
  (G_OR:$turned (G_SHL $x, 16), (G_LSHR $x, 16)),
  (G_OR (G_SHL (G_AND $turned, 0x00FF00FF), 8), (G_AND (G_LSHR $turned, 8), 0x00FF00FF)))>;

def expand_G_BITREVERSE : Expand<(G_BITREVERSE AnyI32:$x), (Let
  (G_BSWAP:$bytes $x),
  (G_OR:$nibbles (G_SHL (G_AND $bytes, (EachByte 0x0F)), 4), (G_AND (G_LSHR $bytes, 4), (EachByte 0x0F))),
  (G_OR:$pairs (G_SHL (G_AND $nibbles, (EachByte 0x33)), 2), (G_AND (G_LSHR $nibbles, 2), (EachByte 0x33))),
  (G_OR (G_SHL (G_AND $pairs, (EachByte 0x55)), 1), (G_AND (G_LSHR $pairs, 1), (EachByte 0x55))))>;

//===-- Addresses --===//

defvar OtherThanNative = Either<[Bool, OddInt, WideInt]>;
def expand_G_PTRTOINT : Expand<(G_PTRTOINT (Is OtherThanNative), $p),
  (ZExtOrTrunc ResultType, (G_PTRTOINT (As (IntLike $p)), $p))>;
def expand_G_INTTOPTR : Expand<(G_INTTOPTR OtherThanNative:$x), (G_INTTOPTR (ZExtOrTrunc (IntLike ResultType), $x))>;
