// NVPTX's intrinsics for warps. Those without `sync` in their names are for the lanes that are there together.
include "classes/nvptx.td"
include "opcodes/warp.td"

defvar OwnBit = (G_SHL (Typed i32, 1), LaneIndex);
defvar Converged = (Let (G_WARP_ACTIVE:$mask (As i32)));

def : Nvvm<"read.ptx.sreg.warpsize", (args), (Typed i32, 32)>;
def : Nvvm<"read.ptx.sreg.laneid", (args), LaneIndex>;
def : Nvvm<"read.ptx.sreg.warpid", (args), (G_LSHR ThreadIndex, 5)>;
def : Nvvm<"read.ptx.sreg.lanemask.eq", (args), OwnBit>;
def : Nvvm<"read.ptx.sreg.lanemask.lt", (args), (G_SUB OwnBit, 1)>;
def : Nvvm<"read.ptx.sreg.lanemask.le", (args), (G_SUB (G_SHL OwnBit, 1), 1)>;
def : Nvvm<"read.ptx.sreg.lanemask.ge", (args), (G_SHL (Typed i32, -1), LaneIndex)>;
def : Nvvm<"read.ptx.sreg.lanemask.gt", (args), (G_SHL (Typed i32, -2), LaneIndex)>;

def : Nvvm<"activemask", (args), (G_WARP_ACTIVE)>;
def : Nvvm<"bar.warp.sync", (args (Is void), i32:$mask), (Let (G_WARP_SYNC (As i32), $mask), (Undef))>;
def : Nvvm<"elect.sync", (args i32:$mask),
  (Let (G_CTTZ:$leader (G_WARP_SYNC (As i32), $mask)), (G_CONSTRUCT $leader, (G_ICMP_EQ $leader, LaneIndex)))>;

//===-- Shuffles. Bits 8 to 12 of $clamp part the warp into segments, and bits 0 to 4 bound the source in each --===//

defvar Word32 = Either<[i32, f32]>;

// `mode` is the number that NVVM IR gives it in `llvm.nvvm.shfl.sync`.
multiclass WarpShuffle<string name, int mode, dag source, GenericOp is_within> {
  defvar operands = (args Word32:$value, i32:$operand, i32:$clamp);
  defvar steps = (Let
    (Let:$lane LaneIndex), (G_AND:$by $operand, 31), (G_AND:$segment (G_LSHR $clamp, 8), 31), (G_XOR:$within $segment, 31),
    (Let:$source source), (is_within:$is_valid $source, (G_OR (G_AND $lane, $segment), (G_AND $clamp, $within))),
    (G_BITCAST:$got (As $value),
                    (G_WARP_SHUFFLE (As i32), $mask, (G_BITCAST (As i32), $value), (G_SELECT $is_valid, $source, $lane))));
  defvar with_validity = (Let (G_CONSTRUCT $got, $is_valid));
  foreach result = [Word32, Aggregate] in {
    defvar gives = !if(!eq(result, Aggregate), with_validity, (Let $got));
    def : Nvvm<"shfl.sync." # name, !con((args (Is result), i32:$mask), operands), !con(steps, gives)>;
    def : Nvvm<"shfl." # name, !con((args (Is result)), operands), !con(Converged, steps, gives)>;
  }
  def : Nvvm<"shfl.sync", !con((args (Is Aggregate), i32:$mask, mode), operands), !con(steps, with_validity)>;
}
defm : WarpShuffle<"idx", 0, (G_OR (G_AND $lane, $segment), (G_AND $by, $within)), G_ICMP_SLE>;
defm : WarpShuffle<"up", 1, (G_SUB $lane, $by), G_ICMP_SGE>;
defm : WarpShuffle<"down", 2, (G_ADD $lane, $by), G_ICMP_SLE>;
defm : WarpShuffle<"bfly", 3, (G_XOR $lane, $by), G_ICMP_SLE>;

//===-- Votes --===//

defvar WarpBallot = (G_WARP_OR (As i32), $mask, (G_SELECT $holds, OwnBit, 0));
// Bit 0 says that some lane voted for, and bit 1 that some voted against.
defvar Opinions = (G_WARP_OR (As i32), $mask, (G_SELECT $holds, (Typed i32, 1), 2));

multiclass WarpVote<string name, int mode, dag result, dag pair = (G_CONSTRUCT (Typed i32, 0), result)> {
  def : Nvvm<"vote." # name # ".sync", (args i32:$mask, i1:$holds), result>;
  def : Nvvm<"vote." # name, (args i1:$holds), !con(Converged, (Let result))>;
  def : Nvvm<"vote.sync", (args (Is Aggregate), i32:$mask, mode, i1:$holds), pair>;
}
defm : WarpVote<"all", 0, (G_ICMP_EQ Opinions, 1)>;
defm : WarpVote<"any", 1, (G_ICMP_NE Opinions, 2)>;
defm : WarpVote<"uni", 2, (G_ICMP_NE Opinions, 3)>;
defm : WarpVote<"ballot", 3, WarpBallot, (G_CONSTRUCT WarpBallot, (Typed i1, 0))>;

foreach type = [i32, i64] in {
  defvar low = (G_WARP_MATCH (As i32), $mask, (ZExtOrTrunc i32, $value));
  defvar peers = !if(!eq(type, i32), low, (G_AND low, (G_WARP_MATCH (As i32), $mask, (G_TRUNC (As i32), (G_LSHR $value, 32)))));
  def : Nvvm<"match.any.sync", (args i32:$mask, type:$value), (ZExtOrTrunc ResultType, peers)>;
  def : Nvvm<"match.all.sync", (args (Is Aggregate), i32:$mask, type:$value), (Let
    (Let:$peers peers), (G_ICMP_EQ:$agree $peers, (G_WARP_SYNC (As i32), $mask)),
    (G_CONSTRUCT (ZExtOrTrunc (MemberOf ResultType, 0), (G_SELECT $agree, $peers, 0)), $agree))>;
}

//===-- Reductions --===//

foreach name = ["add", "and", "or", "xor", "umin", "umax", "min", "max"] in {
  defvar op = !cast<GenericOp>("G_WARP_" # !if(!eq(!substr(name, 0, 1), "m"), "S", "") # !toupper(name));
  def : Nvvm<"redux.sync." # name, (args i32:$value, i32:$mask), (op $mask, $value)>;
}

// A float as an integer in the same order, or the reverse. The least and the greatest integers are NaNs.
class InOrder<dag word> : Expression<(G_XOR word, (G_LSHR (G_ASHR word, 31), 1))>;
multiclass FloatRedux<string name, GenericOp op, dag loses, dag wins> {
  foreach abs = ["", ".abs"] in
    foreach nan = ["", ".NaN"] in
      def : Nvvm<"redux.sync." # name # abs # nan, (args f32:$x, i32:$mask), (Let
        (G_BITCAST:$bits (As i32), !if(!empty(abs), (Let $x), (G_FABS $x))),
        (op:$best (As i32), $mask, (G_SELECT (G_FCMP_UNO $x, $x), !if(!empty(nan), loses, wins), InOrder<(Let $bits)>.Value)),
        (G_BITCAST InOrder<(Let $best)>.Value))>;
}
defm : FloatRedux<"fmin", G_WARP_SMIN, (Typed i32, SignedMax), (Typed i32, SignBit)>;
defm : FloatRedux<"fmax", G_WARP_SMAX, (Typed i32, SignBit), (Typed i32, SignedMax)>;
