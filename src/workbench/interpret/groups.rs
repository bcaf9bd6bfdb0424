//! Votes, shuffles, reductions and scans, over the active lanes of a sub-group or over a work-group.

use super::machine::{Interpreter, Value, not_poison};
use super::schedule::Lane;
use crate::base::Result;
use crate::ir::Type;
use crate::tables::grammar::spv::GroupOperation;
use crate::tables::{Opcode, op};
use crate::workbench::semantics::{self, Bits, Number, Operation, Scalar};

/// The generic opcode that a reduction folds with, by the end of its name.
#[rustfmt::skip]
const STEPS: [(&str, Opcode); 16] = [
    ("IAdd", op::G_ADD), ("FAdd", op::G_FADD), ("IMul", op::G_MUL), ("FMul", op::G_FMUL), ("SMin", op::G_SMIN),
    ("UMin", op::G_UMIN), ("FMin", op::G_FMINNUM), ("SMax", op::G_SMAX), ("UMax", op::G_UMAX), ("FMax", op::G_FMAXNUM),
    ("BitwiseAnd", op::G_AND), ("BitwiseOr", op::G_OR), ("BitwiseXor", op::G_XOR), ("LogicalAnd", op::G_AND),
    ("LogicalOr", op::G_OR), ("LogicalXor", op::G_XOR),
];

fn step_of(reduction: Opcode) -> Option<Opcode> {
    let name = reduction.name().strip_prefix("OpGroup")?.trim_start_matches("NonUniform").trim_end_matches("KHR");
    STEPS.iter().find(|&&(known, _)| known == name).map(|&(_, step)| step)
}

/// The four words of a ballot or of a mask.
pub fn ballot(ty: Type, bits: u128) -> Result<Value> {
    Value::from_lanes(ty, |word| {
        Ok(Scalar::new(ty.scalar(), Number::new(ty.bits(), bits.unbounded_shr(32 * word as u32))))
    })
}

fn integer(ty: Type, number: impl Into<u64>) -> Value {
    Value::new(ty, Number::constant(ty.bits(), number.into()))
}

fn number(value: &Value) -> Result<u64> {
    Ok(not_poison(value, "an operand of a group's operation")?.saturated())
}

impl Interpreter<'_> {
    /// The result for each of the `lanes`, which are in rising order.
    pub fn collective(&mut self, operation: Operation, lanes: &[Lane]) -> Result<Vec<Value>> {
        let Operation { op, ty, .. } = operation;
        let votes = || lanes.iter().map(|lane| Ok((lane.number, number(&lane.operands[1])? != 0)));
        let for_all = match op {
            op::OpCooperativeMatrixLoadKHR | op::OpCooperativeMatrixStoreKHR | op::OpCooperativeMatrixMulAddKHR => {
                return self.cooperate(operation, lanes);
            }
            _ if let Some(step) = step_of(op) => return self.reduce(Operation { op: step, ..operation }, lanes),
            op::OpGroupNonUniformAll | op::OpGroupAll => {
                integer(ty, votes().collect::<Result<Vec<_>>>()?.iter().all(|&(_, holds)| holds))
            }
            op::OpGroupNonUniformAny | op::OpGroupAny => {
                integer(ty, votes().collect::<Result<Vec<_>>>()?.iter().any(|&(_, holds)| holds))
            }
            op::OpGroupNonUniformBallot => {
                let bit = |(lane, holds): (u64, bool)| u128::from(holds).unbounded_shl(lane as u32);
                ballot(ty, votes().map(|vote| vote.map(bit)).sum::<Result<_>>()?)?
            }
            op::OpGroupNonUniformAllEqual => self.all_equal(lanes)?,
            op::OpGroupNonUniformBroadcastFirst => lanes[0].operands[1].clone(),
            _ => return lanes.iter().map(|lane| self.for_lane(operation, lane, lanes)).collect(),
        };
        Ok(vec![for_all; lanes.len()])
    }

    fn all_equal(&mut self, lanes: &[Lane]) -> Result<Value> {
        let first = &lanes[0].operands[1];
        let test = if first.ty().is_float() { op::G_FCMP_OEQ } else { op::G_ICMP_EQ };
        let mut are_equal = true;
        for lane in lanes {
            let pair = [first.clone(), lane.operands[1].clone()];
            let each = semantics::compute(self, Operation::new(test, Type::BOOL.like(first.ty())), &pair)?;
            for scalar in each.scalars() {
                are_equal &= number(&Value::Scalar(scalar.clone()))? != 0;
            }
        }
        Ok(integer(Type::BOOL, are_equal))
    }

    fn for_lane(&self, operation: Operation, own: &Lane, lanes: &[Lane]) -> Result<Value> {
        let Operation { op, ty, .. } = operation;
        let here = own.number;
        let size = self.grid.subgroup;
        let bits_of = |ballot: &Value| {
            let words = ballot
                .members()
                .iter()
                .rev()
                .try_fold(0, |bits, word| number(word).map(|it| bits << 32 | u128::from(it)));
            words.map(|bits| bits & u128::MAX >> (128 - size))
        };
        let source = match (op, &own.operands[1..]) {
            (op::OpGroupNonUniformElect, []) => return Ok(integer(ty, here == lanes[0].number)),
            (op::OpGroupNonUniformInverseBallot, [ballot]) => {
                return Ok(integer(ty, bits_of(ballot)? >> here & 1 != 0));
            }
            (op::OpGroupNonUniformBallotBitExtract, [ballot, index]) if number(index)? < size => {
                return Ok(integer(ty, bits_of(ballot)? >> number(index)? & 1 != 0));
            }
            (op::OpGroupNonUniformBallotBitCount, [how, ballot]) => {
                let end = match number(how)? as u32 {
                    GroupOperation::InclusiveScan => here + 1,
                    GroupOperation::ExclusiveScan => here,
                    _ => size,
                };
                return Ok(integer(ty, (bits_of(ballot)? & !u128::MAX.unbounded_shl(end as u32)).count_ones()));
            }
            (op::OpGroupNonUniformBallotFindLSB, [ballot]) if bits_of(ballot)? != 0 => {
                return Ok(integer(ty, bits_of(ballot)?.trailing_zeros()));
            }
            (op::OpGroupNonUniformBallotFindMSB, [ballot]) if bits_of(ballot)? != 0 => {
                return Ok(integer(ty, bits_of(ballot)?.ilog2()));
            }
            (
                op::OpGroupNonUniformBallotBitExtract
                | op::OpGroupNonUniformBallotFindLSB
                | op::OpGroupNonUniformBallotFindMSB,
                _,
            ) => None,
            (op::OpGroupBroadcast, [_, id @ Value::Composite(..)]) => {
                let mut axes = [0; 3];
                for (axis, given) in axes.iter_mut().zip(id.members()) {
                    *axis = number(given)?.min(u32::MAX.into());
                }
                Some(self.grid.index_of(axes))
            }
            (op::OpGroupBroadcast | op::OpGroupNonUniformBroadcast | op::OpGroupNonUniformShuffle, [_, id]) => {
                Some(number(id)?)
            }
            (op::OpGroupNonUniformShuffleXor, [_, mask]) => Some(here ^ number(mask)?),
            (op::OpGroupNonUniformShuffleUp, [_, distance]) => here.checked_sub(number(distance)?),
            (op::OpGroupNonUniformShuffleDown, [_, distance]) => here.checked_add(number(distance)?),
            (op::OpGroupNonUniformQuadBroadcast, [_, index]) => {
                Some(number(index)?).filter(|&it| it < 4).map(|it| here & !3 | it)
            }
            (op::OpGroupNonUniformQuadSwap, [_, direction]) => Some(here ^ number(direction)?.saturating_add(1)),
            (op::OpGroupNonUniformRotateKHR, [_, distance, cluster @ ..]) => {
                let mask = cluster.first().map_or(Ok(size), number)?.wrapping_sub(1);
                Some(here & !mask | here.wrapping_add(number(distance)?) & mask)
            }
            _ => return Err(operation.unknown()),
        };
        match source.and_then(|source| lanes.binary_search_by_key(&source, |lane| lane.number).ok()) {
            Some(source) => Ok(lanes[source].operands[1].clone()),
            None => Value::poison(self.registry, ty),
        }
    }

    /// Folds from the lowest lane up.
    fn reduce(&mut self, step: Operation, lanes: &[Lane]) -> Result<Vec<Value>> {
        let [_, how, _, cluster @ ..] = &lanes[0].operands[..] else { return Err(step.unknown()) };
        let how = number(how)? as u32;
        let cluster = match (how, cluster) {
            (GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan, []) => u64::MAX,
            (GroupOperation::ClusteredReduce, [size]) => {
                let size = number(size)?;
                semantics::Machine::undefined_if(
                    self,
                    !(1..=self.grid.subgroup).contains(&size),
                    "a cluster is larger than the sub-group",
                )?;
                size
            }
            _ => return Err(step.unknown()),
        };
        let mut results = Vec::new();
        for members in lanes.chunk_by(|a, b| a.number / cluster == b.number / cluster) {
            let mut scan = vec![identity(step), members[0].operands[2].clone()];
            for lane in &members[1..] {
                scan.push(semantics::compute(self, step, &[scan[scan.len() - 1].clone(), lane.operands[2].clone()])?);
            }
            match how {
                GroupOperation::InclusiveScan => results.extend_from_slice(&scan[1..]),
                GroupOperation::ExclusiveScan => results.extend_from_slice(&scan[..members.len()]),
                _ => results.extend(vec![scan[members.len()].clone(); members.len()]),
            }
        }
        Ok(results)
    }
}

fn identity(Operation { op, ty, .. }: Operation) -> Value {
    let float = |value| semantics::float_bits(ty, value);
    let bits = match op {
        op::G_MUL => Number::constant(ty.bits(), 1),
        op::G_AND | op::G_UMIN => Number::all_ones(ty.bits()),
        op::G_SMAX => Number::sign_bit(ty.bits()),
        op::G_SMIN => Number::sign_bit(ty.bits()).inverted(),
        op::G_FMUL => float(1.0),
        op::G_FMINNUM => float(f64::INFINITY),
        op::G_FMAXNUM => float(f64::NEG_INFINITY),
        _ => Number::constant(ty.bits(), 0),
    };
    Value::splat(ty, bits)
}
