//! On Vulkan, memory is addressed by offsets, so whatever is in it needs a size that the compiler knows.
//!
//! ```text
//! %m = G_LOAD cooperative matrix, %p      gives      `…` has no size that is known here, so it cannot be in memory
//! ```

use crate::base::{Error, Loc, Result};
use crate::ir::text::type_name;
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Module, Operand, Registry, Settings, Space, Type, TypeData};
use crate::tables::op;

/// Only the driver or the host knows its size.
fn is_unsized(registry: &Registry, ty: Type) -> bool {
    matches!(registry.type_data(ty), Some(TypeData::SpecArray { .. })) || registry.is_opaque_value(ty)
}

/// Refuses an access or an offset that depends on such a size. A whole variable may have a specialized length.
pub fn check(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    // The specialized arrays that the passes make are whole variables.
    if !module.has_foreign_spirv && !registry.types().any(TypeData::is_opaque_value) {
        return Ok(());
    }
    let mut search = TypeSearch::default();
    for (_, data) in registry.live_globals().filter(|(_, data)| data.space != Space::UniformConstant) {
        let is_specialized = matches!(registry.type_data(data.ty), Some(TypeData::SpecArray { .. }));
        let held = registry.member(data.ty, 0).filter(|_| is_specialized && data.space == Space::Workgroup);
        sized(registry, &mut search, held.unwrap_or(data.ty), data.symbol.loc)?;
    }
    module.for_each_body(settings, |search: &mut TypeSearch, cx, _, body| {
        body.all_insts().try_for_each(|inst| {
            let ty = match (body[inst].op, body.operands(inst)) {
                (op::G_LOAD, _) => body[inst].ty,
                (op::G_STORE, &[_, value, _]) => body.type_of(cx.registry, value),
                (op::G_ALLOCA, &[Operand::Type(ty), ..]) => ty,
                (op::G_GEP, &[_, Operand::Type(ty), step, ..]) if cx.registry.as_bits(step) != Some(0) => ty,
                _ => return Ok(()),
            };
            sized(cx.registry, search, ty, body[inst].loc)
        })
    })
}

fn sized(registry: &Registry, search: &mut TypeSearch, ty: Type, loc: Loc) -> Result<()> {
    if !search.finds(registry, ty, &|ty| is_unsized(registry, ty)) {
        return Ok(());
    }
    let name = type_name(registry, ty);
    Err(Error::unsupported(
        loc,
        format!("the size of `{name}` is not known, so on Vulkan it cannot be in memory like this"),
    ))
}
