//! Runs a program's global constructors now, and makes initializers of what they leave. Vulkan has nothing else to run
//! them, and few OpenCL drivers do.
//!
//! ```text
//! global @x: i32 = 0
//! kernel @__spirv_global_ctors() { G_STORE @x, 7 }    =>    global @x: [1 x i32] = {7}
//! ```

use super::{Role, unreached};
use crate::base::{Error, Result};
use crate::ir::{Function, Module, Settings};
use crate::tables::grammar::spv::ExecutionMode;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let is_constructor = |it: &Function| it.entry.as_ref().is_some_and(|it| it.has_mode(ExecutionMode::Initializer));
    let constructors: Vec<_> = module.live_functions().filter(|(_, it)| is_constructor(it)).map(|it| it.0).collect();
    if constructors.is_empty() || Role::of(module, settings) == Role::Library {
        return Ok(());
    }
    for func in constructors {
        let values = (settings.evaluate)(module, settings, func).map_err(|error| {
            let remedy = if settings.device.is_opencl() { "; `Options::library` leaves it to the driver" } else { "" };
            let message = format!("a global constructor cannot be run while compiling: {}{remedy}", error.message());
            Error::unsupported(error.loc(), message).or_at(module.functions[func].symbol.loc)
        })?;
        for (global, value) in values {
            let ty = module.registry.const_type(value);
            let natural = module.registry.align_of(module.registry.globals[global].ty) as u32;
            let data = &mut module.registry.globals[global];
            data.align.get_or_insert(natural);
            data.ty = ty;
            data.init = Some(value);
        }
        module.remove_function(func);
    }
    unreached::run(module, settings)
}
