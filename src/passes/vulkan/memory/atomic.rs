//! Atomics, which Vulkan has only on whole scalars of shared memory.

use super::access::{Access, Field, sharing_scope};
use super::code::Code;
use super::locate::{Effort, Place};
use super::shape::Parts;
use crate::ir::{Operand, Operands, Type};
use crate::tables::{Opcode, op};

/// An atomic instruction on a value of type `ty`. The first operand is its pointer.
#[derive(Clone, Copy)]
pub(super) struct Atomic<'o> {
    pub op: Opcode,
    pub ty: Type,
    pub operands: &'o [Operand],
}

impl Atomic<'_> {
    fn result(self) -> Type {
        if self.op == op::G_ATOMIC_STORE { Type::VOID } else { self.ty }
    }

    /// The same instruction on `pointer`.
    pub fn on(self, code: &mut Code, pointer: Operand) -> Operand {
        let mut operands = Operands::from_slice(self.operands);
        operands[0] = pointer;
        code.build(self.op, self.result(), &operands)
    }

    /// What it leaves in memory that held `old`.
    fn update(self, code: &mut Code, old: Operand) -> Option<Operand> {
        let &last = self.operands.last()?;
        let combine = match self.op {
            op::G_ATOMIC_STORE | op::G_ATOMIC_XCHG => return Some(last),
            op::G_ATOMIC_CMPXCHG => {
                let bits = [old, last].map(|value| code.reinterpret(self.ty.as_int(), value));
                let is_expected = code.build(op::G_ICMP_EQ, Type::BOOL, &bits);
                return Some(code.build(op::G_SELECT, self.ty, &[is_expected, self.operands[4], old]));
            }
            op::G_ATOMIC_MIN => op::G_SMIN,
            op::G_ATOMIC_MAX => op::G_SMAX,
            op::G_ATOMIC_FMIN => op::G_FMINNUM,
            op::G_ATOMIC_FMAX => op::G_FMAXNUM,
            other => Opcode::from_name(&other.name().replace("ATOMIC_", ""))?,
        };
        Some(code.build(combine, self.ty, &[old, last]))
    }
}

impl<'s> Access<'_, '_, 's> {
    pub fn atomic(&mut self, mut place: Place<'s>, atomic: Atomic) -> Operand {
        if sharing_scope(self.storage.space).is_none() {
            return self.unshared(place, atomic);
        }
        let size = self.code.registry.store_size_of(atomic.ty) as i64;
        self.descend(&mut place, atomic.ty);
        let word = place.shape.ty;
        let (low, high) = place.starts(size);
        if word == atomic.ty && place.offset.is_zero() {
            let pointer = self.pointer(&place);
            return atomic.on(self.code, pointer);
        }
        let is_inside =
            matches!(place.shape.parts, Parts::None) && low >= 0 && high + i128::from(size) <= place.shape.size.into();
        if !is_inside || !matches!(word, Type::I32 | Type::I64) {
            return self.give_up(if place.is_in_gap(size) { Effort::GAP } else { Effort::IMPOSSIBLE }, atomic.ty);
        }
        self.effort |= Effort::EMULATED_ATOMIC;
        let pointer = self.pointer(&place);
        let field = Field::new(self.code, word, &place.offset, atomic.ty);
        let scope = atomic.operands[1];
        let semantics = atomic.operands[2];
        if atomic.op == op::G_ATOMIC_LOAD {
            let value = self.code.build(op::G_ATOMIC_LOAD, word, &[pointer, scope, semantics]);
            return field.read(self.code, value);
        }
        let mut result = None;
        self.code.retry(|code| {
            let relaxed = code.word(0);
            let seen = code.build(op::G_ATOMIC_LOAD, word, &[pointer, scope, relaxed]);
            let old = field.read(code, seen);
            let new = atomic.update(code, old).inspect(|_| result = Some(old));
            let merged = field.write(code, seen, new.unwrap_or(old));
            let found = code.build(op::G_ATOMIC_CMPXCHG, word, &[pointer, scope, semantics, relaxed, merged, seen]);
            code.build(op::G_ICMP_EQ, Type::BOOL, &[found, seen])
        });
        result.unwrap_or_else(|| self.give_up(Effort::IMPOSSIBLE, atomic.ty))
    }

    /// No other invocation can write here, so plain accesses do.
    fn unshared(&mut self, place: Place<'s>, atomic: Atomic) -> Operand {
        let old = self.transfer(place.clone(), atomic.ty, None);
        if atomic.op != op::G_ATOMIC_LOAD {
            match atomic.update(self.code, old) {
                Some(new) => self.transfer(place, atomic.ty, Some(new)),
                None => self.give_up(Effort::IMPOSSIBLE, atomic.ty),
            };
        }
        old
    }

    /// The pointer for any other instruction, which must find exactly a `ty` there.
    pub fn exact_pointer(&mut self, mut place: Place<'s>, ty: Type) -> Operand {
        self.descend(&mut place, ty);
        if place.shape.ty != ty || !place.offset.is_zero() {
            self.effort |= Effort::IMPOSSIBLE;
        }
        self.pointer(&place)
    }
}
