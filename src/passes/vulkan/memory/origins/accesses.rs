//! The instructions that use addresses, and what each asks of the variable.

use hashbrown::HashMap;

use super::address::{Address, Origin};
use super::bits::DeviceAddress;
use super::handles::{HandleUse, is_handle};
use super::trace::Addresses;
use crate::base::{Inst, Result};
use crate::ir::transform::addresses::is_reference;
use crate::ir::{Body, Kind, Operand, Registry, Space, Type, align_at};
use crate::passes::vulkan::memory::Declaration;
use crate::passes::vulkan::memory::images::texel_type;
use crate::tables::grammar::Roles;
use crate::tables::{Opcode, Traits, op};

pub enum Action {
    Load,
    Store,
    Atomic(Opcode),
    Length,
    /// A load or a store of a cooperative matrix of this type.
    Cooperative(Opcode, Type),
    /// Any other instruction, with a pointer as this operand.
    Pointer(usize),
    /// An instruction that takes handles, ray queries or payloads.
    Handles(HandleUse),
    /// Debug information, or an instruction with no effect. It must not decide anything.
    Optional,
}

pub struct Access {
    pub inst: Inst,
    pub action: Action,
    /// The type that is read or written.
    pub ty: Type,
    pub align: u32,
    pub address: Address,
    /// Where it goes if its pointer is in none of the variables.
    pub device: Option<DeviceAddress>,
}

impl Access {
    pub fn handles(&self) -> Option<&HandleUse> {
        if let Action::Handles(usage) = &self.action { Some(usage) } else { None }
    }

    /// Its own address, and those of the handles that it takes.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.handles().into_iter().flat_map(HandleUse::addresses).chain([&self.address])
    }

    pub fn writes(&self) -> bool {
        match self.action {
            Action::Load | Action::Length => false,
            Action::Atomic(op) | Action::Cooperative(op, _) => {
                !matches!(op, op::G_ATOMIC_LOAD | op::OpCooperativeMatrixLoadKHR)
            }
            _ => true,
        }
    }

    /// Whether reaching this variable, among others, is defined.
    fn can_reach(&self, registry: &Registry, declaration: Declaration) -> bool {
        match declaration.is_opaque() {
            true => texel_type(registry, declaration.ty).is_some(),
            false => !self.writes() || !declaration.is_read_only(),
        }
    }
}

/// What the stride of a cooperative matrix at `pointer` counts, and the alignment that Vulkan demands of both: that of a
/// row or a column, up to 16 bytes.
fn stride_unit(registry: &Registry, pointer: Type, matrix: Type) -> (Type, u32) {
    let element = registry.cooperative_element(matrix).unwrap_or(Type::I8);
    let unit = if pointer.kind() == Kind::TypedPointer { registry.pointee(pointer) } else { element };
    let line = registry.cooperative(matrix).map_or(1, |shape| shape.rows.min(shape.columns));
    (unit, align_at(16, u64::from(line) * registry.size_of(element)))
}

/// The accesses among `insts`, in order.
pub fn collect(
    body: &Body,
    insts: &[Inst],
    registry: &Registry,
    addresses: &Addresses,
    device: &HashMap<Operand, DeviceAddress>,
) -> Result<Vec<Access>> {
    let mut accesses = Vec::with_capacity(insts.len().saturating_sub(addresses.derivations.len()));
    let makes_reference =
        |inst: Inst| addresses.derives(inst) && body[inst].op.is_generic() || is_handle(registry, body[inst].ty);
    for inst in insts.iter().copied().filter(|&inst| body.block_of(inst).is_some() && !makes_reference(inst)) {
        let opcode = body[inst].op;
        let result = body[inst].ty;
        let operands = body.operands(inst);
        let type_at = |slot: usize| body.type_of(registry, body.resolve(operands[slot]));
        let handles = || HandleUse::of(body, registry, addresses, inst);
        let values = (0..operands.len()).filter(|&slot| operands[slot].is_value());
        for slot in values.filter(|&slot| is_reference(registry, type_at(slot))) {
            let natural = |ty: Type| registry.store_size_of(ty) as u32;
            let stated = operands.last().and_then(|align| align.as_lit()).unwrap_or(1);
            let (action, ty, align) = match opcode {
                _ if type_at(slot).space() == Some(Space::Image) => (Action::Handles(handles()?), result, 1),
                op::G_LOAD => (Action::Load, result, stated),
                op::G_STORE => (Action::Store, type_at(1), stated),
                op::G_ATOMIC_STORE => (Action::Atomic(opcode), type_at(3), natural(type_at(3))),
                op::G_RESOURCE_LENGTH | op::OpArrayLength => (Action::Length, result, 1),
                op::OpCooperativeMatrixLoadKHR | op::OpCooperativeMatrixStoreKHR if slot == 0 => {
                    let matrix = if result.is_void() { type_at(1) } else { result };
                    let (unit, align) = stride_unit(registry, type_at(0), matrix);
                    (Action::Cooperative(opcode, matrix), unit, align)
                }
                op::G_DEBUG_DECLARE | op::G_DEBUG_VALUE | op::G_LIFETIME_START | op::G_LIFETIME_END => {
                    (Action::Optional, result, 1)
                }
                op::G_MEMCPY if registry.as_bits(body.operand(inst, 2)) == Some(0) => (Action::Optional, result, 1),
                _ if opcode.has(Traits::IsAtomic) => (Action::Atomic(opcode), result, natural(result)),
                _ if type_at(slot).is_handle() || opcode.has_role(Roles::TakesObjects) => {
                    (Action::Handles(handles()?), result, 1)
                }
                _ if type_at(slot).kind() == Kind::TypedPointer => {
                    (Action::Pointer(slot), registry.pointee(type_at(slot)), 1)
                }
                _ => (Action::Pointer(slot), result, 1),
            };
            let mut access = Access { inst, action, ty, align, address: Address::default(), device: None };
            if matches!(access.action, Action::Handles(_) | Action::Optional) {
                accesses.push(access);
                break;
            }
            // What a SPIR-V instruction made is a real pointer already, and another such may take it as it is.
            let is_real = |made: Inst| !body[made].op.is_generic() && !opcode.is_generic();
            if body.operand(inst, slot).as_reg().is_some_and(is_real) {
                continue;
            }
            let Some(mut address) = addresses.address(registry, body.operand(inst, slot)) else { continue };
            if let Origin::Among { .. } = address.origin {
                address.origin.retain(registry, |global| global.is_none_or(|it| access.can_reach(registry, it)));
            }
            access.address = address;
            access.device = device.get(&body.operand(inst, slot)).copied();
            accesses.push(access);
        }
    }
    Ok(accesses)
}
