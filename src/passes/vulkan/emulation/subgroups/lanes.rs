//! Each operation of a sub-group, in those of a warp. A sub-group is an aligned part of one, so masks and lanes are the
//! warp's until they are shown to the program.

use super::WARP_LANES;
use crate::base::Inst;
use crate::ir::{Cursor, Operand, Operands, Type};
use crate::passes::collectives::{LocalPosition, identity, operation_of};
use crate::tables::grammar::spv::{BuiltIn, GroupOperation};
use crate::tables::{Opcode, op};

pub(super) struct Lanes<'a> {
    cursor: Cursor<'a>,
    size: u32,
    /// A kernel is told how many invocations its sub-group really has.
    has_kernels: bool,
    local: LocalPosition,
    lane: Operand,
    /// The lane that the sub-group starts at.
    first: Operand,
    /// In the sub-group.
    id: Operand,
}

impl<'a> Lanes<'a> {
    pub fn new(mut cursor: Cursor<'a>, size: u32, has_kernels: bool) -> Lanes<'a> {
        let local = LocalPosition::new(&mut cursor, true);
        let lane = cursor.op_imm(op::G_AND, local.index, (WARP_LANES - 1).into());
        let id = cursor.op_imm(op::G_AND, lane, (size - 1).into());
        let first = cursor.op(op::G_XOR, &[lane, id]);
        Lanes { cursor, size, has_kernels, local, lane, first, id }
    }

    /// `None` for operands that make no sense, and for the few instructions that are not emulated.
    pub fn lower(mut self, inst: Inst) -> Option<Operand> {
        let opcode = self.cursor.body[inst].op;
        let ty = self.cursor.body[inst].ty;
        let operands = self.cursor.body.resolved_operands(inst);
        if let (op::G_BUILTIN, &[Operand::Lit(builtin)]) = (opcode, &operands[..]) {
            let value = self.builtin(builtin);
            return Some(self.cursor.zext_or_trunc(ty, value));
        }
        let operands = operands.get(1..)?;
        self.on_ballot(opcode, ty, operands).or_else(|| self.together(opcode, operands))
    }

    fn op(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Operand {
        self.cursor.op(opcode, &[a, b])
    }

    fn word(&mut self, value: Operand) -> Operand {
        self.cursor.zext_or_trunc(Type::I32, value)
    }

    /// The bits of the aligned block of `length` lanes that holds `lane`.
    fn block(&mut self, lane: Operand, length: u32) -> Operand {
        let start = self.cursor.op_imm(op::G_AND, lane, -i64::from(length));
        self.op(op::G_SHL, self.cursor.u32(u32::MAX >> (WARP_LANES - length)), start)
    }

    fn as_ballot(&mut self, bits: Operand) -> Operand {
        let bits = self.op(op::G_AND, bits, self.cursor.u32(u32::MAX >> (WARP_LANES - self.size)));
        let zero = self.cursor.u32(0);
        self.cursor.build(op::G_CONSTRUCT, Type::I32.vector(4), &[bits, zero, zero, zero])
    }

    /// The bits below the invocation's own, and with `is_inclusive` that too.
    fn below(&mut self, is_inclusive: bool) -> Operand {
        let next = self.op(op::G_SHL, self.cursor.u32(1 + u32::from(is_inclusive)), self.id);
        self.cursor.op_imm(op::G_SUB, next, 1)
    }

    fn builtin(&mut self, builtin: u32) -> Operand {
        let size = self.cursor.u32(self.size);
        let bits = match builtin {
            BuiltIn::SubgroupLocalInvocationId => return self.id,
            BuiltIn::SubgroupId => return self.op(op::G_UDIV, self.local.index, size),
            BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => {
                let rounded = self.cursor.op_imm(op::G_ADD, self.local.count, (self.size - 1).into());
                return self.op(op::G_UDIV, rounded, size);
            }
            BuiltIn::SubgroupSize if self.has_kernels => {
                let start = self.op(op::G_SUB, self.local.index, self.id);
                let left = self.op(op::G_SUB, self.local.count, start);
                return self.op(op::G_UMIN, left, size);
            }
            BuiltIn::SubgroupEqMask => self.op(op::G_SHL, self.cursor.u32(1), self.id),
            BuiltIn::SubgroupLtMask | BuiltIn::SubgroupLeMask => self.below(builtin == BuiltIn::SubgroupLeMask),
            BuiltIn::SubgroupGeMask | BuiltIn::SubgroupGtMask => {
                let below = self.below(builtin == BuiltIn::SubgroupGtMask);
                self.cursor.op_imm(op::G_XOR, below, -1)
            }
            _ => return size,
        };
        self.as_ballot(bits)
    }

    /// The instructions that only look at a ballot.
    fn on_ballot(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> Option<Operand> {
        let &ballot = operands.iter().find(|&&it| self.cursor.type_of(it) == Type::I32.vector(4))?;
        let bits = self.cursor.extract(ballot, 0);
        let bits = self.op(op::G_AND, bits, self.cursor.u32(u32::MAX >> (WARP_LANES - self.size)));
        let value = match (opcode, operands) {
            (op::OpGroupNonUniformInverseBallot, _) => self.op(op::G_LSHR, bits, self.id),
            (op::OpGroupNonUniformBallotBitExtract, &[_, index]) => {
                let index = self.word(index);
                let index = self.cursor.op_imm(op::G_AND, index, (WARP_LANES - 1).into());
                self.op(op::G_LSHR, bits, index)
            }
            (op::OpGroupNonUniformBallotBitCount, &[Operand::Lit(GroupOperation::Reduce), _]) => {
                self.cursor.op(op::G_CTPOP, &[bits])
            }
            (op::OpGroupNonUniformBallotBitCount, &[Operand::Lit(scan), _]) => {
                let below = self.below(scan == GroupOperation::InclusiveScan);
                let counted = self.op(op::G_AND, bits, below);
                self.cursor.op(op::G_CTPOP, &[counted])
            }
            (op::OpGroupNonUniformBallotFindLSB, _) => self.cursor.op(op::G_CTTZ, &[bits]),
            (op::OpGroupNonUniformBallotFindMSB, _) => {
                let zeros = self.cursor.op(op::G_CTLZ, &[bits]);
                self.op(op::G_SUB, self.cursor.u32(WARP_LANES - 1), zeros)
            }
            _ => return None,
        };
        Some(self.cursor.zext_or_trunc(ty, value))
    }

    /// The instructions that involve the other invocations.
    fn together(&mut self, opcode: Opcode, operands: &[Operand]) -> Option<Operand> {
        let here = self.cursor.insert(op::G_WARP_ACTIVE, Type::I32, &[]).into();
        let own = self.block(self.lane, self.size);
        let active = self.op(op::G_AND, here, own);
        let leader = self.cursor.op(op::G_CTTZ_ZERO_UNDEF, &[active]);
        Some(match (opcode, operands) {
            (op::G_BARRIER | op::OpControlBarrier, _) => self.cursor.insert(op::G_WARP_SYNC, Type::I32, &[own]).into(),
            (op::OpGroupNonUniformElect, []) => self.op(op::G_ICMP_EQ, leader, self.lane),
            (op::OpGroupNonUniformBallot, &[condition]) => {
                let votes = self.votes(active, condition);
                let bits = self.op(op::G_LSHR, votes, self.first);
                self.as_ballot(bits)
            }
            (op::OpGroupNonUniformAll | op::OpGroupAll, &[condition]) => self.all(active, condition),
            (op::OpGroupNonUniformAny | op::OpGroupAny, &[condition]) => {
                let votes = self.votes(active, condition);
                self.cursor.op_imm(op::G_ICMP_NE, votes, 0)
            }
            (op::OpGroupNonUniformAllEqual, &[value]) => {
                let ty = self.cursor.type_of(value);
                let first = self.shuffle(active, value, leader)?;
                let same = self.op(if ty.is_float() { op::G_FCMP_OEQ } else { op::G_ICMP_EQ }, value, first);
                let same =
                    if ty.is_vector() { self.cursor.build(op::G_VECREDUCE_AND, Type::BOOL, &[same]) } else { same };
                self.all(active, same)
            }
            (op::OpGroupNonUniformBroadcastFirst, &[value]) => self.shuffle(active, value, leader)?,
            (_, &[Operand::Lit(how), value, ref cluster @ ..]) => {
                let length = self.cluster(cluster)?;
                self.scan(active, operation_of(opcode)?, how, value, length)?
            }
            (_, &[value, choice, ref cluster @ ..]) => {
                let source = self.source(opcode, choice, cluster)?;
                self.shuffle(active, value, source)?
            }
            _ => return None,
        })
    }

    fn cluster(&self, operands: &[Operand]) -> Option<u32> {
        let length = operands.first().map_or(Some(self.size.into()), |&size| self.cursor.registry.as_bits(size))?;
        length.is_power_of_two().then_some(length.min(self.size.into()) as u32)
    }

    /// The lane that an instruction takes its value from.
    fn source(&mut self, opcode: Opcode, choice: Operand, cluster: &[Operand]) -> Option<Operand> {
        let choice = self.cursor.type_of(choice).is_int().then(|| self.word(choice))?;
        let (length, position) = match opcode {
            op::OpGroupBroadcast | op::OpGroupNonUniformBroadcast | op::OpGroupNonUniformShuffle => (self.size, choice),
            op::OpGroupNonUniformShuffleXor => (self.size, self.op(op::G_XOR, self.id, choice)),
            op::OpGroupNonUniformShuffleUp => (self.size, self.op(op::G_SUB, self.id, choice)),
            op::OpGroupNonUniformShuffleDown | op::OpGroupNonUniformRotateKHR => {
                (self.cluster(cluster)?, self.op(op::G_ADD, self.id, choice))
            }
            op::OpGroupNonUniformQuadBroadcast => (4, choice),
            op::OpGroupNonUniformQuadSwap => {
                let flipped = self.cursor.op_imm(op::G_ADD, choice, 1);
                (4, self.op(op::G_XOR, self.id, flipped))
            }
            _ => return None,
        };
        let start = self.cursor.op_imm(op::G_AND, self.lane, -i64::from(length));
        let within = self.cursor.op_imm(op::G_AND, position, (length - 1).into());
        Some(self.op(op::G_OR, start, within))
    }

    fn votes(&mut self, active: Operand, condition: Operand) -> Operand {
        let vote = self.word(condition);
        let bit = self.op(op::G_SHL, vote, self.lane);
        self.cursor.insert(op::G_WARP_OR, Type::I32, &[active, bit]).into()
    }

    fn all(&mut self, active: Operand, condition: Operand) -> Operand {
        let votes = self.votes(active, condition);
        self.op(op::G_ICMP_EQ, votes, active)
    }

    /// A word at a time.
    fn shuffle(&mut self, active: Operand, value: Operand, source: Operand) -> Option<Operand> {
        let ty = Some(self.cursor.type_of(value)).filter(|ty| ty.is_numeric() && ty.bits() <= 64)?;
        if ty.is_vector() {
            let lane = |index| {
                let lane = self.cursor.extract(value, index);
                self.shuffle(active, lane, source)
            };
            let lanes: Operands = (0..ty.lanes()).map(lane).collect::<Option<_>>()?;
            return Some(self.cursor.build(op::G_CONSTRUCT, ty, &lanes));
        } else if ty.bits() == 64 {
            let words = self.cursor.bitcast(Type::I32.vector(2), value);
            let moved = self.shuffle(active, words, source)?;
            return Some(self.cursor.bitcast(ty, moved));
        }
        let bits = self.cursor.bitcast(ty.as_int(), value);
        let word = (ty.bits() <= 32).then(|| self.word(bits))?;
        let moved = self.cursor.insert(op::G_WARP_SHUFFLE, Type::I32, &[active, word, source]).into();
        let bits = self.cursor.zext_or_trunc(ty.as_int(), moved);
        Some(self.cursor.bitcast(ty, bits))
    }

    /// A butterfly. After each step every active lane has the total of its block, so any one of the neighbouring block
    /// can be asked for that block's.
    fn scan(&mut self, active: Operand, operation: Opcode, how: u32, value: Operand, length: u32) -> Option<Operand> {
        let ty = Some(self.cursor.type_of(value)).filter(|ty| ty.is_numeric() && ty.bits() <= 64)?;
        let mut total = value;
        let mut prefix =
            if how == GroupOperation::ExclusiveScan { identity(self.cursor.registry, operation, ty) } else { value };
        for half in (0..length.ilog2()).map(|step| 1 << step) {
            let partner = self.cursor.op_imm(op::G_XOR, self.lane, half.into());
            let block = self.block(partner, half);
            let others = self.op(op::G_AND, active, block);
            let source = self.cursor.op(op::G_CTTZ, &[others]);
            let theirs = self.shuffle(active, total, source)?;
            let has_others = self.cursor.op_imm(op::G_ICMP_NE, others, 0);
            let both = self.op(operation, theirs, total);
            total = self.cursor.build(op::G_SELECT, ty, &[has_others, both, total]);
            let is_after = self.op(op::G_ICMP_ULT, source, self.lane);
            let longer = self.op(operation, theirs, prefix);
            prefix = self.cursor.build(op::G_SELECT, ty, &[is_after, longer, prefix]);
        }
        match how {
            GroupOperation::Reduce | GroupOperation::ClusteredReduce => Some(total),
            GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => Some(prefix),
            _ => None,
        }
    }
}
