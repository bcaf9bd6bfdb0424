//! The passes that only Vulkan needs.

pub mod convention;
pub mod matrices;
pub mod memory;
pub mod structure;
