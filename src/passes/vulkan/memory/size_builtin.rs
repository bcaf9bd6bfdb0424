//! The pass `size-builtin`: on Vulkan the size of a work-group is a constant, and not a built-in variable.
//!
//! ```text
//! %size = G_BUILTIN WorkgroupSize      %size = G_CONSTRUCT 8, 8, 1
//! ```

use crate::base::Result;
use crate::ir::{Cursor, EntryPoint, Module, Operand, Operands, Registry, Settings};
use crate::tables::grammar::spv::BuiltIn;
use crate::tables::op;

/// Functions that are left apart from their entry points only ask for the size if all those agree on it.
pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    let common = module.live_functions().find_map(|(_, function)| size_of(registry, function.entry.as_ref()?));
    for (func, body) in module.bodies.iter_mut() {
        let own = module.functions[func].entry.as_ref().and_then(|entry| size_of(registry, entry));
        let Some(size) = own.as_ref().or(common.as_ref()) else { continue };
        for inst in body.find_all(op::G_BUILTIN).collect::<Vec<_>>() {
            if body[inst].ty.lanes() == 3 && body.operands(inst) == [Operand::Lit(BuiltIn::WorkgroupSize)] {
                let ty = body[inst].ty;
                let mut cursor = Cursor::before(body, registry, inst);
                let lanes: Operands = size.iter().map(|&lane| cursor.zext_or_trunc(ty.scalar(), lane)).collect();
                body.mutate(inst, op::G_CONSTRUCT, &lanes);
            }
        }
    }
    Ok(())
}

fn size_of(registry: &Registry, entry: &EntryPoint) -> Option<Operands> {
    let mode = entry.size_mode()?;
    Some(mode.operands.iter().map(|&size| size.as_lit().map_or(size, |size| registry.u32(size).into())).collect())
}
