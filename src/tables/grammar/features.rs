//! Versions, capabilities and extensions: what a module may need of a device.

use std::fmt;

use super::{
    AVAILABILITY_COUNT, CAPABILITIES_BY_EXTENSION, CAPABILITIES_BY_VERSION, CAPABILITY_COUNT, CAPABILITY_POOL,
    EXTENSION_COUNT, EXTENSION_POOL, EXTENSIONS, Enumerant, IMPLIED, OperandKind, Span,
};

/// A version of SPIR-V.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Version(pub(super) u8);

impl Version {
    pub const V1_0: Version = Version(10);
    pub const V1_2: Version = Version(12);
    pub const V1_3: Version = Version(13);
    pub const V1_4: Version = Version(14);
    pub const V1_6: Version = Version(16);

    /// SPIR-V 1.`minor`, if there is one.
    pub fn from_minor(minor: u8) -> Option<Version> {
        (minor <= Version::V1_6.minor()).then(|| Version(10 + minor))
    }

    /// The number after the dot.
    pub fn minor(self) -> u8 {
        self.0 - 10
    }

    /// The capabilities that are in its core.
    pub fn capabilities(self) -> &'static CapabilitySet {
        &CAPABILITIES_BY_VERSION[usize::from(self.minor())]
    }

    /// As a module's header has it.
    pub fn word(self) -> u32 {
        1 << 16 | u32::from(self.minor()) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor())
    }
}

/// A capability, such as `Capability::Int64`. They are ordered as their values are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Capability(pub(super) u16);

impl Capability {
    /// The capability with this value in `spv::Capability`.
    pub fn from_value(value: u32) -> Option<Capability> {
        let found = OperandKind::Capability.enumerants().binary_search_by_key(&value, |enumerant| enumerant.value);
        found.ok().map(|index| Capability(index as u16))
    }

    /// Its value, and the version or the extensions that bring it.
    pub fn enumerant(self) -> &'static Enumerant {
        &OperandKind::Capability.enumerants()[usize::from(self.0)]
    }

    /// Its name in assembly.
    pub fn name(self) -> &'static str {
        self.enumerant().name()
    }

    /// Itself, and all that declaring it declares too.
    pub fn implied(self) -> &'static CapabilitySet {
        &IMPLIED[usize::from(self.0)]
    }
}

/// An extension, such as `Extension::SPV_KHR_float_controls2`. They are ordered by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Extension(pub(super) u16);

impl Extension {
    /// Every one, in order.
    pub fn all() -> impl Iterator<Item = Extension> {
        (0..EXTENSION_COUNT as u16).map(Extension)
    }

    /// The extension called `name`.
    pub fn from_name(name: &str) -> Option<Extension> {
        EXTENSIONS.binary_search_by_key(&name, |name| name.get()).ok().map(|index| Extension(index as u16))
    }

    /// Its name, which starts with `SPV_`.
    pub fn name(self) -> &'static str {
        EXTENSIONS[usize::from(self.0)].get()
    }

    /// The capabilities that it brings.
    pub fn capabilities(self) -> &'static CapabilitySet {
        &CAPABILITIES_BY_EXTENSION[usize::from(self.0)]
    }

    /// Those whose names start with `prefix`, such as `SPV_KHR_`.
    pub fn with_prefix(prefix: &str) -> impl Iterator<Item = Extension> {
        let start = EXTENSIONS.partition_point(|name| name.get() < prefix);
        let count = EXTENSIONS[start..].partition_point(|name| name.get().starts_with(prefix));
        (start as u16..).take(count).map(Extension)
    }
}

macro_rules! bit_set {
    ($(#[$doc:meta])* $set:ident of $item:ident, $count:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
        pub struct $set(pub(super) [u64; $count.div_ceil(64)]);

        impl $set {
            /// Whether `item` is in the set.
            #[inline]
            pub fn contains(&self, item: $item) -> bool {
                self.0[usize::from(item.0 / 64)] >> (item.0 % 64) & 1 != 0
            }

            /// Adds `item`, and says whether it is new.
            #[inline]
            pub fn insert(&mut self, item: $item) -> bool {
                let is_new = !self.contains(item);
                self.0[usize::from(item.0 / 64)] |= 1 << (item.0 % 64);
                is_new
            }

            /// Those in either set.
            pub fn union(&self, other: &$set) -> $set {
                $set(std::array::from_fn(|index| self.0[index] | other.0[index]))
            }

            /// Those in both sets.
            pub fn intersection(&self, other: &$set) -> $set {
                $set(std::array::from_fn(|index| self.0[index] & other.0[index]))
            }

            /// The members, in order.
            pub fn iter(self) -> impl Iterator<Item = $item> {
                self.0.into_iter().zip((0..).step_by(64)).flat_map(|(word, first)| {
                    let without_lowest = |&rest: &u64| Some(rest & rest.wrapping_sub(1));
                    let rests = std::iter::successors(Some(word), without_lowest).take_while(|&rest| rest != 0);
                    rests.map(move |rest| $item(first + rest.trailing_zeros() as u16))
                })
            }
        }

        impl FromIterator<$item> for $set {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> $set {
                let mut set = $set::default();
                for item in items {
                    set.insert(item);
                }
                set
            }
        }
    };
}

bit_set! {
    /// A set of capabilities.
    CapabilitySet of Capability, CAPABILITY_COUNT
}

bit_set! {
    /// A set of extensions.
    ExtensionSet of Extension, EXTENSION_COUNT
}

impl ExtensionSet {
    /// Those that are not in `other`.
    pub fn without(&self, other: &ExtensionSet) -> ExtensionSet {
        ExtensionSet(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

/// What an instruction or an enumerant needs: one of its capabilities, and its version or one of its extensions.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Availability {
    /// The first version that has it, if any does.
    pub version: Option<Version>,
    /// The last version that has it, if it was removed.
    pub last_version: Option<Version>,
    /// Equal ones have the same number, and 0 needs nothing.
    pub(super) index: u16,
    pub(super) capabilities: Span,
    pub(super) extensions: Span,
}

impl Availability {
    /// Whether every module may use it.
    #[inline]
    pub fn is_free(&self) -> bool {
        self.index == 0
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(&CAPABILITY_POOL)
    }

    /// Any one of these stands in for the version.
    pub fn extensions(&self) -> &'static [Extension] {
        self.extensions.of(&EXTENSION_POOL)
    }
}

/// A set of availabilities.
pub struct AvailabilitySet([bool; AVAILABILITY_COUNT]);

impl AvailabilitySet {
    /// The set of the one that needs nothing.
    pub fn free() -> AvailabilitySet {
        AvailabilitySet(std::array::from_fn(|index| index == 0))
    }

    /// Adds `availability`, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, availability: &Availability) -> bool {
        !std::mem::replace(&mut self.0[usize::from(availability.index)], true)
    }
}
