//! Pointees of constant addresses.

use cranelift_entity::PrimaryMap;
use hashbrown::HashMap;

use super::types::{follow, space_of};
use crate::base::{Const, Func};
use crate::ir::{ConstData, Function, Module, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, op};

type Functions = PrimaryMap<Func, Function>;

pub fn retype_initializers(module: &mut Module) {
    let mut done = HashMap::new();
    for global in module.registry.globals.keys() {
        if let Some(init) = module.registry.globals[global].init {
            let mut typer = Typer { registry: &module.registry, functions: &module.functions, done: &mut done };
            module.registry.globals[global].init = Some(typer.as_type(init, module.registry.const_type(init)));
        }
    }
}

/// The address of a global or a function, as a pointer to what is there. Any other constant stays as it is.
pub fn own_address(registry: &Registry, functions: &Functions, constant: Const) -> Const {
    let data = registry.const_data(constant);
    let pointee = match *data {
        ConstData::Global(global) => registry.globals[global].ty,
        ConstData::Function(func) => functions[func].ty(registry),
        _ => return constant,
    };
    registry.intern_const(registry.pointer_to(pointee, space_of(registry.const_type(constant))), data.clone())
}

/// A null or undefined pointer as another type, which takes no cast.
pub fn relabel(registry: &Registry, constant: Const, ty: Type) -> Option<Const> {
    let data = registry.const_data(constant);
    matches!(data, ConstData::Null | ConstData::Undef).then(|| registry.intern_const(ty, data.clone()))
}

struct Typer<'a> {
    registry: &'a Registry,
    functions: &'a Functions,
    done: &'a mut HashMap<Const, Const>,
}

impl Typer<'_> {
    fn as_type(&mut self, constant: Const, ty: Type) -> Const {
        let typed = self.natural(constant);
        if self.registry.const_type(typed) == ty {
            return typed;
        }
        relabel(self.registry, typed, ty).unwrap_or_else(|| self.op(op::G_BITCAST, ty, &[typed.into()]))
    }

    fn op(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Const {
        self.registry.intern_const(ty, ConstData::Op { op, operands: operands.into() })
    }

    fn natural(&mut self, constant: Const) -> Const {
        let registry = self.registry;
        let ty = registry.const_type(constant);
        let typed = match registry.const_data(constant) {
            ConstData::Composite(_) | ConstData::Op { .. } if let Some(&known) = self.done.get(&constant) => known,
            ConstData::Composite(members) => {
                let member = |&member: &Const| self.as_type(member, registry.const_type(member));
                registry.composite(ty, &members.iter().map(member).collect::<Vec<_>>())
            }
            ConstData::Op { op, operands } => self.expression(*op, ty, operands.iter().copied().collect()),
            _ => return own_address(registry, self.functions, constant),
        };
        self.done.insert(constant, typed);
        typed
    }

    fn expression(&mut self, op: Opcode, mut ty: Type, mut operands: Operands) -> Const {
        let registry = self.registry;
        for operand in &mut operands {
            if let Operand::Const(inner) = operand {
                *inner = match op {
                    op::G_GEP | op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_PTRTOINT => self.natural(*inner),
                    _ => self.as_type(*inner, registry.const_type(*inner)),
                };
            }
        }
        match (op, &mut operands[..]) {
            (op::G_GEP, [Operand::Const(base), Operand::Type(element), _, path @ ..]) => {
                let wanted = registry.pointer_to(*element, space_of(ty));
                if registry.const_type(*base) != wanted {
                    *base = self.op(op::G_BITCAST, wanted, &[(*base).into()]);
                }
                ty = registry.pointer_to(follow(registry, *element, path), space_of(ty));
            }
            (op::G_ADDRSPACE_CAST, [Operand::Const(source)]) => {
                ty = registry.in_space(registry.const_type(*source), space_of(ty));
            }
            _ => {}
        }
        self.op(op, ty, &operands)
    }
}
