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

/// Refuses an access or an offset that depends on such a size. A variable may end in an array of a specialized length,
/// and an invocation's own may hold cooperative matrices.
pub fn check(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    if !registry.types().any(|data| data.is_opaque_value() || matches!(data, TypeData::SpecArray { .. })) {
        return Ok(());
    }
    let mut sizes = Sizes::default();
    for (_, data) in registry.live_globals().filter(|(_, data)| data.space != Space::UniformConstant) {
        sizes.variable(registry, data.ty, Some(data.space), data.symbol.loc)?;
    }
    module.for_each_body(settings, |sizes: &mut Sizes, cx, _, body| {
        let type_of = |operand| body.type_of(cx.registry, operand);
        body.all_insts().try_for_each(|inst| {
            let loc = body[inst].loc;
            let (ty, pointer) = match (body[inst].op, body.operands(inst)) {
                (op::G_LOAD, &[pointer, _]) => (body[inst].ty, pointer),
                (op::G_STORE, &[pointer, value, _]) => (type_of(value), pointer),
                (op::G_GEP, &[base, Operand::Type(ty), step, ..]) if cx.registry.as_bits(step) != Some(0) => (ty, base),
                (op::G_ALLOCA, &[Operand::Type(ty), ..]) => {
                    return sizes.variable(cx.registry, ty, Some(Space::Function), loc);
                }
                _ => return Ok(()),
            };
            sizes.check(cx.registry, ty, type_of(pointer).space(), loc)
        })
    })
}

#[derive(Default)]
struct Sizes {
    specialized: TypeSearch,
    opaque: TypeSearch,
    cooperative: TypeSearch,
}

impl Sizes {
    fn variable(&mut self, registry: &Registry, ty: Type, space: Option<Space>, loc: Loc) -> Result<()> {
        let Some(&TypeData::SpecArray { element, .. }) = registry.type_data(registry.tail(ty).1) else {
            return self.check(registry, ty, space, loc);
        };
        let members = registry.struct_type(ty).map_or(&[][..], |fields| &fields.members);
        members.iter().rev().skip(1).chain([&element]).try_for_each(|&held| self.check(registry, held, space, loc))
    }

    fn check(&mut self, registry: &Registry, ty: Type, space: Option<Space>, loc: Loc) -> Result<()> {
        let is_specialized = |ty| matches!(registry.type_data(ty), Some(TypeData::SpecArray { .. }));
        let is_cooperative = |ty| registry.cooperative_element(ty).is_some();
        let is_private = matches!(space, Some(Space::Function | Space::Private));
        let advice = if self.specialized.finds(registry, ty, &is_specialized) {
            "; an array of a specialized length must end its variable, and be read and written by elements"
        } else if !is_private && self.cooperative.finds(registry, ty, &is_cooperative) {
            "; shared memory holds a cooperative matrix as an array of its elements, by a cooperative load or store"
        } else if self.opaque.finds(registry, ty, &|ty| registry.is_opaque_value(ty) && !is_cooperative(ty)) {
            ""
        } else {
            return Ok(());
        };
        let name = type_name(registry, ty);
        let message =
            format!("the size of `{name}` is not known, so on Vulkan it cannot be in memory like this{advice}");
        Err(Error::unsupported(loc, message))
    }
}
