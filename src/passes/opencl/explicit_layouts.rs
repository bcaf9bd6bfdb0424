//! A kernel's types can state no offsets and no strides, so memory that has them is reached by bytes, member by member.
//!
//! ```text
//! %p = G_GEP %base, [4 x f32 stride 16], 0, %i    =>    %p = G_GEP %base, [16 x i8], %i
//! %v = G_ALLOCA {f32 at 0, f32 at 16}             =>    %v = G_ALLOCA [20 x i8]
//! ```

use crate::base::limits::VALUE_PARTS;
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::transform::addresses::{AddressExpander, Step, TypeSearch, gep_steps};
use crate::ir::transform::retype;
use crate::ir::{Body, Cursor, Flags, Module, Operand, Operands, Registry, Settings, Type, TypeData, Walk, align_at};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !module.registry.types().any(TypeData::has_layout) {
        return Ok(());
    }
    module.for_each_body(settings, |(explicit, expander): &mut (Explicit, AddressExpander), cx, _, body| {
        expander.run(body, cx.registry);
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            explicit.rewrite(body, cx.registry, inst).map_err(|error| error.or_at(body[inst].loc))?;
        }
        Ok(())
    })?;
    let mut explicit = Explicit::default();
    for global in module.registry.globals.keys() {
        let registry = &module.registry;
        let data = &registry.globals[global];
        if !explicit.is_in(registry, data.ty) {
            continue;
        }
        let ty = bytes_of(registry, data.ty);
        let init = match data.init {
            None => None,
            Some(init) if registry.is_null(init) => Some(registry.null(ty)),
            Some(init) if registry.is_undef(init.into()) => Some(registry.undef(ty)),
            Some(_) => {
                let message = "on OpenCL a variable with a layout can only start as zero; give it no layout";
                return Err(Error::unsupported(data.symbol.loc, message));
            }
        };
        let align = data.align.unwrap_or(registry.align_of(data.ty) as u32);
        let data = &mut module.registry.globals[global];
        data.ty = ty;
        data.init = init;
        data.align = Some(align);
    }
    for param in module.functions.values_mut().flat_map(|function| &mut function.params) {
        let pointee = param.pointee.filter(|&ty| explicit.is_in(&module.registry, ty));
        param.pointee = pointee.map(|ty| bytes_of(&module.registry, ty)).or(param.pointee);
    }
    let mut kernels = module.functions.values().filter(|function| function.entry.is_some());
    if let Some(kernel) = kernels.find(|it| it.params.iter().any(|param| explicit.is_in(&module.registry, param.ty))) {
        let message = "on OpenCL a kernel cannot take a value with a layout; pass it in a buffer";
        return Err(Error::unsupported(kernel.symbol.loc, message));
    }
    retype(module, settings, TypeData::drop_layout)
}

fn bytes_of(registry: &Registry, ty: Type) -> Type {
    registry.array(Type::I8, registry.size_of(ty))
}

/// Finds the types that state an offset or a stride, at any depth.
#[derive(Default)]
struct Explicit(TypeSearch);

/// A load or a store that is being taken apart.
struct Access {
    pointer: Operand,
    align: u32,
    flags: Flags,
    parts: u64,
}

impl Explicit {
    fn is_in(&mut self, registry: &Registry, ty: Type) -> bool {
        self.0.finds(registry, ty, &|ty| registry.type_data(ty).is_some_and(TypeData::has_layout))
    }

    fn rewrite(&mut self, body: &mut Body, registry: &Registry, inst: Inst) -> Result<()> {
        let data = body[inst];
        let operands = body.resolved_operands(inst);
        let cursor = &mut Cursor::before(body, registry, inst);
        match (data.op, &operands[..]) {
            (op::G_ALLOCA, &[Operand::Type(ty), ..]) if self.is_in(registry, ty) => {
                body.operands_mut(inst)[0] = bytes_of(registry, ty).into();
            }
            (op::G_GEP, &[base, Operand::Type(ty), ref indices @ ..]) if self.is_in(registry, ty) => {
                let address = gep_steps(registry, ty, indices).fold(base, |pointer, step| match step {
                    Step::Fixed(bytes) => cursor.offset_by(pointer, bytes),
                    Step::Indexed { index, stride, .. } => {
                        cursor.build(op::G_GEP, data.ty, &[pointer, registry.array(Type::I8, stride).into(), index])
                    }
                });
                body.replace(inst, address);
            }
            (op::G_LOAD, &[pointer, Operand::Lit(align)]) if self.is_in(registry, data.ty) => {
                let access = &mut Access { pointer, align, flags: data.flags, parts: 0 };
                let value = self.transfer(cursor, access, 0, data.ty, None)?;
                body.replace(inst, value);
            }
            (op::G_STORE, &[pointer, value, Operand::Lit(align)]) if self.is_in(registry, cursor.type_of(value)) => {
                let access = &mut Access { pointer, align, flags: data.flags, parts: 0 };
                self.transfer(cursor, access, 0, cursor.type_of(value), Some(value))?;
                body.remove(inst);
            }
            _ => {}
        }
        Ok(())
    }

    /// Stores `value` at `offset`, or else loads a `ty` from there.
    fn transfer(
        &mut self,
        cursor: &mut Cursor,
        access: &mut Access,
        offset: u64,
        ty: Type,
        value: Option<Operand>,
    ) -> Result<Operand> {
        let registry = cursor.registry;
        if !self.is_in(registry, ty) {
            let pointer = cursor.offset_by(access.pointer, offset as i64);
            let align = Operand::Lit(align_at(access.align, offset));
            return Ok(match value {
                Some(value) => cursor.build_with(op::G_STORE, Type::VOID, &[pointer, value, align], access.flags),
                None => cursor.build_with(op::G_LOAD, ty, &[pointer, align], access.flags),
            });
        }
        access.parts = access.parts.saturating_add(registry.member_count(ty));
        if access.parts > VALUE_PARTS {
            return Err(Error::limit(Loc::UNKNOWN, format!("this value has more than {VALUE_PARTS} parts to lay out")));
        }
        let mut members = Operands::new();
        for index in 0..registry.member_count(ty) {
            let member = registry.member(ty, index).unwrap_or(Type::VOID);
            let part = value.map(|value| cursor.extract(value, index as u32));
            members.push(self.transfer(
                cursor,
                access,
                offset.wrapping_add(registry.offset_of(ty, index)),
                member,
                part,
            )?);
        }
        Ok(value.unwrap_or_else(|| cursor.build(op::G_CONSTRUCT, ty, &members)))
    }
}
