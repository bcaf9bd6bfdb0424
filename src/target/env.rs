//! Versions of OpenCL and Vulkan.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};
use crate::tables::Predicates;
use crate::tables::grammar::{Capability, Environment};

/// The API that will load the module, and its version: `"opencl2.0".parse()`, `"vulkan1.3".parse()`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Env(&'static Environment);

impl Env {
    /// Every environment, the oldest of each API first.
    pub fn all() -> impl Iterator<Item = Env> {
        Environment::all().iter().map(Env)
    }

    /// As `--target-env` spells it.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Whether the API is Vulkan, and not OpenCL.
    pub fn is_vulkan(self) -> bool {
        self.0.predicates.implies(Predicates::Vulkan)
    }

    /// Vulkan 1.`minor`, or the newest before it.
    pub(crate) fn vulkan(minor: u8) -> Option<Env> {
        Env::all().filter(|env| env.is_vulkan() && env.0.minor <= minor).last()
    }

    /// The oldest environment of the same API that has `capability`.
    pub(crate) fn first_with(self, capability: Capability) -> Option<Env> {
        Env::all().find(|env| env.is_vulkan() == self.is_vulkan() && env.0.capabilities.contains(capability))
    }

    pub(crate) fn data(self) -> &'static Environment {
        self.0
    }
}

impl FromStr for Env {
    type Err = Error;

    fn from_str(name: &str) -> Result<Env> {
        Env::all().find(|env| env.name() == name).ok_or_else(|| {
            let names: Vec<_> = Env::all().map(Env::name).collect();
            Error::usage(format!("unknown environment `{name}`; the environments are {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Env {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Env {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
