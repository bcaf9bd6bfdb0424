//! Values of illegal types, as their parts.
//!
//! An instruction that gives such a value is replaced with a `G_PARTS` outside any block. Definitions are legalized
//! before their uses, so an illegal operand is always one of those, or a constant.

use std::ops::{Deref, DerefMut};

use super::types::{Action, LegalTypes, pieces};
use crate::base::{Const, Inst};
use crate::ir::{Cursor, Operand, Operands, Type};
use crate::tables::op;

/// A cursor that knows how illegal values are held.
pub struct Editor<'e, 'a> {
    pub cursor: &'e mut Cursor<'a>,
    pub types: &'e LegalTypes<'e>,
}

impl<'a> Deref for Editor<'_, 'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        self.cursor
    }
}

impl DerefMut for Editor<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.cursor
    }
}

impl Editor<'_, '_> {
    pub fn action_of(&self, value: Operand) -> Action {
        if value.is_value() { self.types.action(self.type_of(value)) } else { Action::Legal }
    }

    /// The value of the illegal type `ty` that has these parts.
    pub fn whole(&mut self, ty: Type, parts: &[Operand]) -> Operand {
        let loc = self.loc;
        self.body.create(op::G_PARTS, ty, parts, loc).into()
    }

    /// The parts of a value of an illegal type.
    pub fn parts(&self, value: Operand) -> Operands {
        match self.body.resolve(value) {
            Operand::Reg(inst) => self.body.resolved_operands(inst),
            Operand::Const(constant) => self.parts_of_constant(constant),
            _ => Operands::new(),
        }
    }

    /// One of [`Editor::parts`], without the cost of the others.
    pub fn part(&self, value: Operand, index: usize) -> Operand {
        match self.body.resolve(value) {
            Operand::Reg(inst) => self.body.operand(inst, index),
            constant => self.parts(constant)[index],
        }
    }

    fn parts_of_constant(&self, constant: Const) -> Operands {
        let registry = self.registry;
        let ty = self.registry.const_type(constant);
        let member = |index: u64| registry.const_member(constant, index).unwrap_or(constant);
        let vector = |ty: Type, lanes: &mut dyn Iterator<Item = Const>| match &lanes.collect::<Vec<_>>()[..] {
            &[scalar] => scalar,
            lanes => registry.composite(ty, lanes),
        };
        // An undefined number becomes zero, which keeps the extra bits zero.
        let words = |number: Const| registry.as_words(number).unwrap_or_default();
        let parts: Vec<Const> = match self.types.action(ty) {
            Action::Legal => vec![constant],
            Action::Widen(wide) => {
                let lane = |index| registry.wide(wide.scalar(), words(member(index)).to_vec());
                match ty.is_vector() {
                    true => vec![vector(wide, &mut (0..ty.lanes().into()).map(lane))],
                    false => vec![registry.wide(wide, words(constant).to_vec())],
                }
            }
            Action::Narrow(half) if half.bits() < u64::BITS => {
                let word = words(constant).first().copied().unwrap_or(0);
                vec![registry.bits(half, word), registry.bits(half, word >> half.bits())]
            }
            Action::Narrow(half) => {
                let (low, high) = words(constant).split_at(words(constant).len().min(half.bits() as usize / 64));
                vec![registry.wide(half, low.to_vec()), registry.wide(half, high.to_vec())]
            }
            Action::Split(most) => pieces(ty.lanes(), most)
                .map(|lanes| vector(ty.vector(lanes.len() as u32), &mut lanes.map(|lane| member(lane.into()))))
                .collect(),
            Action::Members => (0..registry.member_count(ty)).map(member).collect(),
        };
        parts.into_iter().map(Operand::Const).collect()
    }

    /// The legal values that `value` comes apart into in the end.
    pub fn leaves(&self, value: Operand) -> Operands {
        let mut leaves = Operands::new();
        let mut pending = vec![self.body.resolve(value)];
        while let Some(value) = pending.pop() {
            match self.action_of(value) {
                Action::Legal => leaves.push(value),
                _ => pending.extend(self.parts(value).into_iter().rev()),
            }
        }
        leaves
    }

    /// The value of `ty` whose leaves `leaf` makes, in order. Unless they are `trusted`, extra bits are cleared.
    pub fn assemble(&mut self, ty: Type, trusted: bool, leaf: &mut dyn FnMut(&mut Self, Type) -> Operand) -> Operand {
        let action = self.types.action(ty);
        if action == Action::Legal {
            return leaf(self, ty);
        }
        let parts: Operands =
            self.types.part_types(ty).iter().map(|&part| self.assemble(part, trusted, leaf)).collect();
        match action {
            Action::Widen(_) if !trusted => self.cleared(ty, parts[0]),
            _ => self.whole(ty, &parts),
        }
    }

    /// The value of the widened type `ty` that the low bits of `wide` make.
    pub fn cleared(&mut self, ty: Type, wide: Operand) -> Operand {
        let kept = self.low_bits(wide, ty.bits());
        self.whole(ty, &[kept])
    }

    /// `value` with all but its low `bits` bits zero.
    pub fn low_bits(&mut self, value: Operand, bits: u32) -> Operand {
        let ty = self.type_of(value);
        if bits >= ty.bits() {
            return value;
        }
        let words = (0..bits).step_by(64).map(|start| crate::ir::mask(bits - start));
        let mask = self.registry.wide(ty, words.collect());
        self.op(op::G_AND, &[value, mask.into()])
    }

    /// `value` as one register of its carrier type, for a call or a return.
    pub fn pack(&mut self, value: Operand) -> Operand {
        match self.leaves(value)[..] {
            [only] => only,
            ref leaves => {
                let carrier = self.types.carrier(self.type_of(value));
                self.build(op::G_CONSTRUCT, carrier, leaves)
            }
        }
    }

    /// The reverse of [`Editor::pack`]. A host or another module may have left anything in the extra bits.
    pub fn unpack(&mut self, ty: Type, carried: Operand) -> Operand {
        let is_single = self.types.leaf_types(ty).len() == 1;
        let mut indices = 0..;
        self.assemble(ty, false, &mut |editor, _| match is_single {
            true => carried,
            false => editor.extract(carried, indices.next().unwrap_or(0)),
        })
    }

    /// An instruction like `model`, with its flags and decorations, but with this type and these operands.
    pub fn reissue(&mut self, model: Inst, ty: Type, operands: &[Operand]) -> Operand {
        let opcode = self.body[model].op;
        let flags = self.body[model].flags;
        let since = self.body.inst_count();
        let value = self.build_with(opcode, ty, operands, flags);
        if let Some(copy) = value.as_reg().filter(|_| self.body.inst_count() > since) {
            self.body.copy_decorations(model, copy);
        }
        value
    }

    /// One half of an integer: 0 is the low one.
    pub fn half(&mut self, value: Operand, which: usize) -> Operand {
        let ty = self.type_of(value);
        let is_apart = value.as_const().is_some() || self.body.defined_by(value, op::G_PARTS).is_some();
        if is_apart && matches!(self.types.action(ty), Action::Narrow(_)) {
            return self.part(value, which);
        }
        let bits = ty.bits() / 2;
        let shifted = if which == 0 { value } else { self.op_imm(op::G_LSHR, value, bits.into()) };
        self.build(op::G_TRUNC, Type::int(bits).like(ty), &[shifted])
    }

    /// The integer with these halves.
    pub fn join(&mut self, low: Operand, high: Operand) -> Operand {
        let half = self.type_of(low);
        let ty = Type::int(half.bits() * 2).like(half);
        if let Action::Narrow(_) = self.types.action(ty) {
            return self.whole(ty, &[low, high]);
        }
        let [low, high] = [low, high].map(|half| self.zext_or_trunc(ty, half));
        let high = self.op_imm(op::G_SHL, high, half.bits().into());
        self.op(op::G_OR, &[low, high])
    }
}
