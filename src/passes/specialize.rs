//! The pass `specialize-constants`: gives specialization constants the values of `--specialize`.
//!
//! ```text
//! [spec(3) x i8], LocalSizeId(spec 0, spec 1, spec 2)    =>    [256 x i8], LocalSize(64, 1, 1)
//! ```
//!
//! It comes after the calling convention, whose constants it fixes too. `simplify` folds what follows.

use hashbrown::HashMap;

use crate::base::{Const, Error, Inst, Loc, Result};
use crate::ir::{
    Body, ConstData, EntryPoint, Flags, Module, Operand, Registry, Settings, SpecValue, Type, TypeData, fold, mask,
};
use crate::tables::Predicates;
use crate::tables::grammar::spv::ExecutionMode;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut values = HashMap::new();
    if settings.device.satisfies(Predicates::ReadByNaga) {
        values.extend(default_sizes(module));
    }
    if !settings.specializations.is_empty() {
        for constant in (0..module.registry.const_count() as u32).map(Const::from_u32) {
            if let &ConstData::Spec { id, .. } = module.registry.const_data(constant)
                && let Some(&value) = settings.specializations.get(&id)
            {
                values.insert(constant, number(&module.registry, module.registry.const_type(constant), id, value)?);
            }
        }
    }
    if values.is_empty() { Ok(()) } else { Substitution { constants: values, types: HashMap::new() }.module(module) }
}

/// WebGPU cannot leave the size of a work-group to the host.
fn default_sizes(module: &Module) -> Vec<(Const, Const)> {
    let registry = &module.registry;
    let modes = module.live_functions().filter_map(|(_, function)| function.entry.as_ref()?.size_mode());
    let mut pending: Vec<Operand> = modes.flat_map(|mode| mode.operands.iter().copied()).collect();
    let mut defaults = Vec::new();
    while let Some(operand) = pending.pop() {
        match operand.as_const().map(|constant| (constant, registry.const_data(constant))) {
            Some((constant, &ConstData::Spec { default, .. })) => defaults.push((constant, default)),
            Some((constant, _)) => pending.extend(registry.const_parts(constant)),
            None => {}
        }
    }
    defaults
}

fn number(registry: &Registry, ty: Type, id: u32, value: SpecValue) -> Result<Const> {
    let fits = |value: i128| match ty.bits() {
        1 => matches!(value, 0 | 1),
        bits @ ..64 => (-(1 << (bits - 1))..=mask(bits).into()).contains(&value),
        _ => true,
    };
    match value {
        SpecValue::Bool(value) if ty.is_bool() => Ok(registry.bool(value)),
        SpecValue::Float(value) if ty.is_float() => Ok(registry.float(ty, value)),
        SpecValue::Integer(value) if ty.is_float() => Ok(registry.float(ty, value as f64)),
        SpecValue::Integer(value @ ..0) if fits(value) => Ok(registry.int(ty, value as i64)),
        SpecValue::Integer(value) if fits(value) => Ok(registry.bits(ty, value as u64)),
        _ => {
            Err(Error::usage(format!("the specialization constant {id} has the type {ty:?}, so it cannot be {value}")))
        }
    }
}

/// What the constants and the types that have been met become.
struct Substitution {
    constants: HashMap<Const, Const>,
    types: HashMap<Type, Type>,
}

impl Substitution {
    fn module(mut self, module: &mut Module) -> Result<()> {
        let Module { registry, functions, bodies, nodes, .. } = module;
        for global in registry.globals.keys() {
            let data = &registry.globals[global];
            let ty = self.ty(registry, data.ty);
            check_length(registry, ty, data.symbol.loc)?;
            registry.globals[global].init = data.init.map(|init| self.constant(registry, init));
            registry.globals[global].ty = ty;
        }
        for (function, body) in functions.values_mut().zip(bodies.values_mut()) {
            function.result = self.ty(registry, function.result);
            for param in &mut function.params {
                param.ty = self.ty(registry, param.ty);
                param.pointee = param.pointee.map(|pointee| self.ty(registry, pointee));
            }
            function.entry.iter_mut().for_each(|entry| self.modes(registry, entry));
            for inst in (0..body.inst_count() as u32).map(Inst::from_u32) {
                body[inst].ty = self.ty(registry, body[inst].ty);
                self.operands(registry, body.operands_mut(inst));
            }
        }
        nodes.values_mut().for_each(|node| self.operands(registry, &mut node.operands));
        Ok(())
    }

    fn modes(&mut self, registry: &Registry, entry: &mut EntryPoint) {
        for mode in &mut entry.modes {
            self.operands(registry, &mut mode.operands);
            let literal =
                |&it: &Operand| it.as_lit().or_else(|| registry.as_bits(it)?.try_into().ok()).map(Operand::Lit);
            if mode.mode == ExecutionMode::LocalSizeId
                && let Some(size) = mode.operands.iter().map(literal).collect()
            {
                mode.mode = ExecutionMode::LocalSize;
                mode.operands = size;
            }
        }
    }

    fn operands(&mut self, registry: &Registry, operands: &mut [Operand]) {
        for operand in operands {
            match operand {
                Operand::Const(constant) => *constant = self.constant(registry, *constant),
                Operand::Type(ty) => *ty = self.ty(registry, *ty),
                _ => {}
            }
        }
    }

    fn ty(&mut self, registry: &Registry, ty: Type) -> Type {
        let Some(data) = registry.type_data(ty) else { return ty };
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let mut data = data.clone();
        data.members_mut().iter_mut().for_each(|member| *member = self.ty(registry, *member));
        match &mut data {
            TypeData::Pointer { pointee, .. } => *pointee = self.ty(registry, *pointee),
            TypeData::Builtin { operands, .. } => self.operands(registry, operands),
            TypeData::SpecArray { length, .. } => *length = self.constant(registry, *length),
            _ => {}
        }
        if let TypeData::SpecArray { element, length, stride } = data
            && let length @ Some(1..) = registry.as_bits(length.into())
        {
            data = TypeData::Array { element, length, stride };
        }
        *self.types.entry(ty).or_insert(registry.intern_type(data))
    }

    fn constant(&mut self, registry: &Registry, constant: Const) -> Const {
        if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let ty = self.ty(registry, registry.const_type(constant));
        let mut data = registry.const_data(constant).clone();
        let mut folded = None;
        match &mut data {
            ConstData::Composite(members) => members.iter_mut().for_each(|it| *it = self.constant(registry, *it)),
            ConstData::Op { op, operands } => {
                self.operands(registry, operands);
                folded =
                    fold(registry, &Body::default(), *op, ty, operands, Flags::empty()).and_then(Operand::as_const);
            }
            _ => {}
        }
        *self.constants.entry(constant).or_insert(folded.unwrap_or_else(|| registry.intern_const(ty, data)))
    }
}

fn check_length(registry: &Registry, ty: Type, loc: Loc) -> Result<()> {
    match registry.type_data(ty) {
        Some(&TypeData::SpecArray { length, .. }) if registry.is_null(length) => Err(Error::unsupported(
            loc,
            "`Options::specialize` gives this memory the size 0, which SPIR-V does not allow",
        )),
        _ => Ok(()),
    }
}
