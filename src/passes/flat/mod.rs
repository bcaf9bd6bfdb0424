//! Flat pointers, which CUDA, Rust and plain C++ use for all memory. They start as generic pointers, and each gets an
//! address space of its own where only one is possible.
//!
//! ```text
//! kernel @k(%out: ptr(Generic)) {            kernel @k(%out: ptr(CrossWorkgroup)) {
//!   G_CALL @put, %out                  =>      G_CALL @put, %out
//! }                                          }
//! func @put(%p: ptr(Generic))                func @put(%p: ptr(CrossWorkgroup))
//! ```
//!
//! `spaces` gives arguments and variables a home, and `infer` follows the pointers from there.

mod infer;
mod spaces;

use crate::base::Result;
use crate::ir::transform::addresses::{AddressExpander, TypeSearch};
use crate::ir::transform::{cast_parameter, copy_by_value};
use crate::ir::{Body, Module, Param, Settings, Space, Type};
use crate::passes::vulkan::convention::variables::promote;
use crate::tables::grammar::spv::ExecutionModel;
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if module.shaders().next().is_some() {
        return Ok(());
    }
    let is_opencl = settings.device.is_opencl();
    // Vulkan goes by where a pointer comes from, whatever its type says, unless that is the host.
    let zero_is_flat = passes_private_pointers(module) || is_opencl && reaches_out_of_private(module);
    let lacks_generic = is_opencl && !settings.device.meets("GenericPointer");
    if !zero_is_flat && !lacks_generic && !has_flat_kernels(module) {
        let registry = &module.registry;
        if registry.live_globals().any(|(_, data)| !data.constant && spaces::is_flat(registry, data)) {
            spaces::assign(module, false, false);
        }
        return Ok(());
    }
    spaces::assign(module, zero_is_flat, is_opencl);
    let Module { registry, functions, bodies, .. } = module;
    for (function, body) in functions.values_mut().zip(bodies.values_mut()).filter(|(_, body)| !body.is_declaration()) {
        if function.entry.is_none() {
            copy_by_value(function, body, registry);
            continue;
        }
        for (number, param) in function.params.iter_mut().enumerate().filter(|(_, it)| is_in(it, Space::Generic)) {
            let space = if param.by_value().is_some() { Space::Function } else { Space::CrossWorkgroup };
            param.ty = registry.in_space(param.ty, space);
            cast_parameter(body, number, param.ty);
        }
    }
    module.for_each_body(settings, |expander: &mut AddressExpander, cx, _, body| {
        expander.run(body, cx.registry);
        // Unoptimized code keeps each pointer in a variable, which hides where it comes from.
        body.remove_where(|opcode| matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END));
        promote(body, cx.registry);
        Ok(())
    })?;
    infer::run(module);
    Ok(())
}

/// Whether the triple or the arguments of the kernels show that pointers are flat.
pub(super) fn has_flat_kernels(module: &Module) -> bool {
    module.triple.starts_with("nvptx")
        || kernel_params(module).any(|param| is_in(param, Space::Generic))
        || passes_private_pointers(module)
}

fn is_in(param: &Param, space: Space) -> bool {
    param.ty.space() == Some(space) && !param.ty.is_vector()
}

fn kernel_params(module: &Module) -> impl Iterator<Item = &Param> {
    let functions = module.live_functions().map(|(_, function)| function);
    let kernels = functions.filter(|it| it.entry.as_ref().is_some_and(|entry| entry.model == ExecutionModel::Kernel));
    kernels.flat_map(|kernel| &kernel.params)
}

/// A host has no private memory to point to, so such an argument is a flat pointer in address space 0. In OpenCL C it
/// can only be a member of a struct that nothing follows.
fn passes_private_pointers(module: &Module) -> bool {
    let mut search = TypeSearch::default();
    let is_private = |ty: Type| ty.space() == Some(Space::Function);
    kernel_params(module).any(|param| {
        let ty = param.by_value().unwrap_or(param.ty);
        is_private(ty)
            || ty.is_aggregate() && module.source.language.is_none() && search.finds(&module.registry, ty, &is_private)
    })
}

/// Whether a pointer in address space 0 is made to point to other memory than a function's, which OpenCL C never does.
fn reaches_out_of_private(module: &Module) -> bool {
    let registry = &module.registry;
    let flattens = |body: &Body, cast| {
        let from = body.type_of(registry, body.operand(cast, 0)).space();
        body[cast].ty.space() == Some(Space::Function) && !matches!(from, Some(Space::Generic | Space::Function))
    };
    registry.live_globals().any(|(_, data)| data.space == Space::Function && spaces::is_flat(registry, data))
        || module.source.language.is_none()
            && (spaces::has_constant_cast(registry, |from, to| to == Space::Function && spaces::is_shared(from))
                || module.bodies.values().any(|body| body.find_all(op::G_ADDRSPACE_CAST).any(|it| flattens(body, it))))
}
