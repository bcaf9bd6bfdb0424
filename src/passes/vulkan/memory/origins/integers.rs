//! Addresses as data. A pointer or a handle that goes into memory or into an aggregate becomes an integer: the tag of
//! its variable in the high bits, and its offset or its descriptor's index in the low ones.

use hashbrown::HashMap;

use super::derivation::loads_descriptor;
use crate::base::Inst;
use crate::ir::transform::addresses::{References, is_reference};
use crate::ir::{Body, Cursor, Operand, Registry, StructType, Type, TypeData, Walk};
use crate::tables::{Traits, op};

/// The bits of an address that hold the offset.
pub fn offset_bits(registry: &Registry) -> u32 {
    if registry.pointer_bits() == 64 { 32 } else { 28 }
}

#[derive(Default)]
pub struct Integers {
    references: References,
    types: HashMap<Type, Type>,
}

impl Integers {
    /// Leaves `G_PTRTOINT` and `G_INTTOPTR`, on handles too, as the only ways into and out of data.
    pub fn run(&mut self, body: &mut Body, registry: &Registry) {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            let opcode = body[inst].op;
            let ty = body[inst].ty;
            match opcode {
                op::G_STORE | op::G_INSERT => self.encode(body, registry, inst, 1..2),
                op::G_CONSTRUCT => self.encode(body, registry, inst, 0..body.operands(inst).len()),
                op::G_EXTRACT => self.encode(body, registry, inst, 0..1),
                op::G_ATOMIC_STORE | op::G_ATOMIC_XCHG | op::G_ATOMIC_CMPXCHG => {
                    self.encode(body, registry, inst, 3..body.operands(inst).len());
                }
                op::G_BITCAST if !ty.is_pointer() => self.encode(body, registry, inst, 0..1),
                _ => {}
            }
            if !self.references.inside(registry, ty) {
                continue;
            }
            if ty.is_aggregate() {
                body[inst].ty = self.type_for(registry, ty);
                self.encode(body, registry, inst, 0..body.operands(inst).len());
                continue;
            }
            let is_data = match opcode {
                op::G_LOAD => !loads_descriptor(body, registry, inst),
                _ => opcode == op::G_EXTRACT || opcode.has(Traits::IsAtomic),
            };
            if is_data {
                let operands = body.resolved_operands(inst);
                let integer = Cursor::before(body, registry, inst).insert(opcode, registry.size_type(), &operands);
                body[integer].flags = std::mem::take(&mut body[inst].flags);
                body.mutate(inst, op::G_INTTOPTR, &[integer.into()]);
            }
        }
    }

    fn encode(&mut self, body: &mut Body, registry: &Registry, inst: Inst, slots: std::ops::Range<usize>) {
        for slot in slots {
            let value = body.operand(inst, slot);
            let ty = body.type_of(registry, value);
            let is_own_address = slot == 0 && body[inst].op == op::G_LOAD;
            if is_own_address || !value.is_value() || !self.references.inside(registry, ty) {
                continue;
            }
            body.operands_mut(inst)[slot] = match value {
                _ if is_reference(registry, ty) => {
                    Cursor::before(body, registry, inst).insert(op::G_PTRTOINT, registry.size_type(), &[value]).into()
                }
                // Any other aggregate constant with an address in it has become instructions.
                Operand::Const(_) => registry.null(self.type_for(registry, ty)).into(),
                _ => value,
            };
        }
    }

    fn type_for(&mut self, registry: &Registry, ty: Type) -> Type {
        if !self.references.inside(registry, ty) {
            return ty;
        }
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let integers = match registry.type_data(ty) {
            Some(&TypeData::Array { element, length, stride }) => {
                registry.intern_type(TypeData::Array { element: self.type_for(registry, element), length, stride })
            }
            Some(TypeData::Struct(fields)) => {
                let members = fields.members.iter().map(|&member| self.type_for(registry, member)).collect();
                registry.intern_type(TypeData::Struct(StructType { members, ..fields.clone() }))
            }
            _ => registry.size_type().like(ty),
        };
        *self.types.entry(ty).or_insert(integers)
    }
}
