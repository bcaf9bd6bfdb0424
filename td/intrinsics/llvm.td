// LLVM's target-independent intrinsics, by their names without the types of the overload. Arguments of type
// `metadata` are left out, and a rounding mode among them arrives as a flag.
include "classes/legalize.td"

class Named<string name, GenericOp op> { string Name = name; GenericOp Op = op; }
class Ignored<string name> : Intrinsic<"llvm." # name, (args Rest), (Undef)>;
class Passes<string name> : Intrinsic<"llvm." # name, (args $x, Rest), (G_COPY $x)>;

//===-- Integers --===//

foreach it = [Named<"ctpop", G_CTPOP>, Named<"bswap", G_BSWAP>, Named<"bitreverse", G_BITREVERSE>] in
  def : Intrinsic<"llvm." # it.Name, (args Int:$x), (it.Op $x)>;

foreach it = [
  Named<"smin", G_SMIN>, Named<"smax", G_SMAX>, Named<"umin", G_UMIN>, Named<"umax", G_UMAX>,
  Named<"sadd.sat", G_SADDSAT>, Named<"uadd.sat", G_UADDSAT>, Named<"ssub.sat", G_SSUBSAT>,
  Named<"usub.sat", G_USUBSAT>, Named<"sshl.sat", G_SSHLSAT>, Named<"ushl.sat", G_USHLSAT>,
  Named<"sadd.with.overflow", G_SADDO>, Named<"uadd.with.overflow", G_UADDO>, Named<"ssub.with.overflow", G_SSUBO>,
  Named<"usub.with.overflow", G_USUBO>, Named<"smul.with.overflow", G_SMULO>, Named<"umul.with.overflow", G_UMULO>,
  Named<"scmp", G_SCMP>, Named<"ucmp", G_UCMP>, Named<"expect", G_EXPECT>
] in
  def : Intrinsic<"llvm." # it.Name, (args Int:$a, Int:$b), (it.Op $a, $b)>;

foreach it = [Named<"fshl", G_FSHL>, Named<"fshr", G_FSHR>] in
  def : Intrinsic<"llvm." # it.Name, (args Int:$a, Int:$b, Int:$c), (it.Op $a, $b, $c)>;

foreach name = ["pdep", "pext"] in
  def : Intrinsic<"llvm." # name, (args Int:$x, Int:$mask), (G_ROUTINE name, $x, $mask)>;

def : Intrinsic<"llvm.abs", (args Int:$x, i1), (G_ABS $x)>;
def : Intrinsic<"llvm.ctlz", (args Int:$x, 0), (G_CTLZ $x)>;
def : Intrinsic<"llvm.ctlz", (args Int:$x, 1), (G_CTLZ_ZERO_UNDEF $x)>;
def : Intrinsic<"llvm.cttz", (args Int:$x, 0), (G_CTTZ $x)>;
def : Intrinsic<"llvm.cttz", (args Int:$x, 1), (G_CTTZ_ZERO_UNDEF $x)>;

//===-- Floats. A GPU raises no exceptions, so a constrained operation is the plain one --===//

defvar Nearest = [Not<rtz>, Not<rtp>, Not<rtn>];

multiclass FloatIntrinsic<string name, dag from, dag to, list<Condition> when = Nearest> {
  def : Intrinsic<"llvm." # name, from, to>;
  def : Intrinsic<"llvm.experimental.constrained." # name, from, to, when>;
}

foreach it = [
  Named<"sqrt", G_FSQRT>, Named<"exp", G_FEXP>, Named<"exp2", G_FEXP2>, Named<"exp10", G_FEXP10>, Named<"log", G_FLOG>,
  Named<"log2", G_FLOG2>, Named<"log10", G_FLOG10>, Named<"sin", G_FSIN>, Named<"cos", G_FCOS>, Named<"tan", G_FTAN>,
  Named<"asin", G_FASIN>, Named<"acos", G_FACOS>, Named<"atan", G_FATAN>, Named<"sinh", G_FSINH>,
  Named<"cosh", G_FCOSH>, Named<"tanh", G_FTANH>, Named<"ceil", G_FCEIL>, Named<"floor", G_FFLOOR>,
  Named<"trunc", G_INTRINSIC_TRUNC>, Named<"round", G_INTRINSIC_ROUND>, Named<"roundeven", G_INTRINSIC_ROUNDEVEN>,
  Named<"rint", G_FRINT>, Named<"nearbyint", G_FNEARBYINT>
] in
  defm : FloatIntrinsic<it.Name, (args Float:$x), (it.Op $x)>;

foreach it = [
  Named<"pow", G_FPOW>, Named<"atan2", G_FATAN2>, Named<"minnum", G_FMINNUM>, Named<"maxnum", G_FMAXNUM>,
  Named<"minimum", G_FMINIMUM>, Named<"maximum", G_FMAXIMUM>
] in
  defm : FloatIntrinsic<it.Name, (args Float:$a, Float:$b), (it.Op $a, $b)>;

// Without `nsz` these put -0 below +0, which the opcodes, like C's `fmin`, need not. Equal numbers differ at most there.
class WordOf<dag value> { dag Value = (G_BITCAST (As (IntLike $a)), value); }
multiclass OrderingZeros<string name, GenericOp op, GenericOp merge, GenericOp reduce, GenericOp merge_lanes, int neutral> {
  defvar is_zero_free = Holds<(G_ICMP_NE (G_SHL WordOf<(Let $b)>.Value, 1), 0)>;
  foreach family = ["llvm.", "llvm.experimental.constrained."] in
    let Priority = 1 in
    def : Intrinsic<family # name # "num", (args Float:$a, Float:$b),
      (G_SELECT (G_FCMP_OEQ $a, $b), (G_BITCAST (As $a), (merge WordOf<(Let $a)>.Value, WordOf<(Let $b)>.Value)),
                (op (Flags Inherited), $a, $b)), [Not<nsz>, Not<is_zero_free>]>;
  let Priority = 1 in
  def : Intrinsic<"llvm.vector.reduce.f" # name, (args Both<Float, Vector>:$a),
    (Let (reduce:$extreme (Flags Inherited), $a),
         (merge_lanes:$zeros (G_SELECT (G_FCMP_OEQ $a, 0), WordOf<(Let $a)>.Value, neutral)),
         (G_SELECT (G_FCMP_OEQ $extreme, 0), (G_BITCAST (As $extreme), (G_AND $zeros, SignBit)), $extreme)), [Not<nsz>]>;
}
defm : OrderingZeros<"min", G_FMINNUM, G_OR, G_VECREDUCE_FMINNUM, G_VECREDUCE_OR, 0>;
defm : OrderingZeros<"max", G_FMAXNUM, G_AND, G_VECREDUCE_FMAXNUM, G_VECREDUCE_AND, -1>;

foreach it = [Named<"fma", G_FMA>, Named<"fmuladd", G_FMULADD>] in
  defm : FloatIntrinsic<it.Name, (args Float:$a, $b, $c), (it.Op $a, $b, $c)>;

foreach it = [Named<"powi", G_FPOWI>, Named<"ldexp", G_FLDEXP>] in
  defm : FloatIntrinsic<it.Name, (args Float:$x, Int:$n), (it.Op $x, $n)>;

foreach it = [Named<"lround", G_INTRINSIC_ROUND>, Named<"llround", G_INTRINSIC_ROUND>, Named<"lrint", G_FRINT>,
              Named<"llrint", G_FRINT>] in
  defm : FloatIntrinsic<it.Name, (args Float:$x), (G_FPTOSI (it.Op $x))>;

foreach it = [Named<"fadd", G_FADD>, Named<"fsub", G_FSUB>, Named<"fmul", G_FMUL>, Named<"fdiv", G_FDIV>] in
  def : Intrinsic<"llvm.experimental.constrained." # it.Name, (args Float:$a, Float:$b), (it.Op $a, $b), Nearest>;

// SPIR-V has rounding modes only for conversions. So a half or a float is worked on as a double, which is exact or has
// its last bit set if it is not, and the conversion back takes the mode.
defvar HalfOrFloat = Either<[AnyF16, AnyF32]>;
class Doubled<dag x> { dag Value = (G_FPEXT (As (Like f64, $a)), x); }
defvar LongA = Doubled<(G_COPY $a)>.Value;
defvar LongB = Doubled<(G_COPY $b)>.Value;

multiclass DirectedSum<string name, dag from, dag p, dag q> {
  defvar Name = "llvm.experimental.constrained." # name;
  let Priority = -2 in
  def : Intrinsic<Name, from, (G_FPTRUNC (Let (G_COPY:$p p), (G_COPY:$q q), SumRoundedToOdd))>;
  // Rounding down, terms that cancel give -0.
  let Priority = -1 in
  def : Intrinsic<Name, from, (G_FPTRUNC (G_FNEG (Let (G_FNEG:$p p), (G_FNEG:$q q), SumRoundedToOdd))), [rtn]>;
}
defm : DirectedSum<"fadd", (args HalfOrFloat:$a, HalfOrFloat:$b), LongA, LongB>;
defm : DirectedSum<"fsub", (args HalfOrFloat:$a, HalfOrFloat:$b), LongA, (G_FNEG LongB)>;
foreach name = ["fma", "fmuladd"] in
  defm : DirectedSum<name, (args HalfOrFloat:$a, HalfOrFloat:$b, HalfOrFloat:$c), (G_FMUL LongA, LongB), Doubled<(G_COPY $c)>.Value>;

// A quotient or a root that is not exact is never near enough to a float for a double to miss that.
let Priority = -1 in {
  def : Intrinsic<"llvm.experimental.constrained.fmul", (args HalfOrFloat:$a, HalfOrFloat:$b), (G_FPTRUNC (G_FMUL LongA, LongB))>;
  def : Intrinsic<"llvm.experimental.constrained.fdiv", (args HalfOrFloat:$a, HalfOrFloat:$b), (G_FPTRUNC (G_FDIV LongA, LongB))>;
  def : Intrinsic<"llvm.experimental.constrained.sqrt", (args HalfOrFloat:$a), (G_FPTRUNC (G_FSQRT LongA))>;
}

// A remainder is exact, so the rounding mode is dropped.
def : Intrinsic<"llvm.experimental.constrained.frem", (args Float:$a, Float:$b), (G_COPY (G_FREM $a, $b))>;

foreach it = [Named<"fptosi", G_FPTOSI>, Named<"fptoui", G_FPTOUI>, Named<"fptrunc", G_FPTRUNC>, Named<"fpext", G_FPEXT>] in
  def : Intrinsic<"llvm.experimental.constrained." # it.Name, (args Float:$x), (it.Op $x)>;
foreach it = [Named<"sitofp", G_SITOFP>, Named<"uitofp", G_UITOFP>] in
  def : Intrinsic<"llvm.experimental.constrained." # it.Name, (args Int:$x), (it.Op $x)>;

foreach it = [
  Named<"fabs", G_FABS>, Named<"canonicalize", G_FCANONICALIZE>, Named<"frexp", G_FFREXP>,
  Named<"fptosi.sat", G_FPTOSI_SAT>, Named<"fptoui.sat", G_FPTOUI_SAT>, Named<"fptrunc.round", G_FPTRUNC>
] in
  def : Intrinsic<"llvm." # it.Name, (args Float:$x), (it.Op $x)>;

foreach it = [Named<"copysign", G_FCOPYSIGN>, Named<"minimumnum", G_FMINIMUMNUM>, Named<"maximumnum", G_FMAXIMUMNUM>] in
  def : Intrinsic<"llvm." # it.Name, (args Float:$a, Float:$b), (it.Op $a, $b)>;

def : Intrinsic<"llvm.is.fpclass", (args Float:$x, (Constant i32:$classes)), (G_IS_FPCLASS $x, (ToLit $classes))>;
def : Intrinsic<"llvm.sincos", (args Float:$x),
                (G_CONSTRUCT (G_FSIN (Flags Inherited), $x), (G_FCOS (Flags Inherited), $x))>;
def : Intrinsic<"llvm.sincospi", (args Types<["F16", "F32", "F64"]>:$x),
                (G_CONSTRUCT (CL_sinpi (As $x), $x), (CL_cospi (As $x), $x))>;

// The fraction of an infinity is zero, and every fraction has the sign of `x`.
def : Intrinsic<"llvm.modf", (args Float:$x),
                (Let (G_INTRINSIC_TRUNC:$whole $x),
                     (G_SELECT:$fraction (G_FCMP_OEQ $x, $whole), (Typed $x, 0), (G_FSUB $x, $whole)),
                     (G_CONSTRUCT (G_FCOPYSIGN $fraction, $x), $whole))>;

def : Intrinsic<"llvm.convert.to.fp16", (args Float:$x), (G_BITCAST (G_FPTRUNC (As f16), $x))>;
def : Intrinsic<"llvm.convert.from.fp16", (args i16:$x), (G_FPEXT (G_BITCAST (As f16), $x))>;

def : Intrinsic<"llvm.arithmetic.fence", (args Float:$x), (OpArithmeticFenceEXT $x), [Supports<OpArithmeticFenceEXT>]> {
  let Priority = 1;
}
// Without the extension, a freeze is what no combine looks through.
def : Intrinsic<"llvm.arithmetic.fence", (args Float:$x), (G_FREEZE $x)>;

// 1 is rounding to nearest.
foreach name = ["get.rounding", "flt.rounds"] in
  def : Intrinsic<"llvm." # name, (args), (Typed (ResultType), 1)>;

//===-- Reductions --===//

foreach it = [
  Named<"add", G_VECREDUCE_ADD>, Named<"mul", G_VECREDUCE_MUL>, Named<"and", G_VECREDUCE_AND>,
  Named<"or", G_VECREDUCE_OR>, Named<"xor", G_VECREDUCE_XOR>, Named<"smin", G_VECREDUCE_SMIN>,
  Named<"smax", G_VECREDUCE_SMAX>, Named<"umin", G_VECREDUCE_UMIN>, Named<"umax", G_VECREDUCE_UMAX>,
  Named<"fmin", G_VECREDUCE_FMINNUM>, Named<"fmax", G_VECREDUCE_FMAXNUM>, Named<"fminimum", G_VECREDUCE_FMINIMUM>,
  Named<"fmaximum", G_VECREDUCE_FMAXIMUM>
] in
  def : Intrinsic<"llvm.vector.reduce." # it.Name, (args Vector:$vector), (it.Op $vector)>;

foreach it = [Named<"fadd", G_VECREDUCE_FADD>, Named<"fmul", G_VECREDUCE_FMUL>] in
  def : Intrinsic<"llvm.vector.reduce." # it.Name, (args Float:$start, Vector:$vector), (it.Op $start, $vector)>;

//===-- Pointers and memory --===//

// Up to LLVM 21 a size comes first.
foreach it = [Named<"start", G_LIFETIME_START>, Named<"end", G_LIFETIME_END>] in {
  def : Intrinsic<"llvm.lifetime." # it.Name, (args Pointer:$variable), (it.Op $variable)>;
  def : Intrinsic<"llvm.lifetime." # it.Name, (args Int, Pointer:$variable), (it.Op $variable)>;
}

// An offset from the pointer keeps it traceable to its variable.
def : Intrinsic<"llvm.ptrmask", (args Pointer:$pointer, Int:$mask),
                (Let (G_PTRTOINT:$address (As $mask), $pointer),
                     (G_GEP $pointer, i8, (G_SUB (G_AND $address, $mask), $address)))>;

// The size is unknown: 0 if the least was asked for, else all ones.
def : Intrinsic<"llvm.objectsize", (args Pointer, i1:$least, Rest), (G_SELECT $least, 0, -1)>;

// Only variable-length arrays make the stack move, and they need the extension.
defvar HasStack = [Supports<OpSaveMemoryINTEL>];
let Priority = 1 in {
  def : Intrinsic<"llvm.stacksave", (args), (OpSaveMemoryINTEL), HasStack>;
  def : Intrinsic<"llvm.stackrestore", (args Pointer:$saved), (OpRestoreMemoryINTEL $saved), HasStack>;
}
foreach name = ["stacksave", "stackrestore"] in
  def : Ignored<name>;

//===-- Control and hints --===//

foreach name = ["trap", "debugtrap", "ubsantrap"] in
  def : Intrinsic<"llvm." # name, (args Rest), (G_TRAP)>;

def : Intrinsic<"llvm.experimental.convergence.entry", (args), (G_CONVERGENCE_ENTRY)>;
def : Intrinsic<"llvm.experimental.convergence.anchor", (args), (G_CONVERGENCE_ANCHOR)>;

def : Intrinsic<"llvm.assume", (args i1:$condition), (G_ASSUME $condition)>;
def : Intrinsic<"llvm.expect.with.probability", (args Int:$value, Int:$likely, Float), (G_EXPECT $value, $likely)>;
// An integer that is made of a global's address is constant but not known, so it does not fold.
def : Intrinsic<"llvm.is.constant", (args (Constant Either<[Float, WideInt]>)), (Typed i1, 1)> { let Priority = 2; }
def : Intrinsic<"llvm.is.constant", (args (Constant Int:$x)), (Typed i1, 1), [Holds<(G_ICMP_UGE $x, 0)>]>;
def : Intrinsic<"llvm.is.constant", (args Any), (Typed i1, 0)>;

foreach name = ["allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition"] in
  def : Intrinsic<"llvm." # name, (args Rest), (Typed i1, 1)>;

// LLVM gives null where a frame cannot be found.
foreach name = ["returnaddress", "frameaddress"] in
  def : Intrinsic<"llvm." # name, (args i32), (Null)>;

// LLVM gives 0 where a target has no such counter.
foreach name = ["readcyclecounter", "readsteadycounter"] in
  def : Intrinsic<"llvm." # name, (args), (Typed i64, 0)>;

foreach name = ["annotation", "ssa.copy", "launder.invariant.group", "strip.invariant.group", "threadlocal.address"] in
  def : Passes<name>;

foreach name = [
  "donothing", "sideeffect", "fake.use", "prefetch", "pcmarker", "pseudoprobe", "dbg.label", "codeview.annotation",
  "invariant.start", "invariant.end", "experimental.noalias.scope.decl", "instrprof.cover", "instrprof.increment",
  "instrprof.increment.step", "instrprof.timestamp", "instrprof.value.profile"
] in
  def : Ignored<name>;
