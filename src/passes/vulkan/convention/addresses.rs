//! With device addresses, a kernel takes each buffer as a value: its address.
//!
//! ```text
//! kernel @k(%out: ptr(CrossWorkgroup))    =>    kernel @k(%address: ptr(PhysicalStorageBuffer))
//!                                                 %out = G_ADDRSPACE_CAST %address
//! ```

use super::kernels::is_buffer;
use crate::base::{Error, Loc, Result};
use crate::ir::transform::cast_parameter;
use crate::ir::{Module, Param, Settings, Space, Type};
use crate::tables::grammar::Capability;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.device_addresses {
        return Ok(());
    }
    if module.registry.pointer_bits() != 64 {
        return Err(Error::unsupported(Loc::UNKNOWN, "device addresses need a module with 64-bit pointers"));
    }
    // This tells later passes, and whoever resumes from stored MIR, that an address from outside can be followed.
    if !module.has_device_addresses() {
        module.capabilities.push(Capability::PhysicalStorageBufferAddresses.enumerant().value);
    }
    let ty = Type::pointer(Space::PhysicalStorageBuffer);
    for (func, function) in module.functions.iter_mut().filter(|(_, function)| function.entry.is_some()) {
        let body = &mut module.bodies[func];
        let buffers = function.params.iter_mut().zip(0..body.params.len()).filter(|(param, _)| is_buffer(param));
        for (param, number) in buffers {
            *param = Param { name: param.name, ..Param::new(ty) };
            cast_parameter(body, number, ty);
        }
    }
    Ok(())
}
