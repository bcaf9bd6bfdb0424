// Work-group and sub-group functions, with those of the cl_khr_subgroup_* extensions and cl_intel_subgroups.
include "classes/builtins.td"

class Voting<SpirvOp op, Enumerant scope, dag predicate = IsTrue<(Let $x)>.Value>
  : Builtin<NAME, (args (Is i32), Number:$x), (G_ZEXT (op (As i1), scope, predicate))>;
def work_group_all : Voting<OpGroupAll, Scope_Workgroup>;
def work_group_any : Voting<OpGroupAny, Scope_Workgroup>;
def sub_group_all : Voting<OpGroupAll, Scope_Subgroup>;
def sub_group_any : Voting<OpGroupAny, Scope_Subgroup>;
def sub_group_non_uniform_all : Voting<OpGroupNonUniformAll, Scope_Subgroup>;
def sub_group_non_uniform_any : Voting<OpGroupNonUniformAny, Scope_Subgroup>;
def sub_group_non_uniform_all_equal : Voting<OpGroupNonUniformAllEqual, Scope_Subgroup, (Let $x)>;
def sub_group_elect : Builtin<"sub_group_elect", (args (Is i32)), (G_ZEXT (OpGroupNonUniformElect (As i1), Scope_Subgroup))>;

//===-- Moving values between work-items --===//

defvar Id = Both<NativeInt, Scalar>;
class Moving<SpirvOp op, Enumerant scope = Scope_Subgroup> : Builtin<NAME, (args Number:$x, Id:$id), (op scope, (Fit $x), $id)>;
def work_group_broadcast : Moving<OpGroupBroadcast, Scope_Workgroup>;
def sub_group_broadcast : Moving<OpGroupBroadcast>;
def intel_sub_group_broadcast : Moving<OpGroupBroadcast>;
def sub_group_shuffle : Moving<OpGroupNonUniformShuffle>;
def sub_group_shuffle_xor : Moving<OpGroupNonUniformShuffleXor>;
def sub_group_shuffle_up : Moving<OpGroupNonUniformShuffleUp>;
def sub_group_shuffle_down : Moving<OpGroupNonUniformShuffleDown>;
def sub_group_rotate : Moving<OpGroupNonUniformRotateKHR>;

def work_group_broadcast_2d : Builtin<"work_group_broadcast", (args Number:$x, Id:$i, Id:$j),
  (OpGroupBroadcast Scope_Workgroup, (Fit $x), (G_CONSTRUCT (As (VectorOf $i, 2)), $i, $j))>;
def work_group_broadcast_3d : Builtin<"work_group_broadcast", (args Number:$x, Id:$i, Id:$j, Id:$k),
  (OpGroupBroadcast Scope_Workgroup, (Fit $x), (G_CONSTRUCT (As (VectorOf $i, 3)), $i, $j, $k))>;
def sub_group_broadcast_first : Builtin<"sub_group_broadcast_first", (args Number:$x),
                                        (OpGroupNonUniformBroadcastFirst Scope_Subgroup, (Fit $x))>;

class SubgroupBroadcast<dag call, list<Condition> when = []>
  : Builtin<"sub_group_non_uniform_broadcast", call, (OpGroupNonUniformBroadcast Scope_Subgroup, (Fit $x), $id), when>;
def sub_group_non_uniform_broadcast_constant : SubgroupBroadcast<(args Number:$x, (Constant Id:$id))> { let Priority = 3; }
def sub_group_non_uniform_broadcast_any : SubgroupBroadcast<(args Number:$x, Id:$id), [OpenCL, Version<1, 5>]> { let Priority = 2; }

// Before SPIR-V 1.5 a broadcast needs a constant id, so any other is a shuffle. OpenCL shuffles only scalars.
def sub_group_non_uniform_broadcast : Moving<OpGroupNonUniformShuffle>;
let Priority = 1 in
foreach lanes = [2, 3, 4, 8, 16] in
  def sub_group_non_uniform_broadcast_ # lanes : KernelBuiltin<"sub_group_non_uniform_broadcast",
    (args Both<Number, !cast<TypeConstraint>("Vector" # lanes)>:$x, Id:$id),
    !foldl((G_CONSTRUCT), !range(lanes), built, lane, !con(built, (G_CONSTRUCT
      (OpGroupNonUniformShuffle (As (ElementOf $x)), Scope_Subgroup, (G_EXTRACT (As (ElementOf $x)), $x, (Lit lane)), $id))))>;

defvar RefuseCluster = (Refuse "the size of a cluster must be a constant");
def sub_group_clustered_rotate : Builtin<"sub_group_clustered_rotate", (args Number:$x, Id:$by, Constant:$cluster),
                                         (OpGroupNonUniformRotateKHR Scope_Subgroup, (Fit $x), $by, $cluster)>;
def sub_group_clustered_rotate_refused : Builtin<"sub_group_clustered_rotate", (args Rest), RefuseCluster>;

//===-- Reductions and scans --===//

class Scan<string name, Enumerant operation> { string Name = name; Enumerant Operation = operation; }
defvar Scans = [Scan<"reduce", GroupOperation_Reduce>, Scan<"scan_inclusive", GroupOperation_InclusiveScan>,
                Scan<"scan_exclusive", GroupOperation_ExclusiveScan>];

// `uniform` and `non_uniform` end the names of the two instructions.
class Combining<string name, string tag, TypeConstraint types, string uniform, string non_uniform = uniform> {
  string Name = name;
  string Tag = tag;
  TypeConstraint Operands = types;
  SpirvOp Uniform = !cast<SpirvOp>("OpGroup" # uniform);
  SpirvOp NonUniform = !cast<SpirvOp>("OpGroupNonUniform" # non_uniform);
  bit IsLogical = !eq(!substr(name, 0, 7), "logical");
}
defvar CoreCombinings = [
  Combining<"add", "iadd", Int, "IAdd">, Combining<"add", "fadd", Float, "FAdd">,
  Combining<"min", "smin", SInt, "SMin">, Combining<"min", "umin", UInt, "UMin">, Combining<"min", "fmin", Float, "FMin">,
  Combining<"max", "smax", SInt, "SMax">, Combining<"max", "umax", UInt, "UMax">, Combining<"max", "fmax", Float, "FMax">];
defvar Combinings = !listconcat(CoreCombinings,
  [Combining<"mul", "imul", Int, "IMulKHR", "IMul">, Combining<"mul", "fmul", Float, "FMulKHR", "FMul">],
  !foreach(op, ["And", "Or", "Xor"], Combining<!tolower(op), !tolower(op), Int, "Bitwise" # op # "KHR", "Bitwise" # op>),
  !foreach(op, ["And", "Or", "Xor"],
           Combining<"logical_" # !tolower(op), "logical_" # !tolower(op), Int, "Logical" # op # "KHR", "Logical" # op>));

class Combined<Combining how, SpirvOp op, Enumerant scope, Enumerant operation, dag more = (op)> : Expression<
  !if(how.IsLogical, (G_ZEXT !con((op (As i1), scope, (Lit operation), IsTrue<(Let $x)>.Value), more)),
      !con((op scope, (Lit operation), (Fit $x)), more))>;

multiclass Scanning<Combining how, SpirvOp op, Enumerant scope> {
  foreach scan = Scans in
    def NAME # "_" # scan.Name # "_" # how.Tag : Builtin<NAME # "_" # scan.Name # "_" # how.Name, (args how.Operands:$x),
                                                         Combined<how, op, scope, scan.Operation>.Value>;
}
foreach how = Combinings in {
  defm work_group : Scanning<how, how.Uniform, Scope_Workgroup>;
  defm sub_group_non_uniform : Scanning<how, how.NonUniform, Scope_Subgroup>;

  defvar clustered = "sub_group_clustered_reduce_";
  def clustered # how.Tag : Builtin<clustered # how.Name, (args how.Operands:$x, Constant:$cluster),
    Combined<how, how.NonUniform, Scope_Subgroup, GroupOperation_ClusteredReduce, (how.NonUniform $cluster)>.Value>;
  def clustered # how.Tag # _refused : Builtin<clustered # how.Name, (args how.Operands, Any), RefuseCluster>;
}
foreach how = CoreCombinings in {
  defm sub_group : Scanning<how, how.Uniform, Scope_Subgroup>;
  defm intel_sub_group : Scanning<how, how.Uniform, Scope_Subgroup>;
}

//===-- Ballots --===//

def sub_group_ballot : Builtin<"sub_group_ballot", (args i32:$x),
                               (OpGroupNonUniformBallot Scope_Subgroup, IsTrue<(Let $x)>.Value)>;

class OfBallot<dag result, dag more = (args)> : Builtin<NAME, !con((args (Is i32), Both<AnyI32, Vector4>:$x), more), result>;
class Counting<Enumerant operation> : OfBallot<(OpGroupNonUniformBallotBitCount Scope_Subgroup, (Lit operation), $x)>;
def sub_group_ballot_bit_count : Counting<GroupOperation_Reduce>;
def sub_group_ballot_inclusive_scan : Counting<GroupOperation_InclusiveScan>;
def sub_group_ballot_exclusive_scan : Counting<GroupOperation_ExclusiveScan>;
def sub_group_ballot_find_lsb : OfBallot<(OpGroupNonUniformBallotFindLSB Scope_Subgroup, $x)>;
def sub_group_ballot_find_msb : OfBallot<(OpGroupNonUniformBallotFindMSB Scope_Subgroup, $x)>;
def sub_group_inverse_ballot : OfBallot<(G_ZEXT (OpGroupNonUniformInverseBallot (As i1), Scope_Subgroup, $x))>;
def sub_group_ballot_bit_extract
  : OfBallot<(G_ZEXT (OpGroupNonUniformBallotBitExtract (As i1), Scope_Subgroup, $x, $index)), (args i32:$index)>;

//===-- cl_intel_subgroups --===//

class IntelShuffle<SpirvOp op> : Builtin<NAME, (args Number:$x, Rest:$rest), (op (Fit $x), $rest), [OpenCL]>;
def intel_sub_group_shuffle : IntelShuffle<OpSubgroupShuffleINTEL>;
def intel_sub_group_shuffle_up : IntelShuffle<OpSubgroupShuffleUpINTEL>;
def intel_sub_group_shuffle_down : IntelShuffle<OpSubgroupShuffleDownINTEL>;
def intel_sub_group_shuffle_xor : IntelShuffle<OpSubgroupShuffleXorINTEL>;

foreach type = ["", "_uc", "_us", "_ui", "_ul"] in
foreach lanes = ["", "n"] in {
  defvar read = "intel_sub_group_block_read" # type # lanes;
  defvar write = "intel_sub_group_block_write" # type # lanes;
  def read : KernelBuiltin<read, (args Pointer:$p), (OpSubgroupBlockReadINTEL (Pointing (ElementOf ResultType), $p))>;
  def read # _image : KernelBuiltin<read, (args Image:$image, $at), (OpSubgroupImageBlockReadINTEL $image, $at)>;
  def write : KernelBuiltin<write, (args Pointer:$p, Int:$x), (OpSubgroupBlockWriteINTEL (Pointing (ElementOf $x), $p), $x)>;
  def write # _image : KernelBuiltin<write, (args Image:$image, $at, Int:$x), (OpSubgroupImageBlockWriteINTEL $image, $at, $x)>;
}
