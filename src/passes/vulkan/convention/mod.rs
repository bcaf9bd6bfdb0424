//! Brings a module to where logical addressing can see through it: no function takes a pointer or a handle, variables
//! are values where they can be, and every resource and kernel argument is a global variable.

mod calls;
mod copies;
mod globals;
mod kernels;
mod resources;
mod variables;

use crate::base::{Error, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{Body, Module, Registry, Settings, TypeData, Walk};
use crate::tables::op;
use crate::verify;

pub use self::calls::drop_unreached;

/// Each round of promotion sees through one more level of pointers to pointers.
const MAX_ROUNDS: usize = 12;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let own_ids = kernels::OwnSpecIds::new(&module.registry);
    let has_kernels = kernels::choose_sizes(module, &own_ids)?;
    module.for_each_body(settings, |expander: &mut AddressExpander, cx, _, body| {
        expander.run(body, cx.registry);
        tidy(body, cx.registry)
    })?;
    calls::inline(module)?;
    kernels::pass_arguments(module, &own_ids)?;
    globals::localize_handles(module)?;
    module.for_each_body(settings, |_: &mut (), cx, _, body| {
        promote(body, cx.registry);
        if copies::expand(body, cx.registry) {
            promote(body, cx.registry);
        }
        Ok(())
    })?;
    resources::bind(module)?;
    globals::assign_spaces(module, has_kernels)
}

/// Drops lifetimes, which Vulkan lacks, and gives each variable one type.
fn tidy(body: &mut Body, registry: &Registry) -> Result<()> {
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        match (body[inst].op, body.operands(inst)) {
            (op::G_LIFETIME_START | op::G_LIFETIME_END, _) => body.remove(inst),
            (op::G_ALLOCA, &[element, align, count]) => {
                let Some(count) = registry.as_bits(count) else {
                    return Err(Error::unsupported(body[inst].loc, "Vulkan has no alloca of a run-time size"));
                };
                let array =
                    TypeData::Array { element: body.type_of(registry, element), length: Some(count), stride: None };
                let array = verify::intern_type(registry, array).map_err(|error| error.or_at(body[inst].loc))?;
                body.set_operands(inst, &[array.into(), align]);
            }
            _ => {}
        }
    }
    Ok(())
}

fn promote(body: &mut Body, registry: &Registry) {
    for _ in 0..MAX_ROUNDS {
        if !variables::promote(body, registry) {
            break;
        }
    }
}
