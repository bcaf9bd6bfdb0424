//! The LLVM IR reader: text and bitcode go straight to MIR, with no tree between.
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
use crate::ir::{Module, Settings};

/// A name or a string. LLVM's are bytes in no particular encoding.
type Bytes<'a> = Cow<'a, [u8]>;

/// Turns a module's own triple into the one to compile for, with the settings that go with it.
trait Configure: FnOnce(&str) -> Result<(String, Settings)> {}
impl<F: FnOnce(&str) -> Result<(String, Settings)>> Configure for F {}

/// Reads a module of at most [`crate::base::limits::INPUT_BYTES`]. What is read of it depends on its target.
pub fn read(input: &[u8], configure: impl FnOnce(&str) -> Result<(String, Settings)>) -> Result<Module> {
    if is_bitcode(input) { bitcode::read(input, configure) } else { text::read(input, configure) }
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
