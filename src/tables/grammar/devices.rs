//! What `td/devices` says of each environment.

use super::{Capability, CapabilitySet, DEVICE_TYPES, ENVIRONMENTS, ExtensionSet, Name, Version};
use crate::tables::schema::{Predicates, TypeSet};

/// A version of OpenCL or of Vulkan.
#[derive(PartialEq, Eq, Debug)]
pub struct Environment {
    pub(super) name: Name,
    /// The number after the dot in its version.
    pub minor: u8,
    pub predicates: Predicates,
    /// The newest SPIR-V that it reads.
    pub newest_version: Version,
    /// The capabilities that it can have, given their versions or extensions.
    pub capabilities: CapabilitySet,
    /// The capabilities that are declared even where another implies them.
    pub explicit: CapabilitySet,
    /// The extensions that some device of it takes.
    pub extensions: ExtensionSet,
    /// Whether it takes only the images of OpenCL C.
    pub has_plain_images: bool,
    pub limits: Limits,
}

impl Environment {
    /// Every environment, the oldest of each API first.
    pub fn all() -> &'static [Environment] {
        &ENVIRONMENTS
    }

    /// As `--target-env` spells it.
    pub fn name(&self) -> &'static str {
        self.name.get()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Limits {
    /// The narrowest integers to widen to. Narrower ones would ask more of the device.
    pub word_bits: u32,
    /// The most bits that a count of the bytes in one object needs.
    pub index_bits: u32,
    /// The most bytes of push constants.
    pub push_constant_bytes: u32,
}

/// Elements and shapes that take any one of some capabilities, or none.
pub struct DeviceTypes {
    /// The storage class that this is about; none for arithmetic.
    pub space: Option<u32>,
    pub types: TypeSet,
    pub any_of: &'static [Capability],
}

impl DeviceTypes {
    pub fn of(space: Option<u32>) -> impl Iterator<Item = &'static DeviceTypes> {
        DEVICE_TYPES.iter().filter(move |row| row.space == space)
    }

    pub fn are_within(&self, capabilities: &CapabilitySet) -> bool {
        self.any_of.is_empty() || self.any_of.iter().any(|&capability| capabilities.contains(capability))
    }
}
