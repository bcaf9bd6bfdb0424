//! MIR as text, at any stage. `docs/mir.md` is the reference.
//!
//! The text holds all of a module, so that compiling can stop after a stage and resume to the same bytes.

mod lexer;
mod parse;
mod print;

pub use self::parse::{Template, parse, parse_routine};
pub use self::print::{Printer, print, type_name};
use crate::ir::Linkage;

/// The first word of a module.
pub const MAGIC: &str = "spvisel-mir";

/// Raised when text that was valid would be refused or would change its meaning.
const VERSION: u32 = 1;

const LINKAGES: [(&str, Linkage); 5] = [
    ("internal", Linkage::Internal),
    ("external", Linkage::External),
    ("link_once", Linkage::LinkOnce),
    ("weak", Linkage::Weak),
    ("available_externally", Linkage::AvailableExternally),
];

/// Whether `text` starts, after any comments, as a MIR module does.
pub fn is_mir(text: &[u8]) -> bool {
    text[lexer::skip_blanks(text, 0)..].starts_with(MAGIC.as_bytes())
}
