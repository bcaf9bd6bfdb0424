//! Makes each kernel a compute shader, drops the globals that nothing uses, and moves the others to Vulkan's storage
//! classes.
//!
//! ```text
//! global @table: UniformConstant          global @table: Private
//! %x = G_LOAD @table                =>    %p = G_ADDRSPACE_CAST UniformConstant ptr @table
//!                                         %x = G_LOAD %p
//! ```

use cranelift_entity::{EntityRef, EntitySet};
use hashbrown::HashMap;

use crate::base::{Const, Error, Global, Result};
use crate::ir::{Body, GlobalData, Linkage, Module, Registry, Settings, Space, Type};
use crate::tables::grammar::spv::{self, ExecutionModel};
use crate::tables::op;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let mut has_kernels = false;
    for entry in module.functions.values_mut().filter_map(|function| function.entry.as_mut()) {
        if entry.model == ExecutionModel::Kernel {
            entry.model = ExecutionModel::GLCompute;
            has_kernels = true;
        }
    }
    let used = used_globals(module);
    let registry = &mut module.registry;
    let mut moved = EntitySet::new();
    for global in registry.globals.keys() {
        let data = &registry.globals[global];
        if !used.contains(global) {
            registry.globals[global].symbol.removed = true;
            continue;
        }
        let space = vulkan_space(registry, data)?;
        let holds_handles = registry.member(data.ty, 0).is_some_and(Type::is_handle) && space == Space::UniformConstant;
        let data = &mut registry.globals[global];
        moved.extend((std::mem::replace(&mut data.space, space) != space).then_some(global));
        data.descriptor_array |= holds_handles;
        data.symbol.linkage = Linkage::Internal;
        // A shading language promises nothing of workgroup memory, whatever its front end writes.
        if !matches!(space, Space::Private | Space::Output | Space::UniformConstant)
            && (space != Space::Workgroup || !(has_kernels || data.zeroed))
        {
            data.init = None;
        }
    }
    if !moved.is_empty() {
        module.bodies.values_mut().for_each(|body| cast_moved(body, registry, &moved));
    }
    Ok(())
}

pub(super) fn used_globals(module: &Module) -> EntitySet<Global> {
    let registry = &module.registry;
    let mut used = vec![false; registry.const_count()];
    for body in module.bodies.values() {
        let operands = body.operand_lists().flatten();
        operands.filter_map(|operand| operand.as_const()).for_each(|constant| used[constant.index()] = true);
    }
    let constants = (0..used.len()).filter(|&index| used[index]).map(Const::new);
    registry.globals_named_by(constants.filter(|&constant| registry.as_global(constant.into()).is_some()).collect())
}

fn vulkan_space(registry: &Registry, data: &GlobalData) -> Result<Space> {
    let refuse =
        |why: &str| Err(Error::unsupported(data.symbol.loc, format!("`{}` {why}", registry.str(data.symbol.name))));
    let is_bound = data.symbol.decoration(spv::Decoration::Binding).is_some();
    let has_contents = data.init.is_some_and(|init| !registry.is_null(init) && !registry.is_undef(init.into()));
    match data.space {
        Space::StorageBuffer | Space::Uniform if !is_bound => refuse("is a buffer with no binding"),
        Space::StorageBuffer | Space::Uniform | Space::PushConstant => Ok(data.space),
        Space::ShaderRecordBufferKHR | Space::TileImageEXT => Ok(data.space),
        space if space.is_between_stages() => Ok(space),
        Space::UniformConstant if is_bound && registry.member(data.ty, 0).unwrap_or(data.ty).is_handle() => {
            Ok(data.space)
        }
        Space::CrossWorkgroup | Space::UniformConstant if is_bound => Ok(Space::StorageBuffer),
        Space::Function | Space::Private if is_bound && data.constant => Ok(Space::StorageBuffer),
        Space::Workgroup if has_contents => {
            refuse("has an initial value, which workgroup memory cannot have on Vulkan")
        }
        Space::Workgroup => Ok(data.space),
        _ if data.init.is_none() && data.symbol.linkage != Linkage::Internal => {
            refuse("has no definition, and Vulkan cannot link one in")
        }
        Space::Function | Space::Private | Space::UniformConstant => Ok(Space::Private),
        _ if data.constant => Ok(Space::Private),
        _ => refuse("is a variable in an address space that Vulkan lacks"),
    }
}

/// Keeps the types of the pointers that come from a moved global. Logical addressing sees through the casts.
fn cast_moved(body: &mut Body, registry: &Registry, moved: &EntitySet<Global>) {
    let mut casts = HashMap::new();
    let is_moved = |constant: Const| registry.as_global(constant.into()).is_some_and(|global| moved.contains(global));
    for inst in body.users_of_constants(is_moved) {
        for slot in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[slot];
            let Some(global) = registry.as_global(operand).filter(|&global| moved.contains(global)) else {
                continue;
            };
            body.operands_mut(inst)[slot] = *casts.entry(operand).or_insert_with(|| {
                let ty = body.type_of(registry, operand);
                let cast = body.create(op::G_ADDRSPACE_CAST, ty, &[registry.address_of(global).into()], body[inst].loc);
                body.prepend(cast);
                cast.into()
            });
        }
    }
}
