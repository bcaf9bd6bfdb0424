//! Collects what a module needs, and settles on the lowest version and the fewest capabilities and extensions.

use std::fmt;

use crate::base::{Error, Loc, Result};
use crate::tables::grammar::{Availability, AvailabilitySet, Capability, CapabilitySet, Extension, Version};
use crate::target::{Device, comes_with};

/// Something that a device must have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Feature {
    /// At least this version.
    Version(Version),
    /// A capability.
    Capability(Capability),
    /// An extension.
    Extension(Extension),
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Feature::Version(version) => write!(f, "SPIR-V {version}"),
            Feature::Capability(capability) => f.write_str(capability.name()),
            Feature::Extension(extension) => f.write_str(extension.name()),
        }
    }
}

/// The first thing in a module that has a need. It prints as "a 64-bit atomic (OpAtomicIAdd)".
#[derive(Clone, Copy, Debug)]
pub struct Cause {
    /// An instruction, an enumerant, or a description.
    pub what: &'static str,
    /// The instruction or the kind of enumerant that `what` belongs to; may be empty.
    pub within: &'static str,
    /// Where it is in the input.
    pub loc: Loc,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.within.is_empty() { f.write_str(self.what) } else { write!(f, "{} ({})", self.what, self.within) }
    }
}

/// A feature, and why the module has it. It prints as "Int64Atomics, for a 64-bit atomic (OpAtomicIAdd)".
#[derive(Clone, Copy, Debug)]
pub struct Requirement {
    /// What the device must have.
    pub feature: Feature,
    /// What first needed it.
    pub cause: Cause,
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, for {}", self.feature, self.cause)
    }
}

/// A version, or in its place one of some extensions.
struct Either {
    needs: Availability,
    /// The capability that it is needed for, if any.
    capability: Option<Capability>,
    cause: Cause,
}

impl Either {
    fn for_capability(capability: Capability, cause: Cause) -> Either {
        Either { needs: capability.enumerant().availability, capability: Some(capability), cause }
    }
}

pub struct Requirements<'a> {
    device: &'a Device,
    seen: AvailabilitySet,
    needs: Vec<(Availability, Cause)>,
    /// What is needed outright.
    features: Vec<Requirement>,
}

/// What a module declares.
pub struct Resolved {
    pub version: Version,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Extension>,
    /// The same, sorted, each with its cause.
    pub requirements: Vec<Requirement>,
}

impl<'a> Requirements<'a> {
    pub fn new(device: &'a Device) -> Requirements<'a> {
        Requirements { device, seen: AvailabilitySet::free(), needs: Vec::new(), features: Vec::new() }
    }

    /// Notes the use of an instruction or an enumerant.
    #[inline(always)]
    pub fn add(&mut self, needs: &Availability, cause: impl FnOnce() -> Cause) {
        if !needs.is_free() && self.seen.insert(needs) {
            self.add_new(needs, cause);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_new(&mut self, needs: &Availability, cause: impl FnOnce() -> Cause) {
        self.needs.push((*needs, cause()));
    }

    /// Notes a need that has no alternative. An extension is taken without asking the target.
    pub fn add_feature(&mut self, feature: Feature, cause: Cause) {
        if !self.features.iter().any(|found| found.feature == feature) {
            self.features.push(Requirement { feature, cause });
        }
    }

    pub fn resolve(&self) -> Result<Resolved> {
        let capabilities = self.choose_capabilities()?;
        let eithers = self.versions_or_extensions(&capabilities);
        let (version, raised_by) = self.choose_version(&eithers)?;
        if let Some((_, cause)) = self.needs.iter().find(|(it, _)| it.last_version.is_some_and(|last| last < version)) {
            return Err(Error::unsupported(cause.loc, format!("SPIR-V {version} no longer has {cause}")));
        }
        let mut requirements = self.features.clone();
        requirements.retain(|found| matches!(found.feature, Feature::Extension(_)));
        for Either { needs, cause, .. } in eithers {
            let is_declared = |&it| requirements.iter().any(|found| found.feature == Feature::Extension(it));
            if needs.version.is_none_or(|first| first > version) && !needs.extensions().iter().any(is_declared) {
                let extension = self.usable_extension(needs.extensions()).map(Feature::Extension);
                requirements.extend(extension.map(|feature| Requirement { feature, cause }));
            }
        }
        requirements.extend(self.declared(&capabilities));
        requirements.extend(raised_by.map(|cause| Requirement { feature: Feature::Version(version), cause }));
        requirements.sort_by_key(|found| found.feature);
        let features = || requirements.iter().map(|found| found.feature);
        let capabilities = features().filter_map(|it| if let Feature::Capability(it) = it { Some(it) } else { None });
        let extensions = features().filter_map(|it| if let Feature::Extension(it) = it { Some(it) } else { None });
        Ok(Resolved { version, capabilities: capabilities.collect(), extensions: extensions.collect(), requirements })
    }

    /// Of the `chosen` capabilities those that no other implies, and those that the environment wants to see.
    fn declared(&self, chosen: &[(Capability, Cause)]) -> impl Iterator<Item = Requirement> {
        let explicit = self.device.env().data().explicit;
        let present = chosen.iter().fold(CapabilitySet::default(), |present, it| present.union(it.0.implied()));
        present.iter().filter_map(move |capability| {
            let implying = || chosen.iter().filter(|other| other.0.implied().contains(capability));
            let is_declared = explicit.contains(capability) || implying().all(|other| other.0 == capability);
            let cause = implying().next()?.1;
            is_declared.then_some(Requirement { feature: Feature::Capability(capability), cause })
        })
    }

    /// Needs with one way to meet them go first, since what they declare may meet the others.
    fn choose_capabilities(&self) -> Result<Vec<(Capability, Cause)>> {
        let outright = self.features.iter().filter_map(|found| match &found.feature {
            Feature::Capability(capability) => Some((std::slice::from_ref(capability), found.cause)),
            _ => None,
        });
        let mut choices: Vec<_> =
            outright.chain(self.needs.iter().map(|(needs, cause)| (needs.capabilities(), *cause))).collect();
        choices.retain(|(any_of, _)| !any_of.is_empty());
        choices.sort_by_key(|(any_of, _)| {
            any_of.iter().filter(|&&capability| self.device.can_declare(capability)).count()
        });

        let mut chosen = Vec::new();
        let mut present = CapabilitySet::default();
        for (any_of, cause) in choices {
            if !any_of.iter().any(|&capability| present.contains(capability)) {
                let possible = any_of.iter().copied().filter(|&capability| self.device.can_declare(capability));
                let cheapest = possible.min_by_key(|&it| (self.cost(it), it.name().ends_with("NV")));
                let capability = cheapest.ok_or_else(|| self.lacks_capability(any_of, cause))?;
                present = present.union(capability.implied());
                chosen.push((capability, cause));
            }
        }
        Ok(chosen)
    }

    fn cost(&self, capability: Capability) -> u8 {
        let is_core =
            capability.enumerant().availability.version.is_some_and(|version| self.device.has_version(version));
        let within =
            [is_core, self.device.free().capabilities.contains(capability), self.device.has_capability(capability)];
        within.into_iter().map(|is_within| u8::from(!is_within)).sum()
    }

    fn versions_or_extensions(&self, capabilities: &[(Capability, Cause)]) -> Vec<Either> {
        let mut eithers = Vec::new();
        let mut present = CapabilitySet::default();
        for &(capability, cause) in capabilities {
            eithers.push(Either::for_capability(capability, cause));
            present = present.union(capability.implied());
        }
        for (needs, cause) in &self.needs {
            let is_brought = |&capability| present.contains(capability) && comes_with(needs, capability);
            if self.usable_extension(needs.extensions()).is_some() || !needs.capabilities().iter().any(is_brought) {
                eithers.push(Either { needs: *needs, capability: None, cause: *cause });
            }
        }
        eithers
    }

    /// A named one if there is one, and of those Khronos's.
    fn usable_extension(&self, extensions: &[Extension]) -> Option<Extension> {
        let usable = extensions.iter().copied().filter(|&extension| self.device.can_use(extension));
        usable.min_by_key(|&extension| (!self.device.allows(extension), !extension.name().starts_with("SPV_KHR_")))
    }

    /// The lowest version that has all that no extension can bring, and what raised it.
    fn choose_version(&self, eithers: &[Either]) -> Result<(Version, Option<Cause>)> {
        let mut chosen = (self.device.free().version, None);
        for either in eithers.iter().filter(|either| self.usable_extension(either.needs.extensions()).is_none()) {
            // The version never goes past the common ones in place of an extension.
            let most =
                if either.needs.extensions().is_empty() { self.device.utmost() } else { self.device.preferred() };
            let version = either.needs.version.filter(|&it| it <= most.version).ok_or_else(|| self.lacks(either))?;
            if version > chosen.0 {
                chosen = (version, Some(either.cause));
            }
        }
        Ok(chosen)
    }

    fn lacks_capability(&self, any_of: &[Capability], cause: Cause) -> Error {
        let env = self.device.env();
        if let Some(error) = any_of.iter().find_map(|capability| self.profile_lacks(capability.name(), cause)) {
            return error;
        }
        if let Some(&capability) = any_of.iter().find(|&&capability| env.data().capabilities.contains(capability)) {
            return self.lacks(&Either::for_capability(capability, cause));
        }
        let names = any_of.iter().map(|capability| capability.name()).collect::<Vec<_>>().join(" or ");
        let other = any_of.iter().find_map(|&capability| env.first_with(capability));
        let way_out = other.map_or(String::new(), |other| format!("; `Options::target_env(\"{other}\")` has it"));
        Error::unsupported(cause.loc, format!("{cause} needs the capability {names}, which {env} lacks{way_out}"))
    }

    fn lacks(&self, Either { needs, capability, cause }: &Either) -> Error {
        let env = self.device.env();
        if let Some(error) = needs.extensions().iter().find_map(|it| self.profile_lacks(it.name(), *cause)) {
            return error;
        }
        let possible = needs.extensions().iter().filter(|&&extension| env.data().extensions.contains(extension));
        let flags = possible.map(|extension| format!("`Options::extensions(\"+{}\")`", extension.name()));
        let ways: Vec<_> = flags.chain(needs.version.map(|version| self.way_to(version))).collect();
        if ways.is_empty() {
            return Error::unsupported(cause.loc, format!("{env} has no {cause}"));
        }
        let through = capability.map(|capability| format!("the capability {}, and so ", capability.name()));
        Error::unsupported(cause.loc, format!("{cause} needs {}{}", through.unwrap_or_default(), ways.join(" or ")))
    }

    fn profile_lacks(&self, feature: &str, cause: Cause) -> Option<Error> {
        Some(self.device.profile()?.refuse(cause.loc, cause, self.device.missing_for(feature)?))
    }

    fn way_to(&self, version: Version) -> String {
        let env = self.device.env();
        match env.data().newest_version {
            newest if newest < version => format!("SPIR-V {version}, but {env} reads only up to {newest}"),
            _ if env.is_vulkan() => format!("SPIR-V {version} (`Options::triple(\"spirv{version}-unknown-{env}\")`)"),
            _ => format!("SPIR-V {version} (`Options::triple(\"spirv{}v{version}\")`)", self.device.pointer_bits()),
        }
    }
}
