//! What the compiler did, and why: annotated assembly, statistics, and a page that shows every stage.
//!
//! Rules are only logged with [`Options::explain`](crate::Options::explain).

use super::Compiler;
pub use crate::workbench::explain::{Report, Rule, Stats, annotate};

/// The rules of `compiler`, by file and line.
pub fn rules(compiler: &Compiler) -> Vec<Rule> {
    Rule::list(&compiler.rules)
}
