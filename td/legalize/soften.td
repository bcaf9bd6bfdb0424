// Halves and doubles on a device that lacks them. Each is held as its bits. What is not here is computed in floats if
// it is on halves, or else lowered as for Vulkan, or expanded.
include "classes/formulas.td"

defvar ToNearest = [Not<rtz>, Not<rtp>, Not<rtn>];

def soften_G_FNEG : Soften<(G_FNEG $x), FromBits<(G_XOR BitsOf<(Let $x)>.Value, SignBit)>.Value>;
def soften_G_FABS : Soften<(G_FABS $x), FromBits<(G_AND BitsOf<(Let $x)>.Value, SignedMax)>.Value>;
def soften_G_FMULADD : Soften<(G_FMULADD $x, $y, $z), (G_FADD (G_FMUL $x, $y), $z)>;

//===-- Halves --===//

// A subnormal half is a normal float, so this holds on a device that flushes subnormal floats.
def soften_single_of_half : Soften<(G_FPEXT AnyF16:$x), (Let
  (G_ZEXT:$word (As (Like i32, $x)), BitsOf<(Let $x)>.Value),
  (G_AND:$size $word, 0x7FFF),
  (G_FMUL:$subnormal (G_UITOFP (As (Like f32, $x)), $size), (Real "5.9604644775390625e-8")),
  (G_ADD:$rebiased (G_SHL $size, 13), (G_SELECT (G_ICMP_UGE $size, 0x7C00), (Typed $size, 0x70000000), 0x38000000)),
  (G_SELECT:$magnitude (G_ICMP_ULT $size, 0x400), (G_BITCAST (As $size), $subnormal), $rebiased),
  (G_FPEXT (G_BITCAST (As $subnormal), (G_OR $magnitude, (G_SHL (G_XOR $word, $size), 16)))))>;

def soften_rounding_to_half : Soften<(G_FPTRUNC (Is AnyF16), $x), (G_ROUTINE "nearest_half", $x), ToNearest>;

// A float holds every integer that does not overflow a half.
foreach op = [G_SITOFP, G_UITOFP] in
  def soften_half_#op : Soften<(op (Is AnyF16), $x), (G_FPTRUNC (op (As (Like f32, $x)), $x)), ToNearest>;

def soften_half_G_FMA : Soften<(G_FMA AnyF16:$x, $y, $z), HalfFma>;

//===-- Doubles, one lane at a time: td/routines/doubles.td has the arithmetic --===//

def soften_G_FADD : Soften<(G_FADD f64:$x, $y), (G_ROUTINE "soft_add", $x, $y)>;
def soften_G_FSUB : Soften<(G_FSUB f64:$x, $y), (G_FADD $x, (G_FNEG $y))>;
def soften_G_FMUL : Soften<(G_FMUL f64:$x, $y), (G_ROUTINE "soft_multiply", $x, $y)>;
def soften_G_FDIV : Soften<(G_FDIV f64:$x, $y), (G_ROUTINE "soft_divide", $x, $y)>;
def soften_G_FSQRT : Soften<(G_FSQRT f64:$x), (G_ROUTINE "soft_root", $x)>;
def soften_G_FMA : Soften<(G_FMA f64:$x, $y, $z), (G_ROUTINE "fma", $x, $y, $z)>;
def soften_G_FFLOOR : Soften<(G_FFLOOR f64:$x), (G_ROUTINE "soft_floor", $x)>;
def soften_G_FCEIL : Soften<(G_FCEIL f64:$x), (G_FNEG (G_FFLOOR (G_FNEG $x)))>;

class SoftenExtreme<GenericOp op, GenericOp beats>
  : Soften<(op f64:$x, $y), (G_SELECT (G_OR (beats $y, $x), (G_IS_FPCLASS $x, (Lit 3))), $y, $x)>;
def soften_G_FMINNUM : SoftenExtreme<G_FMINNUM, G_FCMP_OLT>;
def soften_G_FMAXNUM : SoftenExtreme<G_FMAXNUM, G_FCMP_OGT>;

// The outcomes that make each true: 1 is less, 2 equal, 4 greater and 8 unordered.
defvar Comparisons = ["OLT", "OEQ", "OLE", "OGT", "ONE", "OGE", "ORD", "UNO", "ULT", "UEQ", "ULE", "UGT", "UNE", "UGE"];
foreach index = !range(Comparisons) in {
  defvar name = Comparisons[index];
  defvar op = !cast<GenericOp>("G_FCMP_" # name);
  def soften_#op
    : Soften<(op f64:$x, $y), (G_ICMP_NE (G_AND (G_ROUTINE (As i32), "soft_compare", $x, $y), !add(index, 1)), 0)>;
}

def soften_double_of_single : Soften<(G_FPEXT (Is f64), f32:$x), (G_ROUTINE "soft_extend", $x)>;
def soften_single_of_double : Soften<(G_FPTRUNC (Is f32), f64:$x), (G_ROUTINE "nearest_single", $x), ToNearest>;

// Wider integers are narrowed first.
defvar UpToLong = Both<Either<[Bool, NativeInt, OddInt]>, Scalar>;
def soften_G_UITOFP : Soften<(G_UITOFP (Is f64), UpToLong:$x),
  (G_BITCAST (G_ROUTINE (As i64), "soft_round", (ZExtOrTrunc i64, $x), (Typed i32, 1086))), ToNearest>;
def soften_G_SITOFP : Soften<(G_SITOFP (Is f64), UpToLong:$x), (Let
  (SExtOrTrunc:$long i64, $x),
  (G_BITCAST (G_OR (G_ROUTINE (As i64), "soft_round", (G_ABS $long), (Typed i32, 1086)), (G_AND $long, SignBit)))), ToNearest>;
foreach op = [G_FPTOSI, G_FPTOUI] in
  def soften_#op : Soften<(op (Is UpToLong), f64:$x), (ZExtOrTrunc ResultType, (G_ROUTINE (As i64), "soft_integer", $x))>;
