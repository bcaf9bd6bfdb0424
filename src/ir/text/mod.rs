//! MIR as text, at any stage. `docs/mir.md` is the reference.
//!
//! The text holds all of a module, so that compiling can stop after a stage and resume to the same bytes.
//!
//! ```text
//! func @twice(%x: i32) -> i32 {      prints as      func @twice(%0: i32) -> i32 {
//!   %y = G_SHL %x, 1                                ^bb0:
//!   G_RET %y                                          %1: i32 = G_SHL %0, i32 1
//! }                                                   G_RET %1
//!                                                   }
//! ```

mod host;
mod lexer;
mod parse;
mod print;

pub use self::parse::{Checks, Template, parse, parse_routine};
pub use self::print::{Printer, print, type_name};
use crate::ir::Linkage;
use crate::tables::Opcode;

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

/// The opcode of this name, built in or `declared`, or a message with the nearest one.
pub fn opcode(name: &str, declared: &[Opcode]) -> Result<Opcode, String> {
    Opcode::from_name(name).or_else(|| declared.iter().copied().find(|op| op.name() == name)).ok_or_else(|| {
        let name: String = name.chars().take(80).collect();
        let distance = |op: &Opcode| strsim::levenshtein(&op.name().to_lowercase(), &name.to_lowercase());
        let nearest = Opcode::all().chain(declared.iter().copied()).min_by_key(distance).filter(|op| distance(op) <= 3);
        format!(
            "there is no opcode `{name}`{}",
            nearest.map(|op| format!("; did you mean `{op}`?")).unwrap_or_default()
        )
    })
}
