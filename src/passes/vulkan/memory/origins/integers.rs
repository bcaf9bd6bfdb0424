//! Addresses as data. A pointer or a handle that goes into memory, into an aggregate or through a call goes as its
//! bits, in 32-bit words, so that it needs no 64-bit integers there.
//!
//! ```text
//! G_STORE %slot, %p                 %bits: i64 = G_PTRTOINT %p
//!                                   %words: <2 x i32> = G_BITCAST %bits
//!                                   G_STORE %slot, %words
//! ```

use hashbrown::HashMap;

use crate::base::Inst;
use crate::ir::transform::addresses::{References, is_reference};
use crate::ir::{Body, Cursor, Function, Operand, Param, Registry, StructType, Type, TypeData, Walk};
use crate::passes::vulkan::memory::derivation::{address_type, encoded_operands, is_decoded};
use crate::tables::{Traits, op};

#[derive(Default)]
pub struct Integers {
    references: References,
    types: HashMap<Type, Type>,
}

impl Integers {
    pub fn signature(&mut self, function: &mut Function, registry: &Registry) {
        if self.references.inside(registry, function.result) {
            function.result = self.type_for(registry, function.result);
            function.symbol.decorations.clear();
        }
        for param in &mut function.params {
            if self.references.inside(registry, param.ty) {
                *param = Param { name: param.name, ..Param::new(self.type_for(registry, param.ty)) };
            }
        }
    }

    /// Leaves `G_PTRTOINT` and `G_INTTOPTR`, on handles too, as the only ways into and out of data. Each pointer keeps
    /// its register.
    pub fn run(&mut self, body: &mut Body, registry: &Registry) {
        let mut walk = Walk::new(body);
        for number in 0..body.params.len() {
            let param = body.params[number];
            let ty = self.type_for(registry, body[param].ty);
            if is_reference(registry, body[param].ty) {
                body.params[number] = body.create(op::G_PARAM, ty, &[], body[param].loc);
                body.prepend(param);
                decode(body, registry, param, body.params[number]);
            } else {
                body[param].ty = ty;
            }
        }
        while let Some(inst) = walk.next(body) {
            let opcode = body[inst].op;
            let ty = body[inst].ty;
            // An atomic takes the address whole.
            let is_scalar = opcode.has(Traits::IsAtomic) || opcode == op::G_BITCAST;
            let data = if is_scalar { registry.size_type() } else { address_type(registry) };
            if opcode != op::G_PTRTOINT {
                self.encode(body, registry, inst, data);
            }
            if ty.is_aggregate() {
                body[inst].ty = self.type_for(registry, ty);
            } else if is_reference(registry, ty)
                && is_decoded(body, registry, inst)
                && !matches!(opcode, op::G_INTTOPTR | op::G_BITCAST)
            {
                let operands = body.resolved_operands(inst);
                let source = Cursor::before(body, registry, inst).insert(opcode, data, &operands);
                body[source].flags = std::mem::take(&mut body[inst].flags);
                decode(body, registry, inst, source);
            }
        }
    }

    fn encode(&mut self, body: &mut Body, registry: &Registry, inst: Inst, data: Type) {
        let count = body.operands(inst).len();
        for slot in count - encoded_operands(body, inst).len()..count {
            let value = body.operand(inst, slot);
            let ty = body.type_of(registry, value);
            if !value.is_value() || !self.references.inside(registry, ty) {
                continue;
            }
            body.operands_mut(inst)[slot] = match value {
                _ if is_reference(registry, ty) => {
                    // A convergence marker stays next to its call.
                    let next = body.prev_inst(inst).filter(|&it| body[it].op == op::G_CONVERGED).unwrap_or(inst);
                    let mut cursor = Cursor::before(body, registry, next);
                    let bits = cursor.insert(op::G_PTRTOINT, registry.size_type(), &[value]);
                    cursor.bitcast(data, bits.into())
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
            _ => address_type(registry),
        };
        *self.types.entry(ty).or_insert(integers)
    }
}

/// Makes `pointer` the pointer whose bits `source` gives.
fn decode(body: &mut Body, registry: &Registry, pointer: Inst, source: Inst) {
    let bits = Cursor::before(body, registry, pointer).bitcast(registry.size_type(), source.into());
    body.mutate(pointer, op::G_INTTOPTR, &[bits]);
}
