//! Vulkan 1.0 has no storage class `StorageBuffer` without an extension. There a storage buffer is `Uniform` memory
//! whose struct is a `BufferBlock`.

use hashbrown::HashSet;

use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Module, Space, Type};
use crate::tables::grammar::Extension;
use crate::target::Device;

/// The structs of the storage buffers, if they are spelled that way. No other memory has them.
pub fn find(module: &Module, device: &Device) -> Option<HashSet<Type>> {
    if device.has_storage_buffer_class() {
        return None;
    }
    let registry = &module.registry;
    let buffers = registry.live_globals().filter(|(_, data)| data.space == Space::StorageBuffer);
    let held =
        buffers.map(|(_, data)| registry.member(data.ty, 0).filter(|_| data.descriptor_array).unwrap_or(data.ty));
    let blocks: HashSet<Type> =
        held.filter(|&ty| registry.struct_type(ty).is_some_and(|fields| fields.block)).collect();
    // Bytes in buffers and variable pointers came with that storage class.
    let has_bytes = |&ty: &Type| TypeSearch::default().finds(registry, ty, &|ty| ty.scalar() == Type::I8);
    let may_need_class = module.has_foreign_spirv || blocks.iter().any(has_bytes);
    (!may_need_class || !device.can_use(Extension::SPV_KHR_storage_buffer_storage_class)).then_some(blocks)
}
