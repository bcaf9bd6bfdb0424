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
use crate::ir::{Module, Settings, TypeData};
use crate::tables::op;
use crate::verify;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |expander: &mut AddressExpander, cx, _, body| {
        let registry = cx.registry;
        expander.run(body, registry);
        body.remove_where(|opcode| matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END));
        for inst in body.find_all(op::G_ALLOCA).collect::<Vec<_>>() {
            let &[element, align, count] = body.operands(inst) else { continue };
            let length @ Some(_) = registry.as_bits(count) else {
                return Err(Error::unsupported(body[inst].loc, "Vulkan has no alloca of a run-time size"));
            };
            let array = TypeData::Array { element: body.type_of(registry, element), length, stride: None };
            let array = verify::intern_type(registry, array).map_err(|error| error.or_at(body[inst].loc))?;
            body.set_operands(inst, &[array.into(), align]);
        }
        Ok(())
    })
}
