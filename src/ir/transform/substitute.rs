//! Replaces types and addresses throughout a module, inside aggregates and constant expressions too.
//!
//! ```text
//! {i32, ptr(Function)} {1, @g}    =>    {i32, ptr(Generic)} {1, expr G_ADDRSPACE_CAST(@g)}
//! ```

use hashbrown::HashMap;

use crate::base::{Const, Inst};
use crate::ir::{ConstData, Module, Operand, Registry, StructType, Type, TypeData};
use crate::tables::op;

/// Gives each type with its pointers, at any depth, replaced by `F`.
pub(crate) struct PointerTypes<F> {
    pointer: F,
    known: HashMap<Type, Type>,
}

impl<F: Fn(Type) -> Type> PointerTypes<F> {
    /// `pointer` sees only pointers to bytes, and vectors of them.
    pub(crate) fn new(pointer: F) -> Self {
        PointerTypes { pointer, known: HashMap::new() }
    }

    pub(crate) fn get(&mut self, registry: &Registry, ty: Type) -> Type {
        let Some(data) = registry.type_data(ty) else { return if ty.is_pointer() { (self.pointer)(ty) } else { ty } };
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let new = match *data {
            TypeData::Pointer { pointee, space } => {
                let bytes = (self.pointer)(Type::pointer(space));
                bytes.space().map_or(bytes, |space| registry.pointer_to(self.get(registry, pointee), space))
            }
            TypeData::Array { element, length, stride } => {
                registry.intern_type(TypeData::Array { element: self.get(registry, element), length, stride })
            }
            TypeData::SpecArray { element, length, stride } => {
                registry.intern_type(TypeData::SpecArray { element: self.get(registry, element), length, stride })
            }
            TypeData::Struct(ref fields) => {
                let members = fields.members.iter().map(|&member| self.get(registry, member)).collect();
                registry.intern_type(TypeData::Struct(StructType { members, ..fields.clone() }))
            }
            _ => ty,
        };
        *self.known.entry(ty).or_insert(new)
    }
}

/// Changes the types of pointers by `pointer`, and the address of each global and function by `address`, which is told
/// the new type. A cast in a body may be left with nothing to do.
pub(crate) fn substitute(
    module: &mut Module,
    pointer: impl Fn(Type) -> Type,
    address: impl Fn(&Registry, Const, Type) -> Const,
) {
    let Module { registry, functions, bodies, .. } = module;
    let mut this = Substitution { types: PointerTypes::new(pointer), address, constants: HashMap::new() };
    for global in registry.globals.keys() {
        let ty = this.types.get(registry, registry.globals[global].ty);
        let init = registry.globals[global].init.map(|init| this.constant(registry, init));
        registry.globals[global].ty = ty;
        registry.globals[global].init = init;
    }
    for (function, body) in functions.values_mut().zip(bodies.values_mut()) {
        function.result = this.types.get(registry, function.result);
        for param in &mut function.params {
            param.ty = this.types.get(registry, param.ty);
            param.pointee = param.pointee.map(|pointee| this.types.get(registry, pointee));
        }
        body.commit();
        for inst in (0..body.inst_count() as u32).map(Inst::from_u32) {
            body[inst].ty = this.types.get(registry, body[inst].ty);
            body.operands_mut(inst).iter_mut().for_each(|operand| *operand = this.operand(registry, *operand));
        }
    }
}

struct Substitution<P, A> {
    types: PointerTypes<P>,
    address: A,
    constants: HashMap<Const, Const>,
}

impl<P: Fn(Type) -> Type, A: Fn(&Registry, Const, Type) -> Const> Substitution<P, A> {
    fn operand(&mut self, registry: &Registry, operand: Operand) -> Operand {
        match operand {
            Operand::Const(constant) => self.constant(registry, constant).into(),
            Operand::Type(ty) => self.types.get(registry, ty).into(),
            _ => operand,
        }
    }

    fn constant(&mut self, registry: &Registry, constant: Const) -> Const {
        let ty = self.types.get(registry, registry.const_type(constant));
        let new = match registry.const_data(constant) {
            ConstData::Bits(_) | ConstData::Wide(_) | ConstData::Spec { .. } => return constant,
            _ if let Some(&known) = self.constants.get(&constant) => return known,
            ConstData::Global(_) | ConstData::Function(_) => (self.address)(registry, constant, ty),
            ConstData::Composite(members) => {
                let members: Vec<Const> = members.iter().map(|&member| self.constant(registry, member)).collect();
                registry.composite(ty, &members)
            }
            ConstData::Op { op, operands } => {
                let operands: Box<[Operand]> = operands.iter().map(|&it| self.operand(registry, it)).collect();
                match (*op, &operands[..]) {
                    (op::G_ADDRSPACE_CAST, &[Operand::Const(inner)]) => cast_address(registry, inner, ty),
                    _ => registry.intern_const(ty, ConstData::Op { op: *op, operands }),
                }
            }
            data => registry.intern_const(ty, data.clone()),
        };
        *self.constants.entry(constant).or_insert(new)
    }
}

/// `address` as a pointer of type `ty`, in as few casts as it takes.
pub(crate) fn cast_address(registry: &Registry, address: Const, ty: Type) -> Const {
    let expression =
        |op, operand: Const| registry.intern_const(ty, ConstData::Op { op, operands: [operand.into()].into() });
    let from = registry.const_type(address);
    match registry.const_data(address) {
        _ if from == ty => address,
        ConstData::Op { op: op::G_ADDRSPACE_CAST, operands } if let [Operand::Const(inner)] = operands[..] => {
            cast_address(registry, inner, ty)
        }
        // A function's number is the same in every address space.
        ConstData::Op { op: op::G_INTTOPTR, operands } if let [Operand::Const(number)] = operands[..] => {
            expression(op::G_INTTOPTR, number)
        }
        _ if from.space() == ty.space() => expression(op::G_BITCAST, address),
        _ => expression(op::G_ADDRSPACE_CAST, address),
    }
}
