// Accesses to memory. The interpreter never interrupts an instruction, so an atomic one is a load and a store.
include "meanings/classes.td"

// 2 is the MemoryAccess mask Aligned.
def : Meaning<(OpLoad $pointer, Rest), (G_LOAD $pointer, (Lit 1))>;
def : Meaning<(OpStore $pointer, $value, Rest), (G_STORE $pointer, $value, (Lit 1))>;
let Priority = 1 in {
  def : Meaning<(OpLoad $pointer, 2, $align), (G_LOAD $pointer, $align)>;
  def : Meaning<(OpStore $pointer, $value, 2, $align), (G_STORE $pointer, $value, $align)>;
}
def : Meaning<(OpCopyMemorySized $to, $from, $bytes, Rest), (G_MEMCPY $to, $from, $bytes, (Lit 1), (Lit 1))>;

foreach twins = [
  Twins<"AtomicLoad", "ATOMIC_LOAD">, Twins<"AtomicStore", "ATOMIC_STORE">, Twins<"AtomicExchange", "ATOMIC_XCHG">,
  Twins<"AtomicCompareExchange", "ATOMIC_CMPXCHG">, Twins<"AtomicCompareExchangeWeak", "ATOMIC_CMPXCHG">,
  Twins<"AtomicIAdd", "ATOMIC_ADD">, Twins<"AtomicISub", "ATOMIC_SUB">, Twins<"AtomicAnd", "ATOMIC_AND">,
  Twins<"AtomicOr", "ATOMIC_OR">, Twins<"AtomicXor", "ATOMIC_XOR">, Twins<"AtomicSMin", "ATOMIC_MIN">,
  Twins<"AtomicSMax", "ATOMIC_MAX">, Twins<"AtomicUMin", "ATOMIC_UMIN">, Twins<"AtomicUMax", "ATOMIC_UMAX">,
  Twins<"AtomicFAddEXT", "ATOMIC_FADD">, Twins<"AtomicFMinEXT", "ATOMIC_FMIN">,
  Twins<"AtomicFMaxEXT", "ATOMIC_FMAX">, Twins<"MemoryBarrier", "FENCE">, Twins<"AssumeTrueKHR", "ASSUME">
] in
  def : EqualsByName<"Op", twins>;
def : Meaning<(OpAtomicIIncrement $p, $scope, $order), (G_ATOMIC_ADD $p, $scope, $order, 1)>;
def : Meaning<(OpAtomicIDecrement $p, $scope, $order), (G_ATOMIC_SUB $p, $scope, $order, 1)>;
def : Meaning<(OpAtomicFlagTestAndSet $p, $scope, $order),
              (G_ICMP_NE (G_ATOMIC_XCHG $p, $scope, $order, (Typed i32, 1)), 0)>;
def : Meaning<(OpAtomicFlagClear $p, $scope, $order), (G_ATOMIC_STORE $p, $scope, $order, (Typed i32, 0))>;

def : Meaning<(G_ATOMIC_LOAD $p, $scope, $order), (G_LOAD $p, (Lit 1))>;
def : Meaning<(G_ATOMIC_STORE $p, $scope, $order, $value), (G_STORE $p, $value, (Lit 1))>;
def : Meaning<(G_ATOMIC_CMPXCHG $p, $scope, $if_equal, $if_unequal, $value, $expected),
              (Let (G_LOAD:$old $p, (Lit 1)),
                   (G_STORE $p, (G_SELECT (G_ICMP_EQ $old, $expected), $value, $old), (Lit 1)), $old)>;

class MeansUpdate<GenericOp op, dag new>
  : Meaning<(op $p, $scope, $order, $value), (Let (G_LOAD:$old $p, (Lit 1)), (G_STORE $p, new, (Lit 1)), $old)>;
foreach twins = [
  Twins<"ADD", "ADD">, Twins<"SUB", "SUB">, Twins<"AND", "AND">, Twins<"OR", "OR">, Twins<"XOR", "XOR">,
  Twins<"MIN", "SMIN">, Twins<"MAX", "SMAX">, Twins<"UMIN", "UMIN">, Twins<"UMAX", "UMAX">,
  Twins<"USUB_SAT", "USUBSAT">, Twins<"FADD", "FADD">, Twins<"FSUB", "FSUB">, Twins<"FMIN", "FMINNUM">,
  Twins<"FMAX", "FMAXNUM">, Twins<"FMINIMUM", "FMINIMUM">, Twins<"FMAXIMUM", "FMAXIMUM">
] in {
  defvar step = !cast<GenericOp>("G_" # twins.To);
  def : MeansUpdate<!cast<GenericOp>("G_ATOMIC_" # twins.From), (step $old, $value)>;
}
def : MeansUpdate<G_ATOMIC_XCHG, (Let $value)>;
def : MeansUpdate<G_ATOMIC_NAND, (G_XOR (G_AND $old, $value), -1)>;
def : MeansUpdate<G_ATOMIC_UINC_WRAP, (G_SELECT (G_ICMP_UGE $old, $value), 0, (G_ADD $old, 1))>;
def : MeansUpdate<G_ATOMIC_UDEC_WRAP,
             (G_SELECT (G_OR (G_ICMP_EQ $old, 0), (G_ICMP_UGT $old, $value)), $value, (G_SUB $old, 1))>;
def : MeansUpdate<G_ATOMIC_USUB_COND, (G_SELECT (G_ICMP_UGE $old, $value), (G_SUB $old, $value), $old)>;

// OpenCL.std's loads and stores, in which `offset` counts whole vectors.
def : Meaning<(CL_vloadn $offset, $p, $n),
              (G_LOAD (G_GEP (As $p), $p, (ElementOf ResultType), (G_MUL $offset, (LanesOf ResultType))), (Lit 1))>;
def : Meaning<(CL_vstoren $x, $offset, $p),
              (G_STORE (G_GEP (As $p), $p, (ElementOf $x), (G_MUL $offset, (LanesOf $x))), $x, (Lit 1))>;

defvar means_halves = (Like f16, ResultType);
foreach op = [CL_vload_half, CL_vload_halfn] in
  def : Meaning<(op $offset, $p, Rest),
                (G_FPEXT (G_LOAD (As means_halves), (G_GEP (As $p), $p, f16, (G_MUL $offset, (LanesOf means_halves))), (Lit 2)))>;
def : Meaning<(CL_vloada_halfn $offset, $p, $n),
              (G_FPEXT (G_LOAD (As means_halves), (G_GEP (As $p), $p, means_halves, $offset), (Lit 2)))>;

multiclass StoreHalves<SpirvOp plain, SpirvOp rounding, dag address> {
  def _plain : Meaning<(plain $x, $offset, $p), (G_STORE address, (G_FPTRUNC (As (Like f16, $x)), $x), (Lit 2))>;
  foreach mode = ["RTE", "RTZ", "RTP", "RTN"] in {
    defvar enumerant = !cast<Enumerant>("FPRoundingMode_" # mode);
    defvar flag = !cast<Flag>(!tolower(mode));
    def _ # mode : Meaning<(rounding $x, $offset, $p, enumerant),
                           (G_STORE address, (G_FPTRUNC (Flags flag), (As (Like f16, $x)), $x), (Lit 2))>;
  }
}
defvar means_packed = (G_GEP (As $p), $p, f16, (G_MUL $offset, (LanesOf $x)));
defm means_vstore_half : StoreHalves<CL_vstore_half, CL_vstore_half_r, means_packed>;
defm means_vstore_halfn : StoreHalves<CL_vstore_halfn, CL_vstore_halfn_r, means_packed>;
defm means_vstorea_halfn
  : StoreHalves<CL_vstorea_halfn, CL_vstorea_halfn_r, (G_GEP (As $p), $p, (Like f16, $x), $offset)>;
