//! Where new instructions go: into a body, or nowhere while a layout is only being tried.

use smallvec::SmallVec;

use crate::base::{Block, Inst};
use crate::ir::{Body, Cursor, Flags, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, op};

pub struct Code<'a> {
    pub registry: &'a Registry,
    sink: Sink<'a>,
}

enum Sink<'a> {
    /// A cursor, and the instruction that it stands before.
    Body(Cursor<'a>, Inst),
    /// Nothing is built, so every value is this undefined one.
    Trial(Operand),
}

impl<'a> Code<'a> {
    pub fn before(body: &'a mut Body, registry: &'a Registry, inst: Inst) -> Code<'a> {
        Code { registry, sink: Sink::Body(Cursor::before(body, registry, inst), inst) }
    }

    pub fn trial(registry: &'a Registry) -> Code<'a> {
        Code { registry, sink: Sink::Trial(registry.undef(Type::I32).into()) }
    }

    pub fn is_trial(&self) -> bool {
        matches!(self.sink, Sink::Trial(_))
    }

    pub fn build(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Operand {
        self.build_with(op, ty, operands, Flags::empty())
    }

    pub fn build_with(&mut self, op: Opcode, ty: Type, operands: &[Operand], flags: Flags) -> Operand {
        match &mut self.sink {
            Sink::Body(cursor, _) => cursor.build_with(op, ty, operands, flags),
            Sink::Trial(value) => *value,
        }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        if let Sink::Body(cursor, _) = &self.sink { cursor.type_of(operand) } else { Type::I32 }
    }

    pub fn int(&self, ty: Type, value: i64) -> Operand {
        if let Sink::Trial(value) = self.sink { value } else { self.registry.int(ty, value).into() }
    }

    pub fn word(&self, value: i64) -> Operand {
        self.int(Type::I32, value)
    }

    pub fn undef(&self, ty: Type) -> Operand {
        self.registry.undef(ty).into()
    }

    /// Adds, multiplies or divides a 32-bit value by a constant, as cheaply as it can be done. A signed division
    /// must be exact.
    pub fn word_op(&mut self, op: Opcode, value: Operand, constant: i64) -> Operand {
        let power = (constant as u64).is_power_of_two() && constant < 1 << 32;
        let (op, constant) = match (op, constant) {
            (op::G_ADD, 0) | (op::G_MUL | op::G_UDIV | op::G_SDIV, 1) => return value,
            (op::G_SDIV, _) if power => (op::G_ASHR, constant.trailing_zeros().into()),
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

    /// A 64-bit integer as two words, the low one first.
    pub fn words(&mut self, value: Operand) -> Operand {
        let pair = Type::I32.vector(2);
        if let Some(bits) = self.registry.as_bits(value) {
            return self.build(op::G_CONSTRUCT, pair, &[bits, bits >> 32].map(|word| self.word(word as i64)));
        }
        if let Sink::Body(cursor, _) = &self.sink
            && let Some(source) = cursor.body.defined_by(value, op::G_BITCAST).map(|cast| cursor.body.operand(cast, 0))
            && cursor.type_of(source) == pair
        {
            return source;
        }
        self.build(op::G_BITCAST, pair, &[value])
    }

    pub fn extract(&mut self, ty: Type, composite: Operand, index: u32) -> Operand {
        self.build(op::G_EXTRACT, ty, &[composite, Operand::Lit(index)])
    }

    /// Branches on `selector`, has `arm` fill the arm of each case by its number, and gives the value of the arm that
    /// ran. The last also takes any other value of `selector`.
    pub fn switch(
        &mut self,
        selector: Operand,
        cases: &[u32],
        ty: Type,
        mut arm: impl FnMut(&mut Self, usize) -> Operand,
    ) -> Operand {
        let (Sink::Body(cursor, next), [_, _, ..]) = (&mut self.sink, cases) else {
            return (0..cases.len()).map(|number| arm(self, number)).last().unwrap_or_else(|| self.undef(ty));
        };
        let resume_at = *next;
        let head = cursor.block();
        let tail = cursor.body.split_block(head, resume_at);
        let mut arms = SmallVec::<[Operand; 4]>::new();
        let mut exits = SmallVec::<[Inst; 4]>::new();
        let mut previous = head;
        for _ in cases {
            let arm = cursor.body.create_block();
            cursor.body.insert_block_after(arm, std::mem::replace(&mut previous, arm));
            cursor.move_to(arm, None);
            exits.push(cursor.insert(op::G_BR, Type::VOID, &[tail.into()]));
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
        let mut incoming = Operands::new();
        for (number, exit) in exits.into_iter().enumerate() {
            self.move_before(exit);
            incoming.push(arm(self, number));
            incoming.extend(self.move_before(exit).map(Operand::Block));
        }
        self.move_before(resume_at);
        if ty.is_void() { self.undef(ty) } else { self.build(op::G_PHI, ty, &incoming) }
    }

    /// Gives the block of `inst`.
    fn move_before(&mut self, inst: Inst) -> Option<Block> {
        let Sink::Body(cursor, next) = &mut self.sink else { return None };
        *next = inst;
        cursor.body.block_of(inst).inspect(|&block| cursor.move_to(block, Some(inst)))
    }
}
