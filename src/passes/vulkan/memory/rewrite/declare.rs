//! Gives each variable that is accessed its final type, initializer and decorations.

use hashbrown::HashMap;

use super::initializers::Initializers;
use super::texels::Declared;
use crate::base::{Global, Result};
use crate::ir::{ConstData, Decoration, GlobalData, Module, Operand, Registry, Space, Type};
use crate::passes::vulkan::memory::Variable;
use crate::passes::vulkan::memory::chains::Layout;
use crate::passes::vulkan::memory::images::{for_vulkan, has_access, is_untyped_image};
use crate::passes::vulkan::memory::layouts::{Layouts, Usage};
use crate::tables::grammar::spv;
use crate::tables::{Traits, op};

/// What each variable has become. An image that is read as several types has a further one for each but the first,
/// all at one binding.
pub type Declarations<'a> = HashMap<(Variable, Option<Type>), Declared<'a>>;

pub fn declare<'a>(module: &mut Module, layouts: &'a Layouts, synchronizes: bool) -> Result<Declarations<'a>> {
    let registry = &mut module.registry;
    let mut declared = Declarations::new();
    for (&variable, (layout, usage)) in &layouts.variables {
        let first = match variable {
            Variable::Local(func, alloca) => {
                let body = &mut module.bodies[func];
                body[alloca].ty = registry.pointer_to(layout.ty(), Space::Function);
                body.operands_mut(alloca)[0] = layout.ty().into();
                Declared { layout, variable: alloca.into(), ty: layout.ty() }
            }
            Variable::Global(global) if layout.declaration.is_opaque() => {
                decorate(registry, global, layout, usage, synchronizes);
                let handle = layout.declaration.ty;
                let texels = if is_untyped_image(registry, handle) { &usage.texels[..] } else { &[] };
                for &texel in texels.iter().skip(1) {
                    let copy = registry.globals.push(registry.globals[global].clone());
                    let ty = for_vulkan(registry, handle, texel);
                    declared.insert((variable, Some(texel)), retype(registry, copy, layout, ty));
                }
                retype(registry, global, layout, for_vulkan(registry, handle, *texels.first().unwrap_or(&Type::F32)))
            }
            Variable::Global(global) => {
                decorate(registry, global, layout, usage, synchronizes);
                if layout.declaration.space == Space::StorageBuffer {
                    note_requirements(&mut registry.globals[global], layout, usage, layouts.origins.max_size(variable));
                }
                let read = |init| Initializers::new(registry, &layouts.origins.map).read(init, 0, &layout.shape);
                let init = registry.globals[global].init.map(read).transpose();
                registry.globals[global].init = init.map_err(|error| error.or_at(layout.declaration.loc))?;
                retype(registry, global, layout, layout.ty())
            }
        };
        declared.insert((variable, None), first);
    }
    share_descriptors(registry, layouts, &mut declared);
    // What is never accessed is not printed, and its initializer may hold addresses.
    for (global, data) in registry.globals.iter_mut() {
        data.init = data.init.filter(|_| layouts.variables.contains_key(&Variable::Global(global)));
    }
    Ok(declared)
}

/// Lets the first of the descriptors that are alike in all stand for the rest. Kernels have many such arguments.
fn share_descriptors(registry: &Registry, layouts: &Layouts, declarations: &mut Declarations) {
    let mut firsts = HashMap::new();
    for &variable in layouts.variables.keys() {
        let Variable::Global(global) = variable else { continue };
        let GlobalData { ref symbol, ty, space, init, align, integer_border, declared, .. } = registry.globals[global];
        if symbol.decoration(spv::Decoration::Binding).is_some()
            && let Some(own) = declarations.get_mut(&(variable, None))
        {
            let key = (symbol.name, &symbol.decorations, ty, space, init, align, integer_border, declared);
            own.variable = *firsts.entry(key).or_insert(own.variable);
        }
    }
}

/// Whether the module orders memory, so that invocations may exchange data through buffers and images.
pub fn synchronizes(module: &Module) -> bool {
    let is_barrier =
        |opcode| matches!(opcode, op::G_BARRIER | op::G_FENCE | op::OpControlBarrier | op::OpMemoryBarrier);
    module.bodies.values().any(|body| {
        // The third operand of an atomic is its memory semantics.
        (body.find_where(|opcode| is_barrier(opcode) || opcode.has(Traits::IsAtomic)))
            .any(|inst| is_barrier(body[inst].op) || module.registry.as_bits(body.operand(inst, 2)) != Some(0))
    })
}

fn decorate(registry: &mut Registry, global: Global, layout: &Layout, usage: &Usage, synchronizes: bool) {
    let declaration = layout.declaration;
    let is_buffer = declaration.space == Space::StorageBuffer;
    let handle = declaration.handle.and_then(|ty| registry.builtin_operands(ty, op::G_TYPE_BUFFER));
    let is_declared_writable = handle.is_some_and(|operands| operands.last() != Some(&Operand::Lit(0)));
    let is_shared = is_buffer && usage.is_written && handle.is_none()
        || has_access(registry, declaration.ty, spv::AccessQualifier::ReadWrite);
    let wanted = [
        (spv::Decoration::NonWritable, is_buffer && !usage.is_written && !is_declared_writable),
        (spv::Decoration::NonReadable, has_access(registry, declaration.ty, spv::AccessQualifier::WriteOnly)),
        (spv::Decoration::Coherent, is_shared && synchronizes),
    ];
    let symbol = &mut registry.globals[global].symbol;
    for (kind, is_wanted) in wanted {
        if is_wanted && symbol.decoration(kind).is_none() {
            symbol.decorations.push(Decoration::new(kind, &[]));
        }
    }
}

/// Leaves for the reflection what the host must see to when it binds a buffer. Vulkan prints neither.
fn note_requirements(data: &mut GlobalData, layout: &Layout, usage: &Usage, max_size: Option<u64>) {
    data.align = Some(usage.align.max(layout.shape.least as u32).next_power_of_two());
    data.symbol.decorations.retain(|decoration| decoration.kind != spv::Decoration::MaxByteOffset);
    let limit = |bytes: u64| Decoration::new(spv::Decoration::MaxByteOffset, &[Operand::Lit(bytes as u32)]);
    data.symbol
        .decorations
        .extend(max_size.or(Some(layout.max_size())).filter(|&bytes| bytes < u32::MAX.into()).map(limit));
}

/// Makes `global` hold a `ty`, or one for each descriptor.
fn retype<'a>(registry: &mut Registry, global: Global, layout: &'a Layout, ty: Type) -> Declared<'a> {
    let whole = layout.declaration.descriptors.map_or(ty, |length| length.array_of(registry, ty, None));
    registry.globals[global].ty = whole;
    let pointer = registry.pointer_to(whole, layout.declaration.space);
    Declared { layout, variable: registry.intern_const(pointer, ConstData::Global(global)).into(), ty }
}
