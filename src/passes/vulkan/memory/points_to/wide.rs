//! Values that are several pointers wide. Optimized code copies a small struct as one integer or vector, and the pointer
//! in it must not be confused with the number beside it.
//!
//! ```text
//! %both: <2 x i64> = G_LOAD %from       piece 0 is what %from holds at 0, and piece 1 what it holds at 8
//! G_STORE %to, %both                    each goes to its own offset
//! ```

use super::constraints::Constraints;
use super::solver::{Edge, Node, Transfer};
use crate::base::{Func, Inst};
use crate::ir::{Operand, Type};
use crate::passes::vulkan::memory::Congruence;
use crate::passes::vulkan::memory::derivation::merged_values;
use crate::tables::op;

const MAX_PIECES: u64 = 8;

impl Constraints<'_> {
    fn piece_bytes(&self) -> u64 {
        (self.registry.pointer_bits() / 8).into()
    }

    /// How many pointers a number or a vector of type `ty` has room for, if that is several.
    fn piece_count(&self, ty: Type) -> Option<u64> {
        let bytes = self.registry.store_size_of(ty);
        let count = bytes / self.piece_bytes();
        (ty.is_numeric() && bytes.is_multiple_of(self.piece_bytes()) && (2..=MAX_PIECES).contains(&count))
            .then_some(count)
    }

    /// The node of one piece of `value`, or that of all of it if its pieces are not told apart.
    fn piece(&mut self, func: Func, value: Operand, number: u64) -> Node {
        let body = &self.module.bodies[func];
        let Some(inst) = value.as_reg() else { return self.scalar(Some(func), value) };
        match body[inst].op {
            op::G_LOAD | op::G_PHI | op::G_SELECT | op::G_BITCAST => {
                *self.pieces.entry((func, inst, number)).or_insert_with(|| self.solver.node())
            }
            op::G_CONSTRUCT if self.has_lane_for_each_piece(body[inst].ty) => {
                self.scalar(Some(func), body.operand(inst, number as usize))
            }
            _ => self.scalar(Some(func), value),
        }
    }

    fn has_lane_for_each_piece(&self, ty: Type) -> bool {
        self.piece_count(ty) == Some(ty.lanes().into())
    }

    /// Adds the constraints of the pieces that `inst` makes or takes, and tells whether it needs no others.
    pub fn by_piece(&mut self, func: Func, inst: Inst) -> bool {
        let body = &self.module.bodies[func];
        let opcode = body[inst].op;
        let wide = match opcode {
            op::G_STORE => body.operand(inst, 1),
            op::G_EXTRACT | op::G_TRUNC => body.operand(inst, 0),
            op::G_LOAD | op::G_PHI | op::G_SELECT | op::G_BITCAST => inst.into(),
            _ => return false,
        };
        let ty = body.type_of(self.registry, wide);
        let Some(count) = self.piece_count(ty) else { return false };
        let only = match *body.operands(inst) {
            [_, Operand::Lit(lane)] if opcode == op::G_EXTRACT && self.has_lane_for_each_piece(ty) => Some(lane),
            [_] if opcode == op::G_TRUNC && body[inst].ty == self.registry.size_type() => Some(0),
            _ if matches!(opcode, op::G_EXTRACT | op::G_TRUNC) => return false,
            _ => None,
        };
        if let Some(number) = only {
            let from = self.piece(func, wide, number.into());
            let to = self.scalar(Some(func), inst.into());
            self.flow(from, to, Congruence::ZERO);
            return true;
        }
        for number in 0..count {
            let value = self.piece(func, wide, number);
            if matches!(opcode, op::G_LOAD | op::G_STORE) {
                let pointer = body.operand(inst, 0);
                let bytes = self.piece_bytes();
                let may_leave = self.may_leave(body.type_of(self.registry, pointer));
                let transfer = Transfer { value, at: Congruence::new(0, (number * bytes) as i64), bytes, may_leave };
                let pointer = self.scalar(Some(func), pointer);
                self.solver
                    .add_edge(pointer, if opcode == op::G_LOAD { Edge::Load(transfer) } else { Edge::Store(transfer) });
                continue;
            }
            for input in merged_values(body, inst) {
                let from = self.piece(func, input, number);
                self.flow(from, value, Congruence::ZERO);
            }
        }
        opcode == op::G_STORE
    }
}
