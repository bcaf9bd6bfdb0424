// Integer operations on halves. The width is a power of two; halves that are still too wide come here again.
include "classes/formulas.td"

foreach op = [G_AND, G_OR, G_XOR] in
  def narrow_#op : Narrow<(op $a, $b), (Join (op (Low $a), (Low $b)), (op (High $a), (High $b)))>;

//===-- Arithmetic --===//

def narrow_G_ADD : Narrow<(G_ADD $a, $b), (Let
  (G_ADD:$low (Low $a), (Low $b)),
  (Join $low, (G_ADD (G_ADD (High $a), (High $b)), (G_ZEXT (G_ICMP_ULT $low, (Low $a))))))>;

def narrow_G_SUB : Narrow<(G_SUB $a, $b),
  (Join (G_SUB (Low $a), (Low $b)), (G_SUB (G_SUB (High $a), (High $b)), (G_ZEXT (G_ICMP_ULT (Low $a), (Low $b)))))>;

def narrow_G_MUL : Narrow<(G_MUL $a, $b), (Let
  (Low:$a0 $a), (Low:$b0 $b),
  (Join (G_MUL $a0, $b0), (G_ADD (G_UMULH $a0, $b0), (G_ADD (G_MUL $a0, (High $b)), (G_MUL (High $a), $b0)))))>;

// Long multiplication. A product of halves plus two more halves cannot overflow.
def narrow_G_UMULH : Narrow<(G_UMULH $a, $b), (Let
  (Low:$a0 $a), (High:$a1 $a), (Low:$b0 $b), (High:$b1 $b),
  (G_ADD:$s (Join (G_MUL $a1, $b0), (G_UMULH $a1, $b0)), (G_ZEXT (G_UMULH $a0, $b0))),
  (G_ADD:$t (Join (G_MUL $a0, $b1), (G_UMULH $a0, $b1)), (G_ZEXT (Low $s))),
  (G_ADD (G_ADD (Join (G_MUL $a1, $b1), (G_UMULH $a1, $b1)), (G_ZEXT (High $s))), (G_ZEXT (High $t))))>;

def narrow_G_UDIV : Narrow<(G_UDIV $a, $b), (G_EXTRACT (G_ROUTINE (As (Pair $a, $a)), "divide", $a, $b), (Lit 0))>;
def narrow_G_UREM : Narrow<(G_UREM $a, $b), (G_EXTRACT (G_ROUTINE (As (Pair $a, $a)), "divide", $a, $b), (Lit 1))>;

// Where a device lacks 64 bits, a module may well divide in many places, and mostly small numbers.
class LongDivision<GenericOp op, int result>
  : Narrow<(op i64:$a, $b), (G_EXTRACT (G_ROUTINE (As (Pair $a, $a)), "long_division", $a, $b), (Lit result))>;
def narrow_long_G_UDIV : LongDivision<G_UDIV, 0>;
def narrow_long_G_UREM : LongDivision<G_UREM, 1>;
def routine_long_division : Routine<"long_division", (args i64:$a, i64:$b), (G_ROUTINE "divide_words", $a, $b)>;

let Priority = 1, When = [Holds<(G_ICMP_EQ (G_CTPOP $b), 1)>] in {
  def narrow_G_UDIV_by_power : Narrow<(G_UDIV $a, Constant:$b), (G_LSHR $a, (G_CTTZ $b))>;
  def narrow_G_UREM_by_power : Narrow<(G_UREM $a, Constant:$b), (G_AND $a, (G_SUB $b, 1))>;
}

def narrow_G_SDIV : Narrow<(G_SDIV $a, $b), (Let
  (G_ASHR:$sign (G_XOR $a, $b), (G_SUB Width, 1)),
  (G_SUB (G_XOR (G_UDIV (G_ABS $a), (G_ABS $b)), $sign), $sign))>;
def narrow_G_SREM : Narrow<(G_SREM $a, $b), (Let
  (G_ASHR:$sign $a, (G_SUB Width, 1)),
  (G_SUB (G_XOR (G_UREM (G_ABS $a), (G_ABS $b)), $sign), $sign))>;

//===-- Shifts by a variable --===//

// $within is the distance within a half, and $whole says whether to move by a whole half too. The bits that cross over
// move by one and then by the rest, so that no shift is by the full width.
class NarrowShift<GenericOp op, dag result> : Narrow<(op $x, $n), (Let
  (Low:$low $x), (High:$high $x), (Low:$distance $n),
  (G_AND:$within $distance, (G_SUB Width, 1)),
  (G_XOR:$rest $within, (G_SUB Width, 1)),
  (G_ICMP_NE:$whole (G_AND $distance, Width), 0),
  result)>;
def narrow_G_SHL : NarrowShift<G_SHL, (Let
  (G_SHL:$moved $low, $within),
  (G_OR:$mixed (G_SHL $high, $within), (G_LSHR (G_LSHR $low, 1), $rest)),
  (Join (G_SELECT $whole, 0, $moved), (G_SELECT $whole, $moved, $mixed)))>;
class NarrowRightShift<GenericOp op, dag fill> : NarrowShift<op, (Let
  (op:$moved $high, $within),
  (G_OR:$mixed (G_LSHR $low, $within), (G_SHL (G_SHL $high, 1), $rest)),
  (Join (G_SELECT $whole, $moved, $mixed), (G_SELECT $whole, fill, $moved)))>;
def narrow_G_LSHR : NarrowRightShift<G_LSHR, (Typed $high, 0)>;
def narrow_G_ASHR : NarrowRightShift<G_ASHR, (G_ASHR $high, (G_SUB Width, 1))>;

//===-- Comparisons --===//

def narrow_G_ICMP_EQ : Narrow<(G_ICMP_EQ $a, $b),
  (G_AND (G_ICMP_EQ (Low $a), (Low $b)), (G_ICMP_EQ (High $a), (High $b)))>;
def narrow_G_ICMP_NE : Narrow<(G_ICMP_NE $a, $b),
  (G_OR (G_ICMP_NE (Low $a), (Low $b)), (G_ICMP_NE (High $a), (High $b)))>;
foreach sign = ["U", "S"] in
  foreach relation = ["LT", "LE", "GT", "GE"] in {
    defvar op = !cast<GenericOp>("G_ICMP_" # sign # relation);
    defvar unsigned = !cast<GenericOp>("G_ICMP_U" # relation);
    def narrow_#op : Narrow<(op $a, $b),
      (G_SELECT (G_ICMP_EQ (High $a), (High $b)), (unsigned (Low $a), (Low $b)), (op (High $a), (High $b)))>;
  }

//===-- Bits: shaders have these for 32 bits only --===//

multiclass ByHalves<GenericOp op, dag result> {
  def narrow_#op : Narrow<(op $x), result>;
  def halve_#op : Expand<(op AnyI64:$x), result>;
}
defm "" : ByHalves<G_CTPOP, (G_ZEXT (G_ADD (G_CTPOP (Low $x)), (G_CTPOP (High $x))))>;
defm "" : ByHalves<G_CTLZ, (G_ZEXT
  (G_SELECT (G_ICMP_EQ (High:$high $x), 0), (G_ADD (G_CTLZ (Low $x)), Width), (G_CTLZ $high)))>;
defm "" : ByHalves<G_CTTZ, (G_ZEXT
  (G_SELECT (G_ICMP_EQ (Low:$low $x), 0), (G_ADD (G_CTTZ (High $x)), Width), (G_CTTZ $low)))>;
foreach op = [G_BSWAP, G_BITREVERSE] in
  defm "" : ByHalves<op, (Join (op (High $x)), (op (Low $x)))>;

//===-- Conversions --===//

// `mode` rounds a positive number, and `mirrored` the magnitude of a negative one where that differs.
multiclass NarrowToFloat<list<Condition> when, dag mode, bit stays_finite = 0, dag mirrored = (Flags)> {
  // Shifts the number into one half. A lost bit sets the lowest, which lies below the float's precision, so that the
  // conversion rounds once and the right way.
  defvar scaled = (Let
    (G_SUB:$excess Width, (G_CTLZ (High $x))),
    (G_ZEXT:$shift (As $x), $excess),
    (G_LSHR:$kept $x, $shift),
    (G_OR:$jammed (Low $kept), (G_ZEXT (G_ICMP_NE (G_SHL $kept, $shift), $x))),
    (G_FLDEXP (G_UITOFP mode, $jammed), (ZExtOrTrunc (Like i32, $x), $excess)));
  defvar greatest = (G_BITCAST (As ResultType),
                               (G_SUB (G_BITCAST (As (IntLike ResultType)), (Typed ResultType, (Real "inf"))), 1));
  def _G_UITOFP : Narrow<(G_UITOFP $x), !if(stays_finite, (G_FMINNUM scaled, greatest), scaled), when>;

  def _G_SITOFP : Narrow<(G_SITOFP $x), (Let
    (G_ABS:$size $x),
    (G_UITOFP:$magnitude mode, $size),
    (G_SELECT (G_ICMP_SLT $x, 0), (G_FNEG !if(!empty(mirrored), (Let $magnitude), (G_UITOFP mirrored, $size))),
              $magnitude)), when>;
}
defm narrow : NarrowToFloat<[], (Flags)>;
defm narrow_rtz : NarrowToFloat<[rtz], (Flags rtz), 1>;
defm narrow_rtp : NarrowToFloat<[rtp, Not<rtz>], (Flags rtp), 0, (Flags rtz)>;
defm narrow_rtn : NarrowToFloat<[rtn, Not<rtz>, Not<rtp>], (Flags rtz), 1, (Flags rtp)>;

// A double holds each word, so only their sum is rounded. Vulkan's other roundings have been lowered by now.
let Priority = 1 in
def narrow_double_of_long : Narrow<(G_UITOFP (Is f64), i64:$x),
  (G_FADD (G_FMUL (G_UITOFP (As f64), (High $x)), 0x100000000), (G_UITOFP (As f64), (Low $x)))>;

// Here no power of two overflows, so products do for G_FLDEXP.
let Priority = 1 in
def narrow_single_of_long : Narrow<(G_UITOFP (Is f32), i64:$x), (Let
  (Low:$low $x), (High:$high $x), (G_CTLZ:$zeros (G_OR $high, 1)),
  (G_OR:$jammed (G_FSHL $high, $low, $zeros), (G_ZEXT (G_ICMP_NE (G_SHL $low, $zeros), 0))),
  (G_BITCAST:$scale (As f32), (G_SHL (G_SUB 159, $zeros), 23)),
  (G_SELECT (G_ICMP_EQ $high, 0), (G_UITOFP $low), (G_FMUL (G_UITOFP $jammed), $scale))), [Not<rtz>, Not<rtp>, Not<rtn>]>;
def narrow_long_of_float : Narrow<(G_FPTOUI (Is i64), Either<[f32, f64]>:$x), (Let
  (G_INTRINSIC_TRUNC:$high (G_FMUL $x, (Real "2.3283064365386963e-10"))),
  (Join (G_FPTOUI (As i32), (G_FSUB $x, (G_FMUL $high, 0x100000000))), (G_FPTOUI (As i32), $high)))>;

def narrow_G_FPTOUI : Narrow<(G_FPTOUI $x), (Let
  (Narrower:$half ResultType),
  (Typed:$word (Like i32, $x), (WidthOf $half)),
  (G_INTRINSIC_TRUNC:$high (G_FLDEXP $x, (G_SUB 0, $word))),
  (Join (G_FPTOUI (As $half), (G_FSUB $x, (G_FLDEXP $high, $word))), (G_FPTOUI (As $half), $high)))>;
def narrow_G_FPTOSI : Narrow<(G_FPTOSI $x), (Let
  (G_FPTOUI:$magnitude (G_FABS $x)),
  (G_SELECT (G_FCMP_OLT $x, 0), (G_SUB 0, $magnitude), $magnitude))>;
