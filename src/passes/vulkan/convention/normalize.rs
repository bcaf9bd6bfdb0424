//! Leaves one way to write an address or a variable: a global is only ever a whole operand, a `G_ALLOCA` has no count,
//! and lifetimes, which Vulkan lacks, are gone.
//!
//! ```text
//! %v = G_ALLOCA i32, 4, 3                     %v = G_ALLOCA [3 x i32], 4
//! G_LIFETIME_START %v                   =>    %p = G_GEP @g, i32, 2
//! %x = G_LOAD expr G_GEP(@g, i32, 2)          %x = G_LOAD %p
//! ```

use crate::base::{Error, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{Module, Settings, TypeData, Walk};
use crate::tables::op;
use crate::verify;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |expander: &mut AddressExpander, cx, _, body| {
        let registry = cx.registry;
        expander.run(body, registry);
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            match (body[inst].op, body.operands(inst)) {
                (op::G_LIFETIME_START | op::G_LIFETIME_END, _) => body.remove(inst),
                (op::G_ALLOCA, &[element, align, count]) => {
                    let length @ Some(_) = registry.as_bits(count) else {
                        return Err(Error::unsupported(body[inst].loc, "Vulkan has no alloca of a run-time size"));
                    };
                    let array = TypeData::Array { element: body.type_of(registry, element), length, stride: None };
                    let array = verify::intern_type(registry, array).map_err(|error| error.or_at(body[inst].loc))?;
                    body.set_operands(inst, &[array.into(), align]);
                }
                _ => {}
            }
        }
        Ok(())
    })
}
