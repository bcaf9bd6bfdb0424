//! What the invocations of a sub-group, or of a quad, do together.

use super::{Builder, Operand, Ordering, Scope, Type, Value, misuse};
use crate::base::Result;
use crate::ir::{self, Kind, Operands};
use crate::tables::grammar::spv::{self, BuiltIn, GroupOperation};
use crate::tables::{Opcode, op};

/// How a reduction or a scan combines two values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Reduction {
    /// The sum of integers or floats.
    Add,
    /// The product of integers or floats.
    Mul,
    /// The minimum of signed integers.
    SMin,
    /// The maximum of signed integers.
    SMax,
    /// The minimum of unsigned integers.
    UMin,
    /// The maximum of unsigned integers.
    UMax,
    /// The minimum of floats.
    FMin,
    /// The maximum of floats.
    FMax,
    /// The and of booleans, or of each bit of integers.
    And,
    /// The or of booleans, or of each bit of integers.
    Or,
    /// The exclusive or of booleans, or of each bit of integers.
    Xor,
}

impl Reduction {
    fn opcode(self, ty: ir::Type) -> Option<Opcode> {
        Some(match (self, ty.is_float()) {
            (Reduction::And, _) if ty.is_bool() => op::OpGroupNonUniformLogicalAnd,
            (Reduction::Or, _) if ty.is_bool() => op::OpGroupNonUniformLogicalOr,
            (Reduction::Xor, _) if ty.is_bool() => op::OpGroupNonUniformLogicalXor,
            _ if ty.is_bool() => return None,
            (Reduction::Add, true) => op::OpGroupNonUniformFAdd,
            (Reduction::Mul, true) => op::OpGroupNonUniformFMul,
            (Reduction::FMin, true) => op::OpGroupNonUniformFMin,
            (Reduction::FMax, true) => op::OpGroupNonUniformFMax,
            (Reduction::Add, false) => op::OpGroupNonUniformIAdd,
            (Reduction::Mul, false) => op::OpGroupNonUniformIMul,
            (Reduction::SMin, false) => op::OpGroupNonUniformSMin,
            (Reduction::SMax, false) => op::OpGroupNonUniformSMax,
            (Reduction::UMin, false) => op::OpGroupNonUniformUMin,
            (Reduction::UMax, false) => op::OpGroupNonUniformUMax,
            (Reduction::And, false) => op::OpGroupNonUniformBitwiseAnd,
            (Reduction::Or, false) => op::OpGroupNonUniformBitwiseOr,
            (Reduction::Xor, false) => op::OpGroupNonUniformBitwiseXor,
            _ => return None,
        })
    }
}

/// Which two invocations of a quad trade values. A quad's lanes are 0 and 1 above 2 and 3.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum QuadDirection {
    /// 0 with 1, and 2 with 3.
    Horizontal,
    /// 0 with 2, and 1 with 3.
    Vertical,
    /// 0 with 3, and 1 with 2.
    Diagonal,
}

const BALLOT: ir::Type = ir::Type::I32.vector(4);

/// Sub-groups, in kernels and shaders alike. An operation concerns the *active* invocations: those of the sub-group that
/// reach it together. A value is a boolean, a number of 8 to 64 bits or a vector of them, and a lane is an `I32`. What
/// is read from a lane that is not active is undefined.
impl Builder {
    /// How many invocations a full sub-group has. The last of a work-group may have fewer.
    #[track_caller]
    pub fn subgroup_size(&mut self) -> Value {
        self.attempt(|b| b.emit_position(BuiltIn::SubgroupMaxSize))
    }

    /// This invocation's lane in its sub-group.
    #[track_caller]
    pub fn subgroup_lane(&mut self) -> Value {
        self.attempt(|b| b.emit_position(BuiltIn::SubgroupLocalInvocationId))
    }

    /// Which sub-group of the work-group this is.
    #[track_caller]
    pub fn subgroup_id(&mut self) -> Value {
        self.attempt(|b| b.emit_position(BuiltIn::SubgroupId))
    }

    /// How many sub-groups the work-group has.
    #[track_caller]
    pub fn subgroup_count(&mut self) -> Value {
        self.attempt(|b| b.emit_position(BuiltIn::NumSubgroups))
    }

    /// Waits for the sub-group, and makes its writes to buffers and work-group memory visible within it.
    #[track_caller]
    pub fn subgroup_barrier(&mut self) {
        self.barrier(Scope::Subgroup, Scope::Subgroup, Ordering::AcqRel);
    }

    /// True in the lowest active lane alone.
    #[track_caller]
    pub fn subgroup_elect(&mut self) -> Value {
        self.attempt(|b| b.emit_group(op::OpGroupNonUniformElect, ir::Type::BOOL, &[]))
    }

    /// Whether `condition` holds in all active lanes.
    #[track_caller]
    pub fn subgroup_all(&mut self, condition: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_vote(op::OpGroupNonUniformAll, ir::Type::BOOL, condition.into()))
    }

    /// Whether `condition` holds in any active lane.
    #[track_caller]
    pub fn subgroup_any(&mut self, condition: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_vote(op::OpGroupNonUniformAny, ir::Type::BOOL, condition.into()))
    }

    /// Whether all active lanes have the same `value`. A NaN equals nothing.
    #[track_caller]
    pub fn subgroup_all_equal(&mut self, value: Value) -> Value {
        self.attempt(|b| {
            let each = b.on_scalars(value, |b, scalar| {
                let scalar = b.as_number(scalar)?;
                b.emit_group(op::OpGroupNonUniformAllEqual, ir::Type::BOOL, &[b.own_value(scalar)?])
            })?;
            if each.inner_type().is_vector() {
                b.emit_generic(op::G_VECREDUCE_AND, None, &[each.into()])
            } else {
                Ok(each)
            }
        })
    }

    /// Four `I32`s, with a bit set for each active lane in which `condition` holds. Lane 0 has the lowest of the first.
    #[track_caller]
    pub fn subgroup_ballot(&mut self, condition: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_vote(op::OpGroupNonUniformBallot, BALLOT, condition.into()))
    }

    /// How many lanes a ballot has set.
    #[track_caller]
    pub fn ballot_count(&mut self, ballot: Value) -> Value {
        self.attempt(|b| b.emit_of_ballot(op::OpGroupNonUniformBallotBitCount, Some(GroupOperation::Reduce), ballot))
    }

    /// How many lanes below this invocation's a ballot has set.
    #[track_caller]
    pub fn ballot_count_below(&mut self, ballot: Value) -> Value {
        let below = Some(GroupOperation::ExclusiveScan);
        self.attempt(|b| b.emit_of_ballot(op::OpGroupNonUniformBallotBitCount, below, ballot))
    }

    /// The lowest lane that a ballot has set; undefined if there is none.
    #[track_caller]
    pub fn ballot_first(&mut self, ballot: Value) -> Value {
        self.attempt(|b| b.emit_of_ballot(op::OpGroupNonUniformBallotFindLSB, None, ballot))
    }

    /// The highest lane that a ballot has set; undefined if there is none.
    #[track_caller]
    pub fn ballot_last(&mut self, ballot: Value) -> Value {
        self.attempt(|b| b.emit_of_ballot(op::OpGroupNonUniformBallotFindMSB, None, ballot))
    }

    /// Whether a ballot has `lane` set.
    #[track_caller]
    pub fn ballot_has(&mut self, ballot: Value, lane: impl Into<Operand>) -> Value {
        self.attempt(|b| {
            let operands = [b.own_ballot(ballot)?, b.typed(lane.into(), ir::Type::I32, "the lane")?];
            b.emit_group(op::OpGroupNonUniformBallotBitExtract, ir::Type::BOOL, &operands)
        })
    }

    /// The `value` of the lowest active lane.
    #[track_caller]
    pub fn subgroup_broadcast_first(&mut self, value: Value) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformBroadcastFirst, value, None))
    }

    /// The `value` of a `lane` that is the same for all.
    #[track_caller]
    pub fn subgroup_broadcast(&mut self, value: Value, lane: impl Into<Operand>) -> Value {
        let lane = lane.into();
        // Before SPIR-V 1.5 a broadcast takes only a constant.
        let op = if lane.value().is_none() { op::OpGroupNonUniformBroadcast } else { op::OpGroupNonUniformShuffle };
        self.attempt(|b| b.emit_move(op, value, Some(lane)))
    }

    /// The `value` of a `lane` that each invocation chooses.
    #[track_caller]
    pub fn subgroup_shuffle(&mut self, value: Value, lane: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformShuffle, value, Some(lane.into())))
    }

    /// The `value` of the lane that differs from this one in the bits of `mask`.
    #[track_caller]
    pub fn subgroup_shuffle_xor(&mut self, value: Value, mask: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformShuffleXor, value, Some(mask.into())))
    }

    /// The `value` of the lane that is `distance` below this one.
    #[track_caller]
    pub fn subgroup_shuffle_up(&mut self, value: Value, distance: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformShuffleUp, value, Some(distance.into())))
    }

    /// The `value` of the lane that is `distance` above this one.
    #[track_caller]
    pub fn subgroup_shuffle_down(&mut self, value: Value, distance: impl Into<Operand>) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformShuffleDown, value, Some(distance.into())))
    }

    /// Combines the `value`s of all active lanes, in an order that the device chooses.
    #[track_caller]
    pub fn subgroup_reduce(&mut self, how: Reduction, value: Value) -> Value {
        self.attempt(|b| b.emit_reduction(how, GroupOperation::Reduce, value, None))
    }

    /// Combines the `value`s of the active lanes up to this one.
    #[track_caller]
    pub fn subgroup_inclusive_scan(&mut self, how: Reduction, value: Value) -> Value {
        self.attempt(|b| b.emit_reduction(how, GroupOperation::InclusiveScan, value, None))
    }

    /// Combines the `value`s of the active lanes below this one. The lowest gets the identity, such as 0 for a sum.
    #[track_caller]
    pub fn subgroup_exclusive_scan(&mut self, how: Reduction, value: Value) -> Value {
        self.attempt(|b| b.emit_reduction(how, GroupOperation::ExclusiveScan, value, None))
    }

    /// Combines the `value`s within each run of `cluster` lanes: a power of two, up to the size of a sub-group.
    #[track_caller]
    pub fn subgroup_clustered_reduce(&mut self, how: Reduction, value: Value, cluster: u32) -> Value {
        self.attempt(|b| match cluster.is_power_of_two() {
            true => b.emit_reduction(how, GroupOperation::ClusteredReduce, value, Some(cluster)),
            false => Err(misuse(format!("the size of a cluster is a power of two, not {cluster}"))),
        })
    }

    /// The `value` of lane 0 to 3 of this quad: four neighbours in a sub-group, or a square of pixels.
    #[track_caller]
    pub fn quad_broadcast(&mut self, value: Value, lane: u32) -> Value {
        self.attempt(|b| match lane {
            0..4 => b.emit_move(op::OpGroupNonUniformQuadBroadcast, value, Some(lane.into())),
            _ => Err(misuse(format!("the lanes of a quad are 0 to 3, not {lane}"))),
        })
    }

    /// The `value` of this invocation's partner in its quad.
    #[track_caller]
    pub fn quad_swap(&mut self, value: Value, direction: QuadDirection) -> Value {
        self.attempt(|b| b.emit_move(op::OpGroupNonUniformQuadSwap, value, Some((direction as u32).into())))
    }
}

impl Builder {
    fn emit_position(&mut self, builtin: u32) -> Result<Value> {
        self.emit_value(op::G_BUILTIN, ir::Type::I32, &[builtin.into()])
    }

    fn emit_group(&mut self, op: Opcode, ty: ir::Type, operands: &[ir::Operand]) -> Result<Value> {
        let scope = self.module.registry.u32(spv::Scope::Subgroup).into();
        self.emit_value(op, ty, &[&[scope], operands].concat())
    }

    fn emit_vote(&mut self, op: Opcode, ty: ir::Type, condition: Operand) -> Result<Value> {
        self.emit_group(op, ty, &[self.typed(condition, ir::Type::BOOL, "the condition")?])
    }

    fn own_ballot(&self, ballot: Value) -> Result<ir::Operand> {
        self.typed(ballot.into(), BALLOT, "a ballot, as `subgroup_ballot` gives it,")
    }

    fn emit_of_ballot(&mut self, op: Opcode, operation: Option<u32>, ballot: Value) -> Result<Value> {
        let operands: Operands = operation.map(Into::into).into_iter().chain([self.own_ballot(ballot)?]).collect();
        self.emit_group(op, ir::Type::I32, &operands)
    }

    /// OpenCL shares only scalars, so a vector goes lane by lane.
    fn on_scalars(&mut self, value: Value, each: impl Fn(&mut Builder, Value) -> Result<Value>) -> Result<Value> {
        self.own_value(value)?;
        let ty = value.inner_type();
        if !matches!(ty.kind(), Kind::Int | Kind::Float) || !matches!(ty.bits(), 1 | 8 | 16 | 32 | 64) {
            let needs =
                "`extract` or `bitcast` first: a sub-group shares booleans, numbers of 8 to 64 bits and vectors";
            return Err(self.misfit(needs, &[value]));
        } else if !ty.is_vector() {
            return each(self, value);
        }
        let lane = |index| self.emit_extract(value, index).and_then(|scalar| each(self, scalar));
        let lanes = (0..ty.lanes()).map(lane).collect::<Result<Vec<_>>>()?;
        self.emit_construct(lanes[0].inner_type().like(ty), &self.own_values(&lanes)?)
    }

    /// Nor does OpenCL move booleans.
    fn as_number(&mut self, scalar: Value) -> Result<Value> {
        if scalar.ty() == Type::BOOL {
            self.emit_generic(op::G_ZEXT, Some(Type::I32), &[scalar.into()])
        } else {
            Ok(scalar)
        }
    }

    fn emit_move(&mut self, op: Opcode, value: Value, lane: Option<Operand>) -> Result<Value> {
        let lane = lane.map(|lane| self.typed(lane, ir::Type::I32, "the lane")).transpose()?;
        self.on_scalars(value, |b, scalar| {
            let number = b.as_number(scalar)?;
            let operands: Operands = [b.own_value(number)?].into_iter().chain(lane).collect();
            let moved = b.emit_group(op, number.inner_type(), &operands)?;
            if number == scalar { Ok(moved) } else { b.emit_generic(op::G_ICMP_NE, None, &[moved.into(), 0.into()]) }
        })
    }

    fn emit_reduction(&mut self, how: Reduction, operation: u32, value: Value, cluster: Option<u32>) -> Result<Value> {
        self.on_scalars(value, |b, scalar| {
            let ty = scalar.inner_type();
            let misfit = || {
                let choices = match ty {
                    ir::Type::BOOL => "`And`, `Or` or `Xor`",
                    _ if ty.is_float() => "`Add`, `Mul`, `FMin` or `FMax`",
                    _ => "`SMin`, `SMax`, `UMin` or `UMax`",
                };
                misuse(format!("`{how:?}` does not combine values of `{ty:?}`; use {choices}"))
            };
            let mut operands = Operands::from_slice(&[operation.into(), b.own_value(scalar)?]);
            operands.extend(cluster.map(|size| b.module.registry.u32(size).into()));
            b.emit_group(how.opcode(ty).ok_or_else(misfit)?, ty, &operands)
        })
    }
}
