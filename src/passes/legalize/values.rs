//! The instructions that depend on how an illegal value is held: those that move, pass, choose or reinterpret one.

use super::parts::Editor;
use super::types::Action;
use crate::base::Inst;
use crate::ir::{Operand, Operands, Type};
use crate::tables::{Traits, op};

impl Editor<'_, '_> {
    pub fn types_in(&self, inst: Inst) -> impl Iterator<Item = Type> {
        let values = self.body.operands(inst).iter().filter(|operand| operand.is_value());
        values.map(|&value| self.type_of(value)).chain([self.body[inst].ty])
    }

    /// If some vector in `inst` is split, the most lanes that all of them can have.
    fn piece_length(&self, inst: Inst, result: Type) -> Option<u32> {
        let vectors = || self.types_in(inst).chain([result]).filter(|ty| ty.is_vector());
        vectors().find(|&ty| matches!(self.types.action(ty), Action::Split(_)))?;
        vectors().map(|ty| self.types.most_lanes(ty)).min()
    }

    /// Splits `inst`, if it works on each lane alone and has a vector that must be split.
    pub fn split_elementwise(&mut self, inst: Inst) -> Option<Operand> {
        let opcode = self.body[inst].op;
        let ty = self.body[inst].ty;
        let keeps_lanes = match opcode {
            op::G_BITCAST => self.types_in(inst).all(Type::is_vector),
            _ => opcode == op::G_GEP || opcode.has(Traits::Elementwise),
        };
        let most = self.piece_length(inst, ty).filter(|_| keeps_lanes && self.common_lanes(inst).is_some())?;
        Some(self.piecewise(inst, most))
    }

    /// Splits an instruction such as `OpUMulExtended`, which gives two vectors like its operands.
    pub fn split_paired(&mut self, inst: Inst) -> Option<Operand> {
        let first = *self.registry.struct_type(self.body[inst].ty)?.members.first()?;
        let is_paired = self.body[inst].op.has(Traits::Pure) && self.common_lanes(inst).is_some();
        let most = self.piece_length(inst, first).filter(|_| is_paired)?;
        Some(self.piecewise(inst, most))
    }

    /// What `inst` gives, if it is one of the instructions that this file is about. Some type in it is illegal.
    pub fn on_parts(&mut self, inst: Inst) -> Option<Operand> {
        let opcode = self.body[inst].op;
        let ty = self.body[inst].ty;
        let operands = self.body.resolved_operands(inst);
        let action = self.types.action(ty);
        Some(match (opcode, &operands[..]) {
            (op::G_TRUNC | op::G_ZEXT | op::G_SEXT, &[value]) => self.resize_integer(opcode, ty, value),
            (op::G_SHL | op::G_LSHR | op::G_ASHR, &[value, distance]) if matches!(action, Action::Narrow(_)) => {
                self.shift_by_constant(opcode, value, distance)?
            }
            (op::G_BITCAST, &[value]) => self.reinterpret(ty, value),
            (op::G_FREEZE, &[value]) => {
                let mut leaves = self.leaves(value).into_iter();
                self.assemble(ty, false, &mut |editor, leaf| editor.build(opcode, leaf, leaves.next().as_slice()))
            }
            (op::G_SELECT, &[condition, a, b]) => {
                let pairs = self.parts(a).into_iter().zip(self.parts(b));
                let parts: Operands = pairs.map(|(a, b)| self.op(opcode, &[condition, a, b])).collect();
                self.whole(ty, &parts)
            }
            (op::G_CALL | op::G_CALL_INDIRECT | op::G_RET, _) => {
                let packed: Operands = operands.iter().map(|&operand| self.pack(operand)).collect();
                let carried = self.reissue(inst, self.types.carrier(ty), &packed);
                self.unpack(ty, carried)
            }
            (op::G_CONSTRUCT, members) if action == Action::Members => self.whole(ty, members),
            (op::G_EXTRACT, &[from, Operand::Lit(index), ref path @ ..]) if self.action_of(from) == Action::Members => {
                let member = match from {
                    Operand::Const(constant) => self.registry.const_member(constant, index.into())?.into(),
                    _ => self.part(from, index as usize),
                };
                if path.is_empty() { member } else { self.build(opcode, ty, &[&[member], path].concat()) }
            }
            (op::G_INSERT, &[into, value, Operand::Lit(index), ref path @ ..]) if action == Action::Members => {
                let mut members = self.parts(into);
                let member = members.get_mut(index as usize)?;
                *member = if path.is_empty() { value } else { self.op(opcode, &[&[*member, value], path].concat()) };
                self.whole(ty, &members)
            }
            (op::G_CONSTRUCT | op::G_EXTRACT | op::G_INSERT | op::G_SHUFFLE, _)
            | (op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC, _) => match self.piece_length(inst, ty) {
                Some(_) => self.move_lanes(opcode, ty, &operands)?,
                None => self.on_wider(inst, &operands),
            },
            _ => return None,
        })
    }

    /// Redoes `inst`, which looks at no bits, on the values that hold its widened ones.
    fn on_wider(&mut self, inst: Inst, operands: &[Operand]) -> Operand {
        let held = |&operand: &Operand| match self.action_of(operand) {
            Action::Widen(_) => self.part(operand, 0),
            _ => operand,
        };
        let (ty, operands): (_, Operands) = (self.body[inst].ty, operands.iter().map(held).collect());
        let Action::Widen(wide) = self.types.action(ty) else { return self.reissue(inst, ty, &operands) };
        let result = self.reissue(inst, wide, &operands);
        self.whole(ty, &[result])
    }

    pub fn reinterpret(&mut self, ty: Type, value: Operand) -> Operand {
        match (self.action_of(value), self.types.action(ty)) {
            (Action::Widen(held), _) if held == ty && ty.bits() == self.type_of(value).bits() => self.part(value, 0),
            (_, Action::Widen(held)) if held == self.type_of(value) && ty.bits() == held.bits() => {
                self.whole(ty, &[value])
            }
            _ => {
                let mut bits = self.bits_of(value);
                self.read(&mut bits, ty)
            }
        }
    }

    /// Redoes `inst`, which gives a value like one that it takes, on each part of that.
    pub fn partwise(&mut self, inst: Inst) -> Option<Operand> {
        let ty = self.body[inst].ty;
        let mut operands = self.body.resolved_operands(inst);
        let slot =
            operands.iter().position(|&operand| self.type_of(operand) == ty).filter(|_| !self.types.is_legal(ty))?;
        let before = self.parts(operands[slot]);
        let redo = |part: Operand| {
            operands[slot] = part;
            self.reissue(inst, self.type_of(part), &operands)
        };
        let parts: Operands = before.into_iter().map(redo).collect();
        Some(match self.types.action(ty) {
            Action::Widen(_) => self.cleared(ty, parts[0]),
            _ => self.whole(ty, &parts),
        })
    }

    /// Redoes `inst` with each index from operand `first` on that is of an odd width resized to `index_type`.
    pub fn with_native_indices(&mut self, inst: Inst, first: usize, index_type: Type) -> Operand {
        let ty = self.body[inst].ty;
        let mut operands = self.body.resolved_operands(inst);
        for index in operands.iter_mut().skip(first) {
            *index = match self.body[inst].op {
                _ if self.types.is_native_index(self.type_of(*index)) => *index,
                op::G_GEP => self.sext_or_trunc(index_type, *index),
                _ => self.zext_or_trunc(index_type, *index),
            };
        }
        self.reissue(inst, ty, &operands)
    }

    /// A switch on a boolean or an odd integer. One on a wide integer finds the number of its case first.
    pub fn native_switch(&mut self, inst: Inst) -> Operand {
        let mut operands = self.body.resolved_operands(inst);
        let value = operands[0];
        let bits = self.type_of(operands[0]).bits();
        if bits <= self.types.widest() {
            let wide = Type::int(self.types.widened(bits));
            operands.iter_mut().step_by(2).for_each(|number| *number = self.zext_or_trunc(wide, *number));
        } else {
            operands[0] = self.u32(0);
            for position in (2..operands.len()).step_by(2) {
                let number = self.u32(position as u32 / 2);
                let is_case = self.op(op::G_ICMP_EQ, &[value, operands[position]]);
                operands[0] = self.op(op::G_SELECT, &[is_case, number, operands[0]]);
                operands[position] = number;
            }
        }
        self.reissue(inst, Type::VOID, &operands)
    }
}
