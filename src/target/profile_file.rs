//! Reads Khronos's Vulkan Profiles format.
//!
//! ```text
//! {"capabilities": {"device": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true}}}},
//!  "profiles": {"phone": {"api-version": "1.1.0", "capabilities": ["device"]}}}
//! ```
//!
//! is Vulkan 1.1's minimum, and `shaderInt16`. Members have one name in whichever structure they stand, so the
//! structures are flattened.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde::Deserialize;
use serde_json::Value;

use super::Env;
use super::profile::{Offer, Profile};
use crate::base::{Error, Result};
use crate::tables::profiles::NamedProfile;

#[derive(Deserialize)]
struct File {
    capabilities: BTreeMap<String, Block>,
    profiles: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Block {
    #[serde(default)]
    extensions: BTreeMap<String, Value>,
    #[serde(default)]
    features: BTreeMap<String, Value>,
    #[serde(default)]
    properties: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "api-version")]
    api_version: String,
    capabilities: Vec<Blocks>,
    /// Those that it includes.
    #[serde(default)]
    profiles: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Blocks {
    One(String),
    AnyOf(Vec<String>),
}

/// The lists of bits that are about sub-groups.
const SUBGROUP_BITS: [&str; 4] =
    ["supportedOperations", "subgroupSupportedOperations", "supportedStages", "subgroupSupportedStages"];

/// What blocks say.
#[derive(Clone, Default)]
struct Stated {
    offer: Offer,
    denied: HashSet<String>,
}

impl Stated {
    fn of(block: &Block) -> Stated {
        let mut stated = Stated::default();
        stated.offer.names.extend(block.extensions.keys().cloned());
        let mut pending: Vec<_> = block.features.iter().chain(&block.properties).collect();
        while let Some((name, value)) = pending.pop() {
            match value {
                Value::Object(members) => pending.extend(members),
                Value::Bool(true) => _ = stated.offer.names.insert(name.clone()),
                Value::Bool(false) => _ = stated.denied.insert(name.clone()),
                Value::Array(bits) if SUBGROUP_BITS.contains(&name.as_str()) => {
                    stated.offer.names.extend(bits.iter().filter_map(Value::as_str).map(String::from));
                }
                Value::Array(numbers) => {
                    let limit = |(index, number)| Some((format!("{name}[{index}]"), as_limit(number)?));
                    stated.offer.limits.extend(numbers.iter().enumerate().filter_map(limit));
                }
                _ => stated.offer.limits.extend(as_limit(value).map(|limit| (name.clone(), limit))),
            }
        }
        // Where two structures disagree, doing without is safe.
        stated.offer.names.retain(|name| !stated.denied.contains(name));
        stated
    }

    /// What a device has whichever of the two it is.
    fn or(mut self, other: Stated) -> Stated {
        self.offer.names.retain(|name| other.offer.names.contains(name));
        let lower = |name: &String, limit: &mut u32| other.offer.limits.get(name).map(|&it| *limit = it.min(*limit));
        self.offer.limits.retain(|name, limit| lower(name, limit).is_some());
        self.denied.extend(other.denied);
        self
    }

    fn add(&mut self, other: Stated) {
        self.offer.add(other.offer);
        self.denied.extend(other.denied);
    }
}

fn as_limit(number: &Value) -> Option<u32> {
    number.as_u64().map(|number| number.try_into().unwrap_or(u32::MAX))
}

fn refuse<T>(why: impl std::fmt::Display) -> Result<T> {
    Err(Error::usage(format!("this is no Vulkan profile: {why}")))
}

pub(super) fn read(text: &str, wanted: Option<&str>) -> Result<Profile> {
    let file: File = serde_json::from_str(text).or_else(refuse)?;
    let (name, entry) = file.choose(wanted)?;
    let minor = entry.api_version.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse().ok());
    let minimum = minor.and_then(Env::vulkan).and_then(|env| Some((env, NamedProfile::find(env.name())?)));
    let Some((env, minimum)) = minimum else {
        return refuse(format_args!("`{}` is no version of Vulkan", entry.api_version));
    };
    let stated = file.stated_by(name)?;
    let mut offer = Offer::of(minimum);
    offer.names.extend(stated.offer.names.iter().cloned());
    offer.add_demanded_features();
    offer.names.retain(|name| stated.offer.names.contains(name) || !stated.denied.contains(name));
    offer.limits.extend(stated.offer.limits);
    Ok(Profile::of(format!("the profile {name}"), env, offer))
}

impl File {
    fn choose(&self, wanted: Option<&str>) -> Result<(&String, &Entry)> {
        let count = self.profiles.len();
        let names = self.profiles.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        match (wanted, self.profiles.first_key_value()) {
            (_, None) => refuse("its `profiles` are empty"),
            (Some(name), _) => (self.profiles.get_key_value(name))
                .ok_or_else(|| Error::usage(format!("the file has no profile `{name}`, but {names}"))),
            (None, Some(only)) if count == 1 => Ok(only),
            _ => Err(Error::usage(format!(
                "the file holds several profiles; choose one of the {count} with `Options::device_profile_name`: {names}"
            ))),
        }
    }

    /// What the profile `first` says, with those that it includes.
    fn stated_by(&self, first: &str) -> Result<Stated> {
        let mut stated = Stated::default();
        let mut seen = HashSet::new();
        let mut pending = vec![first];
        while let Some(name) = pending.pop() {
            match (self.profiles.get(name), NamedProfile::find(name)) {
                _ if !seen.insert(name) => {}
                (Some(entry), _) => {
                    pending.extend(entry.profiles.iter().map(String::as_str));
                    for blocks in &entry.capabilities {
                        stated.add(self.stated_in(blocks)?);
                    }
                }
                (None, Some(named)) => stated.offer.add(Offer::of(named)),
                (None, None) => {
                    return Err(Error::usage(format!("`{first}` includes the profile `{name}`, which the file lacks")));
                }
            }
        }
        Ok(stated)
    }

    fn stated_in(&self, blocks: &Blocks) -> Result<Stated> {
        let block = |name: &String| match self.capabilities.get(name) {
            Some(block) => Ok(Stated::of(block)),
            None => refuse(format_args!("its `capabilities` lack `{name}`")),
        };
        match blocks {
            Blocks::One(name) => block(name),
            Blocks::AnyOf(names) => {
                let alternatives = names.iter().map(block).collect::<Result<Vec<_>>>()?;
                Ok(alternatives.into_iter().reduce(Stated::or).unwrap_or_default())
            }
        }
    }
}
