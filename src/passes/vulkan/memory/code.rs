//! Where new instructions go: into a body, or nowhere while a layout is only being tried.

use smallvec::SmallVec;

use crate::base::Inst;
use crate::ir::{Body, Cursor, Flags, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, op};

pub(super) struct Code<'a> {
    pub registry: &'a Registry,
    /// The cursor, and the instruction that it stands before.
    sink: Option<(Cursor<'a>, Inst)>,
}

/// Stands for every value of a trial.
pub(super) const UNKNOWN: Operand = Operand::Lit(0);

/// Branches that are being filled, one after the other.
pub(super) struct Fork {
    resume_at: Option<Inst>,
    /// The last instruction of each arm.
    exits: SmallVec<[Inst; 4]>,
    incoming: Operands,
}

impl<'a> Code<'a> {
    pub fn before(body: &'a mut Body, registry: &'a Registry, inst: Inst) -> Code<'a> {
        Code { registry, sink: Some((Cursor::before(body, registry, inst), inst)) }
    }

    pub fn trial(registry: &'a Registry) -> Code<'a> {
        Code { registry, sink: None }
    }

    pub fn is_trial(&self) -> bool {
        self.sink.is_none()
    }

    pub fn build(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Operand {
        self.build_with(op, ty, operands, Flags::empty())
    }

    pub fn build_with(&mut self, op: Opcode, ty: Type, operands: &[Operand], flags: Flags) -> Operand {
        self.sink.as_mut().map_or(UNKNOWN, |(cursor, _)| cursor.build_with(op, ty, operands, flags))
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.sink.as_ref().map_or(Type::VOID, |(cursor, _)| cursor.type_of(operand))
    }

    pub fn int(&self, ty: Type, value: i64) -> Operand {
        if self.sink.is_some() { self.registry.int(ty, value).into() } else { UNKNOWN }
    }

    pub fn word(&self, value: i64) -> Operand {
        self.int(Type::I32, value)
    }

    pub fn undef(&self, ty: Type) -> Operand {
        self.registry.undef(ty).into()
    }

    /// Adds, multiplies or divides a 32-bit value by a constant, as cheaply as it can be done.
    pub fn word_op(&mut self, op: Opcode, value: Operand, constant: i64) -> Operand {
        let power = (constant as u64).is_power_of_two() && constant < 1 << 32;
        let (op, constant) = match (op, constant) {
            (op::G_ADD, 0) | (op::G_MUL | op::G_UDIV, 1) => return value,
            (op::G_UDIV, _) if power => (op::G_LSHR, constant.trailing_zeros().into()),
            (op::G_UREM, _) if power => (op::G_AND, constant - 1),
            (op::G_UDIV, 0x1_0000_0000..) => return self.word(0),
            (op::G_UREM, 0x1_0000_0000..) => return value,
            other => other,
        };
        self.build(op, Type::I32, &[value, self.word(constant)])
    }

    /// Zero-extends or truncates.
    pub fn resize(&mut self, to: Type, value: Operand) -> Operand {
        let op = if to.bits() < self.type_of(value).bits() { op::G_TRUNC } else { op::G_ZEXT };
        self.build(op, to, &[value])
    }

    /// The same bytes as another type of their size. A boolean counts as one byte.
    pub fn reinterpret(&mut self, to: Type, value: Operand) -> Operand {
        match to == Type::BOOL || self.type_of(value) == Type::BOOL {
            true => self.resize(to, value),
            false => self.build(op::G_BITCAST, to, &[value]),
        }
    }

    pub fn extract(&mut self, ty: Type, composite: Operand, index: u32) -> Operand {
        self.build(op::G_EXTRACT, ty, &[composite, Operand::Lit(index)])
    }

    /// Opens one arm for each of `cases`; the last also takes any other value of `selector`.
    pub fn fork(&mut self, selector: Operand, cases: &[u32]) -> Fork {
        let mut fork = Fork { resume_at: None, exits: SmallVec::new(), incoming: Operands::new() };
        let (Some((cursor, anchor)), [_, _, ..]) = (&mut self.sink, cases) else { return fork };
        fork.resume_at = Some(*anchor);
        let head = cursor.block();
        let tail = cursor.body.split_block(head, *anchor);
        let mut arms = SmallVec::<[Operand; 4]>::new();
        let mut previous = head;
        for _ in cases {
            let arm = cursor.body.create_block();
            cursor.body.insert_block_after(arm, std::mem::replace(&mut previous, arm));
            cursor.move_to(arm, None);
            fork.exits.push(cursor.insert(op::G_BR, Type::VOID, &[tail.into()]));
            arms.push(arm.into());
        }
        cursor.move_to(head, None);
        if let [first, second] = arms[..] {
            let is_first = cursor.build(op::G_ICMP_EQ, Type::BOOL, &[selector, cursor.u32(cases[0])]);
            cursor.insert(op::G_BRCOND, Type::VOID, &[is_first, first, second]);
        } else {
            let mut operands: Operands = [selector, previous.into()].into_iter().collect();
            arms.pop();
            operands.extend(cases.iter().zip(arms).flat_map(|(&case, arm)| [cursor.u32(case), arm]));
            cursor.insert(op::G_SWITCH, Type::VOID, &operands);
        }
        fork
    }

    pub fn enter(&mut self, fork: &Fork, arm: usize) {
        if let Some(&exit) = fork.exits.get(arm) {
            self.move_before(exit);
        }
    }

    /// Ends the current arm, which gives `value`.
    pub fn leave(&mut self, fork: &mut Fork, value: Operand) {
        fork.incoming.push(value);
        fork.incoming.extend(self.sink.as_ref().map(|(cursor, _)| cursor.block().into()));
    }

    /// Goes on after the arms, with the value of the one that ran.
    pub fn join(&mut self, fork: Fork, ty: Type) -> Operand {
        let Some(resume_at) = fork.resume_at else {
            return fork.incoming.first().copied().unwrap_or_else(|| self.undef(ty));
        };
        self.move_before(resume_at);
        if ty.is_void() { UNKNOWN } else { self.build(op::G_PHI, ty, &fork.incoming) }
    }

    /// Emits `attempt` again and again until the condition that it returns holds.
    pub fn retry(&mut self, attempt: impl FnOnce(&mut Self) -> Operand) {
        let Some((cursor, anchor)) = &mut self.sink else {
            attempt(self);
            return;
        };
        let head = cursor.block();
        let resume_at = *anchor;
        let tail = cursor.body.split_block(head, resume_at);
        let again = cursor.body.create_block();
        cursor.body.insert_block_after(again, head);
        cursor.move_to(head, None);
        cursor.insert(op::G_BR, Type::VOID, &[again.into()]);
        cursor.move_to(again, None);
        let branch = cursor.insert(op::G_BRCOND, Type::VOID, &[UNKNOWN, tail.into(), again.into()]);
        self.move_before(branch);
        let done = attempt(self);
        if let Some((cursor, _)) = &mut self.sink {
            cursor.body.operands_mut(branch)[0] = done;
        }
        self.move_before(resume_at);
    }

    fn move_before(&mut self, inst: Inst) {
        if let Some((cursor, anchor)) = &mut self.sink
            && let Some(block) = cursor.body.block_of(inst)
        {
            cursor.move_to(block, Some(inst));
            *anchor = inst;
        }
    }
}
