//! The passes that only Vulkan needs.

pub mod consistency;
pub mod convention;
pub mod matrices;
pub mod memory;
pub mod structure;
