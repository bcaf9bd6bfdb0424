//! The [`Device`]: what the output may use. `td/devices` has the facts, and a triple and the options choose among them.
//! A [`Profile`] narrows it to one real device, or to what a family of them has in common.
//!
//! ```text
//! spirv64, --target-env vulkan1.1    SPIR-V 1.3; i8 to i64, half to double; 2 to 4 lanes; 256 bytes of push constants
//! ```
//!
//! Questions come in two strengths. `has_version`, `allows`, `has_capability` and `supports` say what may be chosen
//! where there is another way. The `can_` ones say what may be used when there is none.

mod env;
mod extensions;
mod profile;
mod profile_file;
mod triple;

use std::sync::Arc;

pub use self::env::Env;
pub use self::extensions::Extensions;
use self::profile::Lacks;
#[cfg(feature = "runtime")]
pub use self::profile::Offer;
pub use self::profile::Profile;
use self::triple::Triple;
pub use self::triple::{is_nvptx, parse_version, pointer_bits};
use crate::base::Result;
use crate::tables::grammar::{
    self, Availability, Capability, CapabilitySet, DeviceTypes, Extension, ExtensionSet, Limits, Set, Version,
};
use crate::tables::{Opcode, Predicates, TypeSet};

/// Kernel drivers commonly stop here, so only input that has no other way goes past it unasked.
const NEWEST_COMMON_VERSION: Version = Version::V1_4;

/// All that is within reach at one strength of need.
#[derive(Clone, Debug)]
pub struct Features {
    /// The newest version.
    pub version: Version,
    /// The extensions.
    pub extensions: ExtensionSet,
    /// The capabilities that the environment has with that version and those extensions.
    pub capabilities: CapabilitySet,
}

impl Features {
    fn new(env: Env, version: Version, extensions: ExtensionSet, lacks: Option<&Lacks>) -> Features {
        let extensions = extensions.intersection(lacks.map_or(&env.data().extensions, |it| &it.extensions_left));
        let brought =
            extensions.iter().fold(*version.capabilities(), |set, extension| set.union(extension.capabilities()));
        let capabilities = brought.intersection(lacks.map_or(&env.data().capabilities, |it| &it.capabilities_left));
        Features { version, extensions, capabilities }
    }

    fn brings(&self, needs: &Availability) -> bool {
        needs.version.is_some_and(|version| version <= self.version)
            || needs.extensions().iter().any(|&extension| self.extensions.contains(extension))
    }

    /// Whether an instruction or an enumerant with these needs is within reach.
    pub fn covers(&self, needs: &Availability) -> bool {
        if needs.capabilities().is_empty() {
            return self.brings(needs);
        }
        let is_brought = self.brings(needs);
        needs
            .capabilities()
            .iter()
            .any(|&capability| self.capabilities.contains(capability) && (is_brought || comes_with(needs, capability)))
    }
}

/// Whether what `needs` describes arrives together with `capability`, so that it needs no version or extension itself.
pub fn comes_with(needs: &Availability, capability: Capability) -> bool {
    let first_version = capability.enumerant().availability.version;
    match (needs.version, first_version) {
        (None, None) => true,
        (None, Some(_)) | (Some(_), None) => needs.extensions().is_empty(),
        (Some(needed), Some(first)) => needs.extensions().is_empty() && needed <= first,
    }
}

/// The device that a module is compiled for.
#[derive(Clone, Debug)]
pub struct Device {
    env: Env,
    pointer_bits: u32,
    limits: Limits,
    free: Features,
    preferred: Features,
    utmost: Features,
    legal_types: TypeSet,
    predicates: Predicates,
    profile: Option<(Arc<Profile>, Arc<Lacks>)>,
}

impl Device {
    /// The device of `triple`, which may be empty. `env` overrides the triple's environment.
    pub fn new(
        triple: &str,
        env: Option<Env>,
        max_version: Option<Version>,
        extensions: &Extensions,
        profile: Option<&Arc<Profile>>,
    ) -> Result<Device> {
        let triple = Triple::parse(triple)?;
        let env = env.unwrap_or(triple.env);
        let newest = max_version.into_iter().fold(env.data().newest_version, Version::min);
        // A version that was stated for the other API says nothing about this one.
        let stated = triple.version.filter(|_| env.is_vulkan() == triple.env.is_vulkan());
        let fixed = stated.map(|version| version.min(newest)).or(env.is_vulkan().then_some(newest));
        let unnamed = if env.is_vulkan() { extensions.multi_vendor() } else { ExtensionSet::default() };
        // What a device is known to have costs nothing.
        let named = if profile.is_some() { extensions.allowed().union(&unnamed) } else { extensions.allowed() };
        let lacks = profile.map(|profile| Arc::new(profile.lacks_in(env)));
        let features = |version, extensions| Features::new(env, version, extensions, lacks.as_deref());
        let preferred = features(fixed.unwrap_or(newest.min(NEWEST_COMMON_VERSION)), named);
        let mut limits = env.data().limits;
        if let Some(bytes) = profile.and_then(|profile| profile.limit("maxPushConstantsSize")) {
            limits.push_constant_bytes = bytes;
        }
        let legal = DeviceTypes::of(None).filter(|row| row.are_within(&preferred.capabilities));
        Ok(Device {
            legal_types: legal.map(|row| row.types).collect(),
            env,
            pointer_bits: triple.pointer_bits,
            limits,
            free: features(fixed.unwrap_or(Version::V1_0), named),
            preferred,
            utmost: features(fixed.unwrap_or(newest), named.union(&unnamed)),
            predicates: lacks.as_ref().map_or(env.data().predicates, |lacks| lacks.predicates),
            profile: profile.cloned().zip(lacks),
        })
    }

    /// What is known of the real device, if anything is.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref().map(|(profile, _)| &**profile)
    }

    pub fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    /// What the profile lacks for `cause`, a row of `td/requirements/vulkan_features.td` such as `scalar layout`.
    pub fn missing_for(&self, cause: &str) -> Option<&str> {
        self.profile.as_ref()?.1.missing.get(cause).map(String::as_str)
    }

    /// Whether nothing is [missing for](Device::missing_for) `cause`. With no profile, nothing is.
    pub fn meets(&self, cause: &str) -> bool {
        self.missing_for(cause).is_none()
    }

    /// The environment.
    pub fn env(&self) -> Env {
        self.env
    }

    /// Whether the output is a shader module.
    pub fn is_vulkan(&self) -> bool {
        self.env.is_vulkan()
    }

    /// Whether the output is a kernel module.
    pub fn is_opencl(&self) -> bool {
        !self.is_vulkan()
    }

    /// 32 or 64.
    pub fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    /// Which of the named predicates hold, and which do not.
    pub fn predicates(&self) -> Predicates {
        self.predicates
    }

    /// Takes `predicates` for those of which nothing is known.
    pub fn default_to(&mut self, predicates: Predicates) {
        self.predicates = predicates.with(self.predicates);
    }

    pub fn satisfies(&self, predicates: Predicates) -> bool {
        self.predicates().implies(predicates)
    }

    /// Whether `nsw` and `nuw` become decorations.
    pub fn has_wrap_decorations(&self) -> bool {
        let wrap = grammar::OperandKind::Decoration.enumerant(grammar::spv::Decoration::NoSignedWrap);
        wrap.is_some_and(|wrap| self.free().covers(&wrap.availability))
    }

    /// False only on Vulkan 1.0, unless its extension for that is at hand.
    pub fn has_storage_buffer_class(&self) -> bool {
        self.is_opencl()
            || self.env.data().newest_version >= Version::V1_3
            || self.allows(Extension::SPV_KHR_storage_buffer_storage_class)
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The numbers that it computes with. A vector is legal if its element and its shape are.
    pub fn legal_types(&self) -> TypeSet {
        self.legal_types
    }

    /// The numbers that memory of this storage class holds.
    pub fn storable_types(&self, storage_class: u32) -> TypeSet {
        DeviceTypes::of(Some(storage_class)).fold(self.legal_types - TypeSet::I1, |types, row| {
            if row.are_within(&self.utmost.capabilities) { types | row.types } else { types - row.types }
        })
    }

    /// What raises no version: the stated or the oldest one, and the named extensions.
    pub fn free(&self) -> &Features {
        &self.free
    }

    /// What may be chosen although there is another way.
    pub fn preferred(&self) -> &Features {
        &self.preferred
    }

    /// What may be used when there is no other way.
    pub fn utmost(&self) -> &Features {
        &self.utmost
    }

    /// Whether the output has at least this version in any case.
    pub fn has_version(&self, version: Version) -> bool {
        version <= self.free.version
    }

    /// Whether the output may be raised to this version.
    pub fn can_reach(&self, version: Version) -> bool {
        version <= self.utmost.version
    }

    /// Whether the user named `extension`.
    pub fn allows(&self, extension: Extension) -> bool {
        self.preferred.extensions.contains(extension)
    }

    /// Whether `extension` may be used by input that cannot do without it.
    pub fn can_use(&self, extension: Extension) -> bool {
        self.utmost.extensions.contains(extension)
    }

    /// Whether `capability` needs no unnamed extension and no uncommon version.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.preferred.capabilities.contains(capability)
    }

    /// Whether `capability` may be declared by input that cannot do without it.
    pub fn can_declare(&self, capability: Capability) -> bool {
        self.utmost.capabilities.contains(capability)
    }

    /// Whether `op` is a SPIR-V instruction that needs no unnamed extension and no uncommon version.
    pub fn supports(&self, op: Opcode) -> bool {
        self.has_instruction(&self.preferred, op)
    }

    /// Whether `op` may be used by input that cannot do without it.
    pub fn can_emit(&self, op: Opcode) -> bool {
        self.has_instruction(&self.utmost, op)
    }

    /// Whether `enumerant` is dispensable, and out of reach.
    #[inline]
    pub fn leaves_out(&self, enumerant: &grammar::Enumerant) -> bool {
        match enumerant.importance {
            grammar::Importance::Required => false,
            grammar::Importance::Hint => !self.free().covers(&enumerant.availability),
            grammar::Importance::Requested => !self.preferred().covers(&enumerant.availability),
            grammar::Importance::OpenCLOnly => self.is_vulkan(),
        }
    }

    fn has_instruction(&self, reach: &Features, op: Opcode) -> bool {
        grammar::instruction(op.index()).is_some_and(|instruction| {
            self.has_set(reach, instruction.set)
                && (instruction.availability.is_free() || reach.covers(&instruction.availability))
                && (!self.has_profile() || self.meets(instruction.name()))
        })
    }

    /// Whether the instructions of `set` can be imported.
    pub fn has_set(&self, reach: &Features, set: Set) -> bool {
        let may_ignore =
            self.has_version(Version::V1_6) || reach.extensions.contains(Extension::SPV_KHR_non_semantic_info);
        self.satisfies(set.predicates()) && (may_ignore || !set.is_non_semantic())
    }
}
