//! What LLVM IR means in MIR. The text and the bitcode reader only decode; both call this module to build.
//!
//! `cmpxchg`, for one, becomes `G_ATOMIC_CMPXCHG`, `G_ICMP_EQ`, and a `G_CONSTRUCT` of the two.

pub(super) mod attribute;
pub(super) mod body;
pub(super) mod builtin_types;
pub(super) mod calls;
pub(super) mod constants;
mod data_layout;
mod debug;
mod decorations;
mod entry_points;
pub(super) mod hints;
mod image_access;
pub(super) mod intrinsics;
pub(super) mod lines;
mod matrices;
mod max_error;
pub(super) mod memory;
mod memory_types;
pub(super) mod metadata;
pub(super) mod module;
mod nvvm;
pub(super) mod operation;
mod relayout;
pub(super) mod source_target;
mod special_globals;
pub(super) mod symbols;
pub(super) mod types;
pub(super) mod unsupported;

use crate::base::{Error, Loc, Result, Str};
use crate::front::llvm::{malformed, shown};
use crate::ir::{Registry, Type};

pub(super) const EXCEPTIONS: &str = "exception handling (`invoke`, `landingpad` and their like)";
pub(super) const INDIRECT_BRANCHES: &str = "a branch to a computed address (`indirectbr`, `callbr`, `blockaddress`)";

/// A place in the input to blame, with the registry to explain types by.
#[derive(Clone, Copy)]
pub struct Site<'r> {
    pub registry: &'r Registry,
    pub at: usize,
}

impl Site<'_> {
    pub fn loc(self) -> Loc {
        Loc::at(self.at)
    }

    #[cold]
    pub fn error(self, message: impl Into<String>) -> Error {
        malformed(self.at, message)
    }

    /// How a message shows `ty`.
    pub fn name(self, ty: Type) -> String {
        format!("`{}`", types::spelling(self.registry, ty))
    }

    #[inline]
    pub fn expect_type(self, found: Type, expected: Type) -> Result<()> {
        if found == expected { Ok(()) } else { Err(self.mismatch(found, &self.name(expected))) }
    }

    /// Checks a property of the type `found`, which `expected` describes.
    #[inline]
    pub fn require(self, holds: bool, found: Type, expected: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.mismatch(found, expected)) }
    }

    #[cold]
    fn mismatch(self, found: Type, expected: &str) -> Error {
        self.error(format!("type mismatch: expected {expected}, found {}", self.name(found)))
    }
}

/// Interns LLVM's bytes as a SPIR-V string, which is UTF-8 and ends at a zero.
pub(super) fn intern(registry: &Registry, bytes: &[u8]) -> Str {
    match str::from_utf8(bytes) {
        Ok(text) if !bytes.contains(&0) => registry.intern_str(text),
        _ => registry.intern_str(&shown(bytes).replace('\0', "\u{fffd}")),
    }
}
