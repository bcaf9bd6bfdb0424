// Operations of a group on numbers that the device lacks.
include "classes/formulas.td"

class SubgroupOp<string name> { SpirvOp Op = !cast<SpirvOp>("OpGroupNonUniform" # name); }
defvar BelowWord = Either<[AnyI8, AnyI16]>;
defvar Long = Either<[AnyI64, AnyF64]>;

//===-- What treats all bits alike, or carries only upwards --===//

foreach name = ["Broadcast", "BroadcastFirst", "Shuffle", "ShuffleXor", "ShuffleUp", "ShuffleDown", "RotateKHR",
                "QuadBroadcast", "QuadSwap", "BitwiseAnd", "BitwiseOr", "BitwiseXor"] in
  def expand_subgroup_#name : Expand<(SubgroupOp<name>.Op Rest:$operands), (Partwise)>;
def expand_OpGroupBroadcast : Expand<(OpGroupBroadcast Rest:$operands), (Partwise)>;
foreach name = ["IAdd", "IMul", "UMin", "UMax"] in
  def expand_subgroup_#name : Expand<(SubgroupOp<name>.Op (Is BelowWord), Rest:$operands), (Partwise)>;

multiclass AllEqual<TypeConstraint types, GenericOp equal> {
  defvar is_as_first = (equal $x, (OpGroupNonUniformBroadcastFirst (As $x), $scope, $x));
  def "" : Expand<(OpGroupNonUniformAllEqual $scope, Both<types, Scalar>:$x), (OpGroupNonUniformAll $scope, is_as_first)>;
  def _lanes : Expand<(OpGroupNonUniformAllEqual $scope, Both<types, Vector>:$x),
                      (OpGroupNonUniformAll $scope, (G_VECREDUCE_AND is_as_first))>;
}
defm expand_subgroup_equal_integers : AllEqual<Int, G_ICMP_EQ>;
defm expand_subgroup_equal_floats : AllEqual<Float, G_FCMP_OEQ>;

//===-- In 32 bits --===//

// An exclusive scan starts from the identity of the wider type, which is brought into range.
class SignedInWords<SpirvOp op, GenericOp extreme, dag identity> : Expand<(op $scope, $how, BelowWord:$x, Rest:$cluster), (Let
  (G_SEXT:$wide (As (Like i32, $x)), $x),
  (G_TRUNC (extreme (op (As $wide), $scope, $how, $wide, $cluster), (G_SEXT (As $wide), (Typed $x, identity)))))>;
def expand_subgroup_SMin : SignedInWords<OpGroupNonUniformSMin, G_SMIN, (SignedMax)>;
def expand_subgroup_SMax : SignedInWords<OpGroupNonUniformSMax, G_SMAX, (SignBit)>;

foreach op = [OpGroupNonUniformFAdd, OpGroupNonUniformFMul, OpGroupNonUniformFMin, OpGroupNonUniformFMax, OpGroupFAdd,
              OpGroupFMin, OpGroupFMax] in
  def soften_half_#op : Soften<(op $scope, $how, AnyF16:$x, Rest:$cluster),
                               (G_FPTRUNC (op (As (Like f32, $x)), $scope, $how, InSingle<(Let $x)>.Value, $cluster))>;

// A sub-group has at most 128 invocations, so a sum of 24-bit pieces fits in a word.
class SumOfPiece<int start> : Expression<(G_SHL (G_ZEXT (As i64), (OpGroupNonUniformIAdd (As i32), $scope, $how,
  (G_AND (G_TRUNC (As i32), (G_LSHR $x, start)), 0xFFFFFF), $cluster)), start)>;
def expand_subgroup_long_IAdd : Expand<(OpGroupNonUniformIAdd (Is i64), $scope, $how, $x, Rest:$cluster),
  (G_ADD (G_ADD SumOfPiece<0>.Value, SumOfPiece<24>.Value), SumOfPiece<48>.Value)>;

//===-- One invocation after another --===//

foreach name = ["IAdd", "IMul", "UMin", "UMax", "SMin", "SMax", "FAdd", "FMul", "FMin", "FMax"] in
  def scalarize_subgroup_#name : Expand<(SubgroupOp<name>.Op (Is Both<Long, Vector>), Rest:$operands), (Scalarize)> {
    let Priority = 1;
  }

defvar Own = (G_BUILTIN (As i32), (Lit BuiltIn_SubgroupLocalInvocationId));
class Folded<SpirvOp op, GenericOp step, dag identity, Enumerant how, dag first, dag count, dag more = (args)> : Expand<
  !con((op (Is Both<Long, Scalar>), Scope_Subgroup, how, $x), !setdagop(more, op)),
  (G_ROUTINE "subgroup_fold", $x, (Typed $x, identity), (Typed i32, first), (Typed i32, count), step)> {
  let Priority = 1;
}
multiclass Folding<SpirvOp op, GenericOp step, dag identity> {
  def _reduce : Folded<op, step, identity, GroupOperation_Reduce, (Let 0), (Let -1)>;
  def _inclusive : Folded<op, step, identity, GroupOperation_InclusiveScan, (Let 0), (G_ADD Own, 1)>;
  def _exclusive : Folded<op, step, identity, GroupOperation_ExclusiveScan, (Let 0), Own>;
  def _clustered : Folded<op, step, identity, GroupOperation_ClusteredReduce,
                          (G_AND Own, (G_SUB 0, (ZExtOrTrunc i32, $size))), (ZExtOrTrunc i32, $size), (args $size)>;
}
defm fold_subgroup_IMul : Folding<OpGroupNonUniformIMul, G_MUL, (Let 1)>;
defm fold_subgroup_UMin : Folding<OpGroupNonUniformUMin, G_UMIN, (Let -1)>;
defm fold_subgroup_UMax : Folding<OpGroupNonUniformUMax, G_UMAX, (Let 0)>;
defm fold_subgroup_SMin : Folding<OpGroupNonUniformSMin, G_SMIN, (SignedMax)>;
defm fold_subgroup_SMax : Folding<OpGroupNonUniformSMax, G_SMAX, (SignBit)>;
defm fold_subgroup_FAdd : Folding<OpGroupNonUniformFAdd, G_FADD, (Let 0)>;
defm fold_subgroup_FMul : Folding<OpGroupNonUniformFMul, G_FMUL, (Let 1)>;
defm fold_subgroup_FMin : Folding<OpGroupNonUniformFMin, G_FMINNUM, (Real "inf")>;
defm fold_subgroup_FMax : Folding<OpGroupNonUniformFMax, G_FMAXNUM, (Real "-inf")>;

def expand_OpReadClockKHR : Expand<(OpReadClockKHR (Is i64), $scope), (G_BITCAST (OpReadClockKHR (As (VectorOf i32, 2)), $scope))>;
