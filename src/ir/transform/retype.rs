//! Changes types throughout a module, each into one with the same members.

use hashbrown::HashMap;

use crate::base::{Const, Result};
use crate::ir::{ConstData, Module, Operand, Registry, Settings, Type, TypeData, Walk};

/// Applies `change` to every type of a global, a signature, an instruction or a constant, after its members.
pub(crate) fn retype(module: &mut Module, settings: &Settings, change: fn(&mut TypeData)) -> Result<()> {
    let mut known = Known::default();
    for global in module.registry.globals.keys() {
        let data = &module.registry.globals[global];
        let mut map = Map { registry: &module.registry, known: &mut known, change };
        let ty = map.ty(data.ty);
        let init = data.init.map(|init| map.constant(init));
        let data = &mut module.registry.globals[global];
        data.ty = ty;
        data.init = init;
    }
    let mut map = Map { registry: &module.registry, known: &mut known, change };
    for function in module.functions.values_mut() {
        function.result = map.ty(function.result);
        for param in &mut function.params {
            param.ty = map.ty(param.ty);
            param.pointee = param.pointee.map(|pointee| map.ty(pointee));
        }
    }
    module.for_each_body(settings, |known: &mut Known, cx, _, body| {
        let mut map = Map { registry: cx.registry, known, change };
        for param in body.params.clone() {
            body[param].ty = map.ty(body[param].ty);
        }
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            body[inst].ty = map.ty(body[inst].ty);
            body.operands_mut(inst).iter_mut().for_each(|operand| map.operand(operand));
        }
        Ok(())
    })
}

/// What the types and constants that have been met become.
#[derive(Default)]
struct Known {
    types: HashMap<Type, Type>,
    constants: HashMap<Const, Const>,
}

struct Map<'a> {
    registry: &'a Registry,
    known: &'a mut Known,
    change: fn(&mut TypeData),
}

impl Map<'_> {
    fn operand(&mut self, operand: &mut Operand) {
        match operand {
            Operand::Type(ty) => *ty = self.ty(*ty),
            Operand::Const(constant) => *constant = self.constant(*constant),
            _ => {}
        }
    }

    fn ty(&mut self, ty: Type) -> Type {
        let Some(data) = self.registry.type_data(ty) else { return ty };
        if let Some(&known) = self.known.types.get(&ty) {
            return known;
        }
        let mut data = data.clone();
        match &mut data {
            TypeData::Pointer { pointee, .. } => *pointee = self.ty(*pointee),
            data => data.members_mut().iter_mut().for_each(|member| *member = self.ty(*member)),
        }
        (self.change)(&mut data);
        *self.known.types.entry(ty).or_insert(self.registry.intern_type(data))
    }

    fn constant(&mut self, constant: Const) -> Const {
        let registry = self.registry;
        let ty = self.ty(registry.const_type(constant));
        if ty == registry.const_type(constant) && !matches!(registry.const_data(constant), ConstData::Op { .. }) {
            return constant;
        } else if let Some(&known) = self.known.constants.get(&constant) {
            return known;
        }
        let mut data = registry.const_data(constant).clone();
        match &mut data {
            ConstData::Composite(members) => members.iter_mut().for_each(|member| *member = self.constant(*member)),
            ConstData::Op { operands, .. } => operands.iter_mut().for_each(|operand| self.operand(operand)),
            _ => {}
        }
        *self.known.constants.entry(constant).or_insert(registry.intern_const(ty, data))
    }
}
