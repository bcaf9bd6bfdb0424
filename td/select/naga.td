// What naga misreads in SPIR-V, put another way. The pass `webgpu` applies these to selected instructions.
include "classes/legalize.td"

def NagaRewrites : RuleSet;
class ForNaga<dag from, dag to, list<Condition> when = []> : Rule<NagaRewrites, from, to, when>;

//===-- Signs: naga goes by the type, and not by the instruction --===//

class AsSigned<dag value> { dag Value = (OpBitcast (As (SignedLike value)), value); }
defvar SignedX = AsSigned<(Let $x)>.Value;
defvar SignedY = AsSigned<(Let $y)>.Value;
defvar GivingSigned = (As (SignedLike ResultType));

foreach op = [GL_SAbs, GL_SSign, GL_FindSMsb] in
  def naga_ # op : ForNaga<(op AnyI32:$x), (OpBitcast (op GivingSigned, SignedX))>;
foreach op = [OpSDiv, OpSRem, GL_SMin, GL_SMax] in
  def naga_ # op : ForNaga<(op AnyI32:$x, $y), (OpBitcast (op GivingSigned, SignedX, SignedY))>;
foreach op = [OpShiftRightArithmetic, OpBitFieldSExtract] in
  def naga_ # op : ForNaga<(op AnyI32:$x, Rest:$more), (OpBitcast (op GivingSigned, SignedX, $more))>;
def naga_GL_SClamp : ForNaga<(GL_SClamp AnyI32:$x, $low, $high), (GL_SMin (GL_SMax $x, $low), $high)>;
def naga_OpSNegate : ForNaga<(OpSNegate AnyI32:$x), (OpISub 0, $x)>;
def naga_OpConvertSToF : ForNaga<(OpConvertSToF AnyI32:$x), (OpConvertSToF SignedX)>;
def naga_OpConvertFToS : ForNaga<(OpConvertFToS (Is AnyI32), $x), (OpBitcast (OpConvertFToS GivingSigned, $x))>;
def naga_GL_Ldexp : ForNaga<(GL_Ldexp $y, AnyI32:$x), (GL_Ldexp $y, SignedX)>;

//===-- NaNs: each comparison becomes an ordered one, but for `!=`, which is either --===//

defvar Unequal = (OpLogicalOr (OpFOrdLessThan $x, $y), (OpFOrdGreaterThan $x, $y));
def naga_OpFOrdNotEqual : ForNaga<(OpFOrdNotEqual $x, $y), Unequal>;
def naga_OpFUnordEqual : ForNaga<(OpFUnordEqual $x, $y), (OpLogicalNot Unequal)>;

multiclass Opposites<string name, string opposite> {
  def "" : ForNaga<(!cast<SpirvOp>("OpFUnord" # name) $x, $y), (OpLogicalNot (!cast<SpirvOp>("OpFOrd" # opposite) $x, $y))>;
}
defm naga_OpFUnordNotEqual : Opposites<"NotEqual", "Equal">;
defm naga_OpFUnordLessThan : Opposites<"LessThan", "GreaterThanEqual">;
defm naga_OpFUnordLessThanEqual : Opposites<"LessThanEqual", "GreaterThan">;
defm naga_OpFUnordGreaterThan : Opposites<"GreaterThan", "LessThanEqual">;
defm naga_OpFUnordGreaterThanEqual : Opposites<"GreaterThanEqual", "LessThan">;

// WGSL has neither test, and a device may assume that they fail.
defvar Magnitude = (G_AND (G_BITCAST (As (IntLike $x)), $x), 0x7FFFFFFF);
def naga_OpIsNan : ForNaga<(OpIsNan AnyF32:$x), (G_ICMP_UGT Magnitude, 0x7F800000)>;
def naga_OpIsInf : ForNaga<(OpIsInf AnyF32:$x), (G_ICMP_EQ Magnitude, 0x7F800000)>;

class IsNan<dag value> { dag Value = (OpIsNan (As (Like i1, value)), value); }
foreach name = ["Min", "Max"] in
  def naga_GL_N # name : ForNaga<(!cast<SpirvOp>("GL_N" # name) $x, $y),
    (OpSelect IsNan<(Let $x)>.Value, $y, (OpSelect IsNan<(Let $y)>.Value, $x, (!cast<SpirvOp>("GL_F" # name) $x, $y))),
    [Not<nnan>]>;
def naga_GL_NClamp : ForNaga<(GL_NClamp $x, $low, $high), (GL_NMin (GL_NMax $x, $low), $high), [Not<nnan>]>;

//===-- What WGSL spells another way --===//

def naga_OpLogicalAnd : ForNaga<(OpLogicalAnd Both<Bool, Vector>:$x, $y), (OpSelect $x, $y, $x)>;
def naga_OpLogicalOr : ForNaga<(OpLogicalOr Both<Bool, Vector>:$x, $y), (OpSelect $x, $x, $y)>;

//===-- Before selection: instructions that naga lacks --===//

def naga_G_UMULH : Lower<(G_UMULH AnyI32:$x, $y), (Let
  (G_AND:$x0 $x, 0xFFFF), (G_LSHR:$x1 $x, 16), (G_AND:$y0 $y, 0xFFFF), (G_LSHR:$y1 $y, 16),
  (G_ADD:$s (G_MUL $x1, $y0), (G_LSHR (G_MUL $x0, $y0), 16)),
  (G_ADD:$t (G_MUL $x0, $y1), (G_AND $s, 0xFFFF)),
  (G_ADD (G_ADD (G_MUL $x1, $y1), (G_LSHR $s, 16)), (G_LSHR $t, 16))), [ReadByNaga]>;
def naga_G_SMULH : Lower<(G_SMULH AnyI32:$x, $y),
  (G_SUB (G_UMULH $x, $y), (G_ADD (G_AND (G_ASHR $x, 31), $y), (G_AND (G_ASHR $y, 31), $x))), [ReadByNaga]>;

def naga_OpQuantizeToF16 : Lower<(OpQuantizeToF16 AnyF32:$x), (Let
  (G_FPEXT:$rounded (G_FPTRUNC (As (Like f16, $x)), $x)),
  (G_SELECT (G_FCMP_OLT (G_FABS $rounded), (Real "0.00006103515625")), (G_FCOPYSIGN 0, $x), $rounded)), [ReadByNaga]>;
