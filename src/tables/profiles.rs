//! What `td/devices/profiles.td` and `td/requirements/vulkan_features.td` say, in Vulkan's own names.

use super::Predicates;

include!(concat!(env!("OUT_DIR"), "/profiles.rs"));

/// What a device must have for something in a module. Any of the three may be empty.
pub struct DeviceNeed {
    pub cause: &'static str,
    pub feature: &'static str,
    pub property: &'static str,
    pub extension: &'static str,
    /// The minor version of Vulkan that has the extension built in.
    pub core_since: u8,
}

/// A capability, and the features of which it needs any one.
type Alternatives = (&'static str, &'static [&'static str]);

/// An extension, and a feature that comes with it.
type DemandedFeature = (&'static str, &'static str);

/// A capability, and the extension or feature that an OpenCL device needs for it.
type OpenCLNeed = (&'static str, &'static str);

/// A record of the class `Profile`.
pub struct NamedProfile {
    pub name: &'static str,
    pub env: &'static str,
    pub bases: &'static [&'static str],
    pub aliases: &'static [&'static str],
    pub offers: &'static [&'static str],
    pub limits: &'static [(&'static str, u32)],
    pub predicates: Predicates,
    /// Each with what messages call it.
    pub without: &'static [(&'static str, &'static str)],
}

impl NamedProfile {
    /// The one with this name or alias.
    pub fn find(name: &str) -> Option<&'static NamedProfile> {
        PROFILES.iter().find(|profile| profile.name == name || profile.aliases.contains(&name))
    }
}
