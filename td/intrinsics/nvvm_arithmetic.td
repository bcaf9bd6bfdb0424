// PTX's arithmetic, as intrinsics and as the functions of libdevice that stand for one instruction.
include "classes/nvptx.td"

//===-- Modifiers: `ftz` is for each float that goes in or comes out, and the others for the result --===//

def : Intrinsic<"ptx.ftz", (args Float:$x), (G_SELECT (G_IS_FPCLASS $x, (Lit 0x90)), (G_FCOPYSIGN (Typed $x, 0), $x), $x)>;
def : Intrinsic<"ptx.relu", (args Float:$x), (G_SELECT (G_FCMP_OLE $x, 0), 0, $x)>;
def : Intrinsic<"ptx.satfinite", (args Float:$x),
  (G_SELECT (G_FCMP_OEQ (G_FABS $x), Infinity), FromBits<(G_SUB BitsOf<(Let $x)>.Value, 1)>.Value, $x)>;
defvar WithinUnit = (G_SELECT (G_FCMP_OGT $x, 0), (G_FMINNUM $x, 1), 0);
def : Intrinsic<"ptx.sat", (args Float:$x), WithinUnit>;
defm : Ptx<["saturate"], ["saturate"], (args Float:$x), WithinUnit>;

//===-- Rounded arithmetic. routines/directed.td has the modes other than to nearest --===//

class DirectedMode<Flag flag, Enumerant mode> { Flag When = flag; Enumerant Mode = mode; }
defvar DirectedModes = [DirectedMode<rtz, FPRoundingMode_RTZ>, DirectedMode<rtp, FPRoundingMode_RTP>,
                        DirectedMode<rtn, FPRoundingMode_RTN>];
defvar NotDirected = [Not<rtz>, Not<rtp>, Not<rtn>];
// A call has at most one of the flags.
class OnlyMode<Flag flag> { list<Condition> When = !foreach(other, [rtz, rtp, rtn], !if(!eq(other, flag), flag, Not<other>)); }

// The copies keep the flags of the call away: such an operation is never fused with another.
multiclass RoundedOp<string name, list<string> functions, dag from, dag nearest, dag routine> {
  defm : Ptx<[name], functions, from, (G_COPY nearest), NotDirected>;
  foreach it = DirectedModes in
    defm : Ptx<[name], functions, from, (G_COPY !con(routine, (G_ROUTINE it.Mode))), OnlyMode<it.When>.When>;
}
defvar OneFloat = (args Float:$x);
defvar TwoFloats = (args Float:$x, Float:$y);
defm : RoundedOp<"add", ["fadd", "dadd"], TwoFloats, (G_FADD $x, $y), (G_ROUTINE "directed_add", $x, $y)>;
defm : RoundedOp<"sub", ["fsub", "dsub"], TwoFloats, (G_FSUB $x, $y), (G_ROUTINE "directed_add", $x, (G_FNEG $y))>;
defm : RoundedOp<"mul", ["fmul", "dmul"], TwoFloats, (G_FMUL $x, $y), (G_ROUTINE "directed_mul", $x, $y)>;
defm : RoundedOp<"div", ["fdiv", "ddiv"], TwoFloats, (G_FDIV $x, $y), (G_ROUTINE "directed_div", $x, $y)>;
defm : RoundedOp<"rcp", ["frcp", "drcp"], OneFloat, (G_FDIV 1, $x), (G_ROUTINE "directed_div", (Typed $x, 1), $x)>;
defm : RoundedOp<"sqrt", ["fsqrt", "dsqrt"], OneFloat, (G_FSQRT $x), (G_ROUTINE "directed_sqrt", $x)>;
defm : RoundedOp<"fma", ["fma", "fmaf_ieee"], (args Float:$x, Float:$y, Float:$z), (G_FMA $x, $y, $z),
                 (G_ROUTINE "directed_fma", $x, $y, $z)>;

//===-- Approximate arithmetic --===//

defvar Roughly = (Flags afn);
defm : Ptx<["sin.approx"], ["fast_sin"], OneFloat, (G_FSIN Roughly, $x)>;
defm : Ptx<["cos.approx"], ["fast_cos"], OneFloat, (G_FCOS Roughly, $x)>;
defm : Ptx<["lg2.approx"], ["fast_log2"], OneFloat, (G_FLOG2 Roughly, $x)>;
defm : Ptx<["tanh.approx"], ["fast_tanh"], OneFloat, (G_FTANH $x)>;
defm : Ptx<["div.approx"], ["fast_fdivide"], TwoFloats, (G_FDIV (Flags afn, arcp), $x, $y)>;
defm : Ptx<["rcp.approx"], ["rcp64h"], OneFloat, (G_FDIV (Flags fpmath), 1, $x)>;
defm : Ptx<["rsqrt.approx"], ["rsqrt"], (args Types<["F16", "F32", "F64"]>:$x), (CL_rsqrt $x)>;
def : Nvvm<"ex2.approx", OneFloat, (G_FEXP2 Roughly, $x)>;
def : Nvvm<"sqrt.approx", OneFloat, (G_FSQRT (Flags fpmath), $x)>;
def : Nvvm<"div.full", TwoFloats, (G_FDIV (Flags fpmath), $x, $y)>;

//===-- Exact operations on floats --===//

def : Nvvm<"fabs", OneFloat, (G_FABS $x)>;
def : Nvvm<"abs", OneFloat, (G_FABS $x)>;
def : Nvvm<"neg", OneFloat, (G_FNEG $x)>;
def : Nvvm<"floor", OneFloat, (G_FFLOOR $x)>;
def : Nvvm<"ceil", OneFloat, (G_FCEIL $x)>;
def : Nvvm<"trunc", OneFloat, (G_INTRINSIC_TRUNC $x)>;
def : Nvvm<"round", OneFloat, (G_INTRINSIC_ROUNDEVEN $x)>;

foreach name = ["min", "max"] in
  foreach nan = ["", ".nan"] in {
    defvar op = !cast<GenericOp>("G_F" # !toupper(name) # "IMUM" # !if(!empty(nan), "NUM", ""));
    def : Nvvm<"f" # name # nan, TwoFloats, (op $x, $y)>;
    def : Nvvm<"f" # name # nan # ".xorsign.abs", TwoFloats, (G_FCOPYSIGN (op (G_FABS $x), (G_FABS $y)),
      FromBits<(G_XOR BitsOf<(Let $x)>.Value, BitsOf<(Let $y)>.Value)>.Value)>;
  }

//===-- Conversions --===//

// These saturate. A NaN gives 0 from a float to 32 bits, and else the top bit alone.
multiclass RoundedToInteger<string intrinsic, string function, GenericOp convert> {
  foreach from = ["f", "d"] in {
    defvar intrinsics = [from # "2" # intrinsic];
    defvar functions = [!if(!eq(from, "f"), "float2", "double2") # function];
    defvar call = (args (Is NativeInt), Float:$x);
    defvar result = (Let (G_COPY !if(!and(!eq(from, "f"), !ne(!substr(function, !sub(!size(function), 1)), "l")), (convert $whole),
                                     (G_SELECT (G_FCMP_UNO $x, $x), SignBit, (convert $whole)))));
    defm : Ptx<intrinsics, functions, call, !con((Let (G_INTRINSIC_ROUNDEVEN:$whole $x)), result), NotDirected>;
    defm : Ptx<intrinsics, functions, call, !con((Let (Let:$whole $x)), result), OnlyMode<rtz>.When>;
    defm : Ptx<intrinsics, functions, call, !con((Let (G_FCEIL:$whole $x)), result), OnlyMode<rtp>.When>;
    defm : Ptx<intrinsics, functions, call, !con((Let (G_FFLOOR:$whole $x)), result), OnlyMode<rtn>.When>;
  }
}
multiclass ToAndFromInteger<string intrinsic, string function, GenericOp to, GenericOp from> {
  defm : RoundedToInteger<intrinsic, function, to>;
  defm : Ptx<[intrinsic # "2f", intrinsic # "2d"], [function # "2float", function # "2double"],
             (args (Is Float), NativeInt:$x), (from $x)>;
}
defm : ToAndFromInteger<"i", "int", G_FPTOSI_SAT, G_SITOFP>;
defm : ToAndFromInteger<"ui", "uint", G_FPTOUI_SAT, G_UITOFP>;
defm : ToAndFromInteger<"ll", "ll", G_FPTOSI_SAT, G_SITOFP>;
defm : ToAndFromInteger<"ull", "ull", G_FPTOUI_SAT, G_UITOFP>;

defm : Ptx<["d2f", "f2f16", "f2bf16"], ["double2float"], (args (Is Float), Float:$x), (G_FPTRUNC $x)>;
defm : Ptx<["f2h"], ["float2half"], (args (Is i16), f32:$x), (G_BITCAST (G_FPTRUNC (As f16), $x))>;
defm : Ptx<["h2f"], ["half2float"], (args (Is f32), i16:$x), (G_FPEXT (G_BITCAST (As f16), $x))>;
// The first operand goes to the upper half.
defvar HalfOfResult = (G_FPTRUNC (As (ElementOf ResultType)), (Flags Inherited));
foreach name = ["ff2f16x2", "ff2bf16x2"] in
  def : Nvvm<name, (args (Is Both<Float, Vector2>), f32:$high, f32:$low),
             (G_COPY (G_CONSTRUCT !con(HalfOfResult, (G_FPTRUNC $low)), !con(HalfOfResult, (G_FPTRUNC $high))))>;

defm : Ptx<["bitcast.f2i", "bitcast.i2f", "bitcast.d2ll", "bitcast.ll2d"],
           ["float_as_int", "float_as_uint", "int_as_float", "uint_as_float", "double_as_longlong", "longlong_as_double"],
           (args Number:$x), (G_BITCAST $x)>;
class WordOfDouble<int index> : Expression<(G_EXTRACT (G_BITCAST (As (VectorOf i32, 2)), $x), (Lit index))>;
defm : Ptx<["d2i.lo"], ["double2loint"], (args (Is i32), f64:$x), WordOfDouble<0>.Value>;
defm : Ptx<["d2i.hi"], ["double2hiint"], (args (Is i32), f64:$x), WordOfDouble<1>.Value>;
defvar OfWords = (G_BITCAST (G_CONSTRUCT (As (VectorOf i32, 2)), $low, $high));
def : Nvvm<"lohi.i2d", (args (Is f64), i32:$low, i32:$high), OfWords>;
def : Libdevice<"hiloint2double", (args (Is f64), i32:$high, i32:$low), OfWords>;

//===-- Integers --===//

defvar OneInt = (args NativeInt:$x);
defvar TwoInts = (args NativeInt:$x, NativeInt:$y);
defvar ThreeInts = (args NativeInt:$x, NativeInt:$y, NativeInt:$z);
defm : Ptx<["abs.i", "abs.ll"], ["abs", "llabs"], OneInt, (G_ABS $x)>;
defm : Ptx<["min.i", "min.ll"], ["min", "llmin"], TwoInts, (G_SMIN $x, $y)>;
defm : Ptx<["max.i", "max.ll"], ["max", "llmax"], TwoInts, (G_SMAX $x, $y)>;
defm : Ptx<["min.ui", "min.ull"], ["umin", "ullmin"], TwoInts, (G_UMIN $x, $y)>;
defm : Ptx<["max.ui", "max.ull"], ["umax", "ullmax"], TwoInts, (G_UMAX $x, $y)>;
defm : Ptx<["mulhi.s", "mulhi.i", "mulhi.ll"], ["mulhi", "mul64hi"], TwoInts, (G_SMULH $x, $y)>;
defm : Ptx<["mulhi.us", "mulhi.ui", "mulhi.ull"], ["umulhi", "umul64hi"], TwoInts, (G_UMULH $x, $y)>;
defm : Ptx<["mul24.i"], ["mul24"], (args i32:$x, i32:$y), (G_MUL (G_ASHR (G_SHL $x, 8), 8), (G_ASHR (G_SHL $y, 8), 8))>;
defm : Ptx<["mul24.ui"], ["umul24"], (args i32:$x, i32:$y), (G_MUL (G_AND $x, 0xffffff), (G_AND $y, 0xffffff))>;
defm : Ptx<["sad.s", "sad.i", "sad.ll"], ["sad"], ThreeInts, (G_ADD (G_SUB (G_SMAX $x, $y), (G_SMIN $x, $y)), $z)>;
defm : Ptx<["sad.us", "sad.ui", "sad.ull"], ["usad"], ThreeInts, (G_ADD (G_SUB (G_UMAX $x, $y), (G_UMIN $x, $y)), $z)>;

// `count` lanes of `type` from the word, as words.
class Unpacked<string sign, dag word, TypeConstraint type, int count> : Expression<
  (!cast<GenericOp>(!if(!eq(sign, "s"), "G_SEXT", "G_ZEXT"))
    (As (VectorOf i32, count)), (G_BITCAST (As (VectorOf type, count)), word))>;
foreach a = ["s", "u"] in
  foreach b = ["s", "u"] in {
    def : Nvvm<"idp4a." # a # "." # b, (args i32:$x, i32:$y, i32:$sum),
      (G_ADD $sum, (G_VECREDUCE_ADD (G_MUL Unpacked<a, (Let $x), i8, 4>.Value, Unpacked<b, (Let $y), i8, 4>.Value)))>;
    def : Nvvm<"idp2a." # a # "." # b, (args i32:$x, i32:$y, i1:$is_high, i32:$sum),
      (G_ADD $sum, (G_VECREDUCE_ADD (G_MUL Unpacked<a, (Let $x), i16, 2>.Value,
        Unpacked<b, (G_TRUNC (As i16), (G_SELECT $is_high, (G_LSHR $y, 16), $y)), i8, 2>.Value)))>;
  }

//===-- Bits --===//

defm : Ptx<["clz.i", "clz.ll"], ["clz", "clzll"], OneInt, (ZExtOrTrunc ResultType, (G_CTLZ $x))>;
defm : Ptx<["popc.i", "popc.ll"], ["popc", "popcll"], OneInt, (ZExtOrTrunc ResultType, (G_CTPOP $x))>;
defm : Ptx<["brev32", "brev64"], ["brev", "brevll"], OneInt, (G_BITREVERSE $x)>;
foreach name = ["rotate.b32", "rotate.b64"] in
  def : Nvvm<name, TwoInts, (G_FSHL $x, $x, (ZExtOrTrunc $x, $y))>;
def : Nvvm<"rotate.right.b64", TwoInts, (G_FSHR $x, $x, (ZExtOrTrunc $x, $y))>;
def : Nvvm<"swap.lo.hi.b64", OneInt, (G_FSHL $x, $x, 32)>;
def : Nvvm<"fshl.clamp", ThreeInts, (G_SELECT (G_ICMP_ULT $z, Width), (G_FSHL $x, $y, $z), $y)>;
def : Nvvm<"fshr.clamp", ThreeInts, (G_SELECT (G_ICMP_ULT $z, Width), (G_FSHR $x, $y, $z), $x)>;

// The highest bit that is no sign: its position, or how far it is from the top.
class Leading<string name, dag word> : Nvvm<name, (args NativeInt:$x, i1:$from_top), (Let
  (ZExtOrTrunc:$zeros i32, (G_CTLZ word)), (G_SUB:$position (G_SUB (Typed i32, (WidthOf $x)), 1), $zeros),
  (G_SELECT (G_AND $from_top, (G_ICMP_SGE $position, 0)), $zeros, $position))>;
def : Leading<"flo.u", (Let $x)>;
def : Leading<"flo.s", (G_XOR $x, (G_ASHR $x, (G_SUB Width, 1)))>;

// Counts of 32 and more are cut to five bits, or taken as 32.
foreach mode = ["wrap", "clamp"] in {
  defvar wraps = !eq(mode, "wrap");
  defvar low_bits = (G_SUB (G_SHL (Typed i32, 1), (G_AND $count, 31)), 1);
  defvar ones = !if(wraps, low_bits, (G_SELECT (G_ICMP_ULT $count, 32), low_bits, -1));
  defvar mask = (G_SHL ones, (G_AND $start, 31));
  def : Nvvm<"bmsk." # mode, (args i32:$start, i32:$count), !if(wraps, mask, (G_SELECT (G_ICMP_ULT $start, 32), mask, 0))>;
  def : Nvvm<"zext." # mode, (args i32:$x, i32:$count), (G_AND $x, ones)>;
  def : Nvvm<"sext." # mode, (args i32:$x, i32:$count),
    (Let (Let:$field ones), (G_XOR:$sign $field, (G_LSHR $field, 1)), (G_SUB (G_XOR (G_AND $x, $field), $sign), $sign))>;
}

// The position of the set bit that is `offset` such bits up or down from `base`, by halving the bits that are left.
class Halved<dag at, int step>
  : Expression<(G_SELECT (G_ICMP_ULT (G_CTPOP (G_SHL $bits, (G_SUB !sub(32, step), at))), $count), (G_ADD at, step), at)>;
def : Nvvm<"fns", (args i32:$mask, i32:$base, i32:$offset), (Let
  (G_ICMP_SLT:$down $offset, 0), (G_SELECT:$flip $down, (Typed i32, 31), 0), (G_XOR:$start (G_AND $base, 31), $flip),
  (G_SHL:$allowed (G_SELECT (G_ICMP_EQ $offset, 0), (Typed i32, 1), -1), $start),
  (G_AND:$bits (G_SELECT $down, (G_BITREVERSE $mask), $mask), $allowed), (G_UMAX:$count (G_ABS $offset), 1),
  (Let:$half Halved<(Typed i32, 0), 16>.Value), (Let:$byte Halved<(Let $half), 8>.Value),
  (Let:$digit Halved<(Let $byte), 4>.Value), (Let:$pair Halved<(Let $digit), 2>.Value),
  (G_SELECT (G_ICMP_ULT (G_CTPOP $bits), $count), -1, (G_XOR Halved<(Let $pair), 1>.Value, $flip)))>;

// Each digit of $digits picks a byte of $high:$low, or with its top bit set that byte's sign.
class PickedByte<int at> {
  dag Digit = (G_LSHR $digits, !mul(4, at));
  dag AtTop = (G_SHL (G_SELECT (G_ICMP_EQ (G_AND Digit, 4), 0), $low, $high), (G_SUB 24, (G_SHL (G_AND Digit, 3), 3)));
  dag Value = (G_SHL (G_LSHR (G_ASHR AtTop, (G_AND Digit, 8)), 24), !mul(8, at));
}
class Permuted<dag digits>
  : Expression<(Let (Let:$digits digits), !foldl(PickedByte<0>.Value, [1, 2, 3], bytes, at, (G_OR bytes, PickedByte<at>.Value)))>;
defvar Permuting = (args i32:$low, i32:$high, i32:$selector);
def : Nvvm<"prmt", Permuting, Permuted<(Let $selector)>.Value>;
def : Libdevice<"byte_perm", Permuting, Permuted<(G_AND $selector, 0x7777)>.Value>;

// The low two bits of the selector choose among four sets of digits.
class PermuteMode<string name, int first_two, int last_two> : Nvvm<"prmt." # name, Permuting, Permuted<
  (G_LSHR (G_SELECT (G_ICMP_EQ (G_AND $selector, 2), 0), (Typed i32, first_two), last_two), (G_SHL (G_AND $selector, 1), 4))>.Value>;
def : PermuteMode<"f4e", 0x43213210, 0x65435432>;
def : PermuteMode<"b4e", 0x67015670, 0x01237012>;
def : PermuteMode<"rc8", 0x11110000, 0x33332222>;
def : PermuteMode<"ecl", 0x32113210, 0x33333222>;
def : PermuteMode<"ecr", 0x11100000, 0x32102210>;
def : PermuteMode<"rc16", 0x32321010, 0x32321010>;
