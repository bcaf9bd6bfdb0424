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
use crate::context::Settings;
use crate::entity::Loc;
use crate::error::{Error, Result};
use crate::limits;
use crate::mir::Module;

/// A name or a string. LLVM's are bytes in no particular encoding.
type Bytes<'a> = Cow<'a, [u8]>;

/// Reads a module. `settings_for` is given its triple, since what is read depends on the target.
pub fn read(input: &[u8], settings_for: impl FnOnce(&str) -> Result<Settings>) -> Result<(Module, Settings)> {
    if input.len() > limits::INPUT_BYTES {
        return Err(Error::limit(Loc::UNKNOWN, format!("an input may have {} bytes", limits::INPUT_BYTES)));
    }
    if let Some(reason) = foreign_reason(input) {
        return Err(Error::malformed(Loc::UNKNOWN, reason));
    }
    if is_bitcode(input) { bitcode::read(input, settings_for) } else { text::read(input, settings_for) }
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
