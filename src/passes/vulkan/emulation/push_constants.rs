//! The pass `push-constants`: moves a shader's block into a buffer if the device has no room for it.
//!
//! ```text
//! global @block: PushConstant {…}    =>    global @block: StorageBuffer {…}, set 0, the binding after the others
//! ```
//!
//! Both kinds of memory have the same rules of layout. The pass `kernel-arguments` has seen to kernels.

use super::variables::{follow_declarations, uses};
use crate::base::{Global, Result};
use crate::ir::analysis::extent;
use crate::ir::{Decoration, Emulated, GlobalData, Module, Settings, Space};
use crate::passes::vulkan::convention::resources::bind;
use crate::tables::grammar::spv;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.device.has_profile() {
        return Ok(());
    }
    let registry = &module.registry;
    let room = settings.device.limits().push_constant_bytes.into();
    let is_too_large = |data: &GlobalData| data.space == Space::PushConstant && extent(registry, data.ty) > room;
    let mut moved: Vec<Global> = registry.live_globals().filter(|(_, it)| is_too_large(it)).map(|it| it.0).collect();
    if moved.is_empty() {
        return Ok(());
    }
    let used = uses(module);
    moved.retain(|global| used.contains_key(global));
    let number = |data: &GlobalData, kind| data.symbol.decoration(kind)?.operands.first()?.as_lit();
    let in_first_set = registry.live_globals().filter(|(_, it)| number(it, spv::Decoration::DescriptorSet) == Some(0));
    let last = in_first_set.filter_map(|(_, data)| number(data, spv::Decoration::Binding)).max();
    // An entry point has one block at most, and a pipeline one range for all its stages, so they share the buffer.
    let binding = last.map_or(0, |last| last.saturating_add(1));
    for &global in &moved {
        let data = &mut module.registry.globals[global];
        data.space = Space::StorageBuffer;
        data.symbol.decorations.push(Decoration::new(spv::Decoration::NonWritable, &[]));
        bind(&mut data.symbol, 0, Some(binding));
        module.registry.note_emulated(Emulated::PUSH_CONSTANTS);
    }
    follow_declarations(module, |global| moved.binary_search(&global).is_ok());
    Ok(())
}
