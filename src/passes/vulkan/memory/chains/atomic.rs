//! Atomics, which Vulkan has only on whole scalars of shared memory.

use super::descend::{Chain, Fixups};
use super::lowering::{Lowering, sharing_scope};
use super::transfer::Field;
use crate::ir::{Operand, Operands, Type};
use crate::passes::vulkan::memory::Code;
use crate::tables::{Opcode, op};

/// An atomic instruction on a value of type `ty`. The first operand is its pointer.
#[derive(Clone, Copy)]
pub struct Atomic<'o> {
    pub op: Opcode,
    pub ty: Type,
    pub operands: &'o [Operand],
}

impl Atomic<'_> {
    /// The same instruction on `pointer`.
    pub fn on(self, code: &mut Code, pointer: Operand) -> Operand {
        let mut operands = Operands::from_slice(self.operands);
        operands[0] = pointer;
        code.build(self.op, if self.op == op::G_ATOMIC_STORE { Type::VOID } else { self.ty }, &operands)
    }

    /// The opcode or the routine that gives the new value from the old one, and its second operand.
    pub fn operation(self, code: &mut Code) -> Option<(Operand, Operand)> {
        let second = code.registry.intern_str("second").into();
        let opcode = match self.op {
            op::G_ATOMIC_STORE | op::G_ATOMIC_XCHG => return Some((second, self.operands[3])),
            op::G_ATOMIC_LOAD => return Some((Operand::Lit(op::G_OR.index() as u32), code.int(self.ty, 0))),
            op::G_ATOMIC_CMPXCHG => {
                let both = code.build(op::G_CONSTRUCT, self.ty.vector(2), &self.operands[4..6]);
                return Some((code.registry.intern_str("exchange_if").into(), both));
            }
            op::G_ATOMIC_ADD => op::G_ADD,
            op::G_ATOMIC_SUB => op::G_SUB,
            op::G_ATOMIC_AND => op::G_AND,
            op::G_ATOMIC_OR => op::G_OR,
            op::G_ATOMIC_XOR => op::G_XOR,
            op::G_ATOMIC_MIN => op::G_SMIN,
            op::G_ATOMIC_MAX => op::G_SMAX,
            op::G_ATOMIC_UMIN => op::G_UMIN,
            op::G_ATOMIC_UMAX => op::G_UMAX,
            op::G_ATOMIC_FADD => op::G_FADD,
            op::G_ATOMIC_FSUB => op::G_FSUB,
            op::G_ATOMIC_FMIN => op::G_FMINNUM,
            op::G_ATOMIC_FMAX => op::G_FMAXNUM,
            _ => return None,
        };
        Some((Operand::Lit(opcode.index() as u32), self.operands[3]))
    }
}

impl<'s> Lowering<'_, '_, 's> {
    pub fn atomic(&mut self, chain: Chain<'s>, atomic: Atomic) -> Operand {
        let is_shared = sharing_scope(self.layout.declaration.space).is_some();
        let old = if is_shared { self.shared(chain, atomic) } else { self.unshared(chain, atomic) };
        old.unwrap_or_else(|| self.give_up(Fixups::IMPOSSIBLE, atomic.ty))
    }

    fn shared(&mut self, mut chain: Chain<'s>, atomic: Atomic) -> Option<Operand> {
        let size = self.code.registry.store_size_of(atomic.ty) as i64;
        self.descend(&mut chain, atomic.ty);
        if chain.is_in_view && !chain.is_in_gap(size) {
            let chain = self.in_words(&chain, atomic.ty)?;
            return self.shared(chain, atomic);
        }
        let word = chain.shape.ty;
        if word == atomic.ty && chain.offset.is_zero() {
            let pointer = self.pointer(&chain);
            return Some(atomic.on(self.code, pointer));
        }
        if !chain.is_in_scalar(size) || !matches!(word, Type::I32 | Type::I64) {
            return chain.is_in_gap(size).then(|| self.give_up(Fixups::GAP, atomic.ty));
        }
        self.fixups |= Fixups::EMULATED_ATOMIC;
        let pointer = self.pointer(&chain);
        let field = Field::new(self.code, word, &chain.offset, atomic.ty);
        let scope = atomic.operands[1];
        let semantics = atomic.operands[2];
        if atomic.op == op::G_ATOMIC_LOAD {
            let value = self.code.build(op::G_ATOMIC_LOAD, word, &[pointer, scope, semantics]);
            return Some(field.read(self.code, value));
        }
        let (operation, value) = atomic.operation(self.code)?;
        let routine = self.code.registry.intern_str("atomic_update").into();
        let shift = field.shift.unwrap_or_else(|| self.code.int(word, 0));
        Some(self.code.build(op::G_ROUTINE, atomic.ty, &[routine, pointer, scope, semantics, value, shift, operation]))
    }

    /// No other invocation can write here, so plain accesses do.
    fn unshared(&mut self, chain: Chain<'s>, atomic: Atomic) -> Option<Operand> {
        let old = self.transfer(chain.clone(), atomic.ty, None);
        if atomic.op != op::G_ATOMIC_LOAD {
            let (operation, value) = atomic.operation(self.code)?;
            let new = match operation.as_lit().and_then(Opcode::from_number) {
                Some(opcode) => self.code.build(opcode, atomic.ty, &[old, value]),
                None => self.code.build(op::G_ROUTINE, atomic.ty, &[operation, old, value]),
            };
            self.transfer(chain, atomic.ty, Some(new));
        }
        Some(old)
    }

    /// The pointer for any other instruction, which must find exactly a `ty` there.
    pub fn exact_pointer(&mut self, mut chain: Chain<'s>, ty: Type) -> Operand {
        self.descend(&mut chain, ty);
        if chain.shape.ty != ty || chain.is_in_view || !chain.offset.is_zero() {
            self.fixups |= Fixups::IMPOSSIBLE;
        }
        self.pointer(&chain)
    }
}
