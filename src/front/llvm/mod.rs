//! The LLVM IR reader: text and bitcode go straight to MIR, with no tree between.
//!
//! ```text
//! %p = getelementptr float, ptr %a, i64 %i    becomes    %p = G_GEP %a, f32, %i
//! ```
//!
//! `text` and `bitcode` know the two encodings, and `translate` knows what they mean.

mod bitcode;
mod foreign;
mod text;
mod translate;

use std::borrow::Cow;

pub use self::bitcode::is_bitcode;
pub use self::foreign::by_signature as foreign_reason;
use crate::base::{Error, Loc, Result};
use crate::ir::Module;
use crate::tables::Rules;
use crate::tables::grammar::ExtensionSet;
use crate::tables::schema::RuleTable;

/// A name or a string. LLVM's are bytes in no particular encoding.
type Bytes<'a> = Cow<'a, [u8]>;

/// What to read besides the code. The device is no part of it, so what has been read can be compiled for any.
pub struct Settings<'a> {
    /// It overrides the module's own.
    pub triple: Option<&'a str>,
    pub rules: &'a Rules,
    pub intrinsics: &'a RuleTable,
    pub raisings: &'a RuleTable,
    /// Those that the user has named. A hint that only another could carry is not worth the time to read it.
    pub extensions: ExtensionSet,
    /// An unknown intrinsic with one of these prefixes is a function like any other.
    pub imported_intrinsics: &'a [String],
    pub auxdata: bool,
    pub debug_info: bool,
    pub explain: bool,
    pub parallel: bool,
}

/// Reads a module of at most [`crate::base::limits::INPUT_BYTES`].
pub fn read(input: &[u8], settings: &Settings) -> Result<Module> {
    if is_bitcode(input) { bitcode::read(input, settings) } else { text::read(input, settings) }
}

fn shown(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

#[cold]
fn malformed(at: usize, message: impl Into<String>) -> Error {
    Error::malformed(Loc::at(at), message)
}

#[cold]
fn unsupported(at: usize, what: &str) -> Error {
    Error::unsupported(Loc::at(at), format!("{what} cannot be compiled to SPIR-V"))
}

#[cold]
fn past_limit(at: usize, limit: &str) -> Error {
    Error::limit(Loc::at(at), format!("past a limit: {limit}"))
}
