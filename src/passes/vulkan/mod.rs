//! The passes that only Vulkan needs.

pub mod consistency;
pub mod convention;
pub mod cooperative;
pub mod emulation;
pub mod memory;
pub mod memory_model;
pub mod rotation;
pub mod structure;
pub mod texel_offsets;
pub mod webgpu;
