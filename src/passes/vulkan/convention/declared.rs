//! Notes the types that a shader gives its buffers and stage variables, for the reflection. Later passes keep each byte
//! where it is, but may flatten arrays, or hold matrices as arrays.
//!
//! ```text
//! global @u in Uniform: {matrix, f32}    =>    global @u in Uniform: {matrix, f32} declared({matrix, f32})
//! ```

use crate::base::Result;
use crate::ir::{Module, Settings, Space};
use crate::tables::grammar::spv::Decoration;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    if module.shaders().next().is_none() {
        return Ok(());
    }
    let registry = &mut module.registry;
    for global in registry.globals.keys() {
        let data = &registry.globals[global];
        let ty = registry.held_by(data);
        // Behind a handle, and in packed push constants, HLSL's rules move the members.
        let is_packed = registry.struct_type(ty).is_some_and(|fields| fields.packed && fields.offsets.is_empty());
        let is_as_declared = match data.space {
            Space::StorageBuffer | Space::Uniform => !ty.is_handle() && data.member_of.is_none(),
            Space::PushConstant => !is_packed,
            Space::ShaderRecordBufferKHR => true,
            Space::Input | Space::Output => ty.is_aggregate() && data.symbol.decoration(Decoration::BuiltIn).is_none(),
            _ => false,
        };
        if is_as_declared {
            registry.globals[global].declared.get_or_insert(ty);
        }
    }
    Ok(())
}
