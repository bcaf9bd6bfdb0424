//! What one device has, or a family of them, in Vulkan's own names; and what that leaves of an environment.
//!
//! ```text
//! vulkan1.3 without shaderInt64    lacks the capabilities Int64 and Int64Atomics, so i64 is no legal type
//! ```

use std::fmt::{self, Display};

use hashbrown::{HashMap, HashSet};

use super::{Env, profile_file};
use crate::base::{Error, Loc, Result};
use crate::tables::grammar::{CapabilitySet, Extension, ExtensionSet};
use crate::tables::profiles::{ALTERNATIVES, DEMANDED_FEATURES, NamedProfile, OPENCL_NEEDS, PROFILES, VULKAN_NEEDS};
use crate::tables::{DeclaredDevice, Predicates};

/// Features, extensions, properties and limits.
#[derive(Clone, Default, Debug)]
pub struct Offer {
    pub names: HashSet<String>,
    pub limits: HashMap<String, u32>,
}

impl Offer {
    /// Adds `other`. Of two limits the higher counts.
    pub(super) fn add(&mut self, other: Offer) {
        self.names.extend(other.names);
        for (name, limit) in other.limits {
            self.limits.entry(name).and_modify(|known| *known = limit.max(*known)).or_insert(limit);
        }
    }

    pub(super) fn add_demanded_features(&mut self) {
        for &(extension, feature) in &DEMANDED_FEATURES {
            if self.names.contains(extension) {
                self.names.insert(feature.into());
            }
        }
    }

    pub(super) fn of(named: &NamedProfile) -> Offer {
        let mut offer = Offer::default();
        named.bases.iter().filter_map(|&base| NamedProfile::find(base)).for_each(|base| offer.add(Offer::of(base)));
        offer.names.extend(named.offers.iter().map(|&name| name.to_owned()));
        offer.limits.extend(named.limits.iter().map(|&(name, limit)| (name.to_owned(), limit)));
        offer.add_demanded_features();
        offer
    }
}

/// What is known of the device that will run a module.
#[derive(Debug)]
pub struct Profile {
    /// What messages call it.
    title: String,
    /// The newest that it runs.
    env: Env,
    offer: Offer,
    predicates: Predicates,
    without: &'static [(&'static str, &'static str)],
}

/// What a profile lacks of an environment.
#[derive(Debug)]
pub(super) struct Lacks {
    /// For each cause that it does not meet, the feature that is missing.
    pub missing: HashMap<&'static str, String>,
    pub capabilities_left: CapabilitySet,
    pub extensions_left: ExtensionSet,
    pub predicates: Predicates,
}

impl Profile {
    /// `profile` is a name, or the text of a file. `name` chooses among the profiles of a file.
    pub fn new(profile: &str, name: Option<&str>) -> Result<Profile> {
        let text = profile.trim_start_matches('\u{feff}').trim();
        if text.starts_with(['{', '[']) {
            return profile_file::read(text, name);
        }
        let named = NamedProfile::find(text).and_then(|named| Some((named, named.env.parse().ok()?)));
        let Some((named, env)) = named else {
            let typed: String = text.lines().next().unwrap_or_default().chars().take(80).collect();
            let names: Vec<_> = PROFILES.iter().map(|profile| profile.name).collect();
            let names = names.join(", ");
            return Err(Error::usage(format!("`{typed}` is neither a profile's JSON nor one of the names {names}")));
        };
        if let Some(name) = name {
            return Err(Error::usage(format!("`{text}` is one profile, and no file to find `{name}` in")));
        }
        let profile = Profile::of(format!("the profile {}", named.name), env, Offer::of(named));
        Ok(Profile { predicates: named.predicates, without: named.without, ..profile })
    }

    /// One of a rule file.
    pub fn declared(device: &DeclaredDevice) -> Result<Profile> {
        let mut base = Profile::new(&device.base, None)?;
        base.offer.names.extend(device.offers.iter().cloned());
        base.offer.add_demanded_features();
        base.offer.names.retain(|name| !device.lacks.contains(name));
        base.offer.limits.extend(device.limits.iter().cloned());
        let predicates = base.predicates.with(device.predicates);
        Ok(Profile { title: format!("the profile {}", device.name), predicates, ..base })
    }

    pub fn of(title: String, env: Env, offer: Offer) -> Profile {
        Profile { title, env, offer, predicates: Predicates::default(), without: &[] }
    }

    /// The environment to compile for: the older of its own and the one that is `wanted`.
    pub fn env_for(&self, wanted: Option<Env>) -> Result<Env> {
        match wanted {
            Some(env) if env.is_vulkan() != self.env.is_vulkan() => {
                Err(Error::usage(format!("{} is for {}, so the target cannot be {env}", self.title, self.env)))
            }
            Some(env) if env.name() < self.env.name() => Ok(env),
            _ => Ok(self.env),
        }
    }

    /// A member of `VkPhysicalDeviceLimits`, such as `maxComputeWorkGroupSize[0]`.
    pub fn limit(&self, name: &str) -> Option<u32> {
        self.offer.limits.get(name).copied()
    }

    /// Says that `what` needs a feature that is `missing`.
    pub fn refuse(&self, loc: Loc, what: impl Display, missing: &str) -> Error {
        Error::unsupported(loc, format!("{what} needs {missing}, which {} lacks", self.title))
    }

    /// For each cause that it does not meet in `env`, the first thing that is missing.
    fn missing_in(&self, env: Env) -> HashMap<&'static str, String> {
        let lacks = |name: &&str| !name.is_empty() && !self.offer.names.contains(*name);
        let mut found = self.without.to_vec();
        if env.is_vulkan() {
            for need in VULKAN_NEEDS.iter().filter(|need| !need.cause.starts_with("VK_")) {
                let extension = if env.data().minor < need.core_since { need.extension } else { "" };
                found.extend(
                    [need.feature, need.property, extension].into_iter().find(lacks).map(|it| (need.cause, it)),
                );
            }
        } else {
            found.extend(OPENCL_NEEDS.iter().filter(|(_, name)| lacks(name)));
        }
        let without_any = ALTERNATIVES.iter().filter(|(_, any_of)| env.is_vulkan() && any_of.iter().all(lacks));
        let mut missing: HashMap<_, _> = without_any.map(|&(cause, any_of)| (cause, any_of.join(" or "))).collect();
        missing.extend(found.into_iter().rev().map(|(cause, name)| (cause, name.to_owned())));
        for capability in env.data().capabilities.iter() {
            if let Some(name) = capability.implied().iter().find_map(|implied| missing.get(implied.name())).cloned() {
                missing.entry(capability.name()).or_insert(name);
            }
        }
        missing
    }

    pub(super) fn lacks_in(&self, env: Env) -> Lacks {
        let data = env.data();
        let mut missing = self.missing_in(env);
        // Rules ask for an extension to learn that its instructions are there, for each type that the device has.
        let fma = [("OpFmaKHR f16", "Float16"), ("OpFmaKHR f32", "Shader"), ("OpFmaKHR f64", "Float64")];
        for extension in data.extensions.iter() {
            let brought = extension.capabilities().intersection(&data.capabilities);
            let cause = match extension {
                Extension::SPV_KHR_fma => {
                    fma.iter().find(|it| missing.contains_key(it.0) && !missing.contains_key(it.1)).map(|it| it.0)
                }
                _ if brought.iter().all(|it| missing.contains_key(it.name())) => {
                    brought.iter().next().map(|it| it.name())
                }
                _ => None,
            };
            if let Some(name) = cause.and_then(|cause| missing.get(cause)).cloned() {
                missing.entry(extension.name()).or_insert(name);
            }
        }
        let unmet = Predicates::NAMES.iter().enumerate().filter(|(_, name)| missing.contains_key(**name));
        let predicates = unmet.fold(data.predicates, |all, (number, _)| all.with(Predicates::one(number, false)));
        Lacks {
            capabilities_left: data.capabilities.iter().filter(|it| !missing.contains_key(it.name())).collect(),
            extensions_left: data.extensions.iter().filter(|it| !missing.contains_key(it.name())).collect(),
            predicates: predicates.with(self.predicates),
            missing,
        }
    }
}

impl Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}
