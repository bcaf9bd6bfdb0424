//! The instructions that use addresses, and what each asks of the variable.

use super::access::Access;
use super::atomic::Atomic;
use super::roots::Roots;
use super::trace::{Address, Trace};
use crate::base::Inst;
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Body, Kind, Operand, Registry, Type};
use crate::tables::{Opcode, Traits, op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Load,
    Store,
    Atomic(Opcode),
    Length,
    /// Any other instruction, with a pointer as this operand.
    Pointer(usize),
    /// An instruction that takes images or samplers.
    Handles,
    /// Debug information, or an instruction with no effect. It must not decide anything.
    Optional,
}

pub(super) struct Site {
    pub inst: Inst,
    pub action: Action,
    /// The type that is read or written.
    pub ty: Type,
    pub align: u32,
    pub address: Address,
}

impl Site {
    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Store | Action::Pointer(_) | Action::Atomic(_))
            && self.action != Action::Atomic(op::G_ATOMIC_LOAD)
    }

    /// Does the access on memory. `operands` are the instruction's.
    pub fn perform(&self, access: &mut Access, operands: &[Operand]) -> Operand {
        let place = access.start(&self.address, self.align);
        match self.action {
            Action::Load => access.transfer(place, self.ty, None),
            Action::Store => access.transfer(place, self.ty, Some(operands[1])),
            Action::Atomic(op) => access.atomic(place, Atomic { op, ty: self.ty, operands }),
            Action::Pointer(_) => access.exact_pointer(place, self.ty),
            Action::Length | Action::Handles | Action::Optional => access.storage.variable,
        }
    }
}

/// Appends the sites of `body`, in order.
pub(super) fn collect(body: &Body, registry: &Registry, roots: &Roots, trace: &Trace, sites: &mut Vec<Site>) {
    let makes_handle = |inst: Inst| body[inst].ty.is_handle() && is_reference(registry, body[inst].ty);
    for inst in body.all_insts().filter(|&inst| !trace.derives(inst) && !makes_handle(inst)) {
        let opcode = body[inst].op;
        let result = body[inst].ty;
        let operands = body.operands(inst);
        let type_at = |slot: usize| body.type_of(registry, body.resolve(operands[slot]));
        let values = (0..operands.len()).filter(|&slot| operands[slot].is_value());
        for slot in values.filter(|&slot| is_reference(registry, type_at(slot))) {
            let natural = |ty: Type| registry.store_size_of(ty) as u32;
            let stated = operands.last().and_then(|align| align.as_lit()).unwrap_or(1);
            let (action, ty, align) = match opcode {
                op::G_LOAD => (Action::Load, result, stated),
                op::G_STORE => (Action::Store, type_at(1), stated),
                op::G_ATOMIC_STORE => (Action::Atomic(opcode), type_at(3), natural(type_at(3))),
                op::G_RESOURCE_LENGTH => (Action::Length, result, 1),
                op::G_DEBUG_DECLARE | op::G_DEBUG_VALUE | op::G_LIFETIME_START | op::G_LIFETIME_END => {
                    (Action::Optional, result, 1)
                }
                op::G_MEMCPY if registry.as_bits(body.operand(inst, 2)) == Some(0) => (Action::Optional, result, 1),
                _ if opcode.has(Traits::IsAtomic) => (Action::Atomic(opcode), result, natural(result)),
                _ if type_at(slot).is_handle() => (Action::Handles, result, 1),
                _ if type_at(slot).kind() == Kind::TypedPointer => {
                    (Action::Pointer(slot), registry.pointee(type_at(slot)), 1)
                }
                _ => (Action::Pointer(slot), result, 1),
            };
            if matches!(action, Action::Handles | Action::Optional) {
                sites.push(Site { inst, action, ty, align, address: Address::default() });
                break;
            }
            let address = trace.address(registry, roots, body.operand(inst, slot));
            sites.extend(address.map(|address| Site { inst, action, ty, align, address }));
        }
    }
}
