//! Finds the rules for an intrinsic of LLVM: `llvm.fabs.v4f32` has those of `llvm.fabs`.

use std::ops::Range;

use crate::base::{Error, Loc};
use crate::tables::schema::{Rule, RuleTable};

/// The name of a `G_INTRINSIC` that stands for inline assembly starts so, and goes on with the text.
pub const INLINE_PTX: &str = "ptx ";

pub fn span_of_intrinsic(table: &RuleTable, name: &str) -> Range<usize> {
    // A part of the name proper may look like a type, as in `llvm.foo.i8packed.i32`.
    let shortest = without_types(name).len();
    let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
    let keys = ends.filter(|&end| end >= shortest).take(3).map(|end| &name[..end]);
    keys.map(|key| table.span_of(key)).filter(|span| !span.is_empty()).last().unwrap_or(0..0)
}

/// An intrinsic's name without the types that tell its overloads apart.
pub fn without_types(name: &str) -> &str {
    let is_type = |part: &str| {
        let has_number =
            |prefix: &&str| part.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
        ["i", "f", "bf", "p", "v", "nxv", "a"].iter().any(has_number)
            || ["s_", "sl_", "f_", "tspirv"].iter().any(|prefix| part.starts_with(prefix))
    };
    // NVPTX has names that start like a type, as `llvm.nvvm.f2i.rz` does.
    let start = if name.starts_with("llvm.nvvm.") { "llvm.nvvm.".len() } else { 0 };
    let mut ends = name.match_indices('.').map(|(end, _)| end).filter(|&end| end >= start);
    ends.find(|&end| is_type(&name[end + 1..])).map_or(name, |end| &name[..end])
}

/// For a call that none of the intrinsic's `rules` takes.
pub fn refusal(name: &str, rules: &[Rule], loc: Loc) -> Error {
    if let Some(text) = name.strip_prefix(INLINE_PTX) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        return Error::unsupported(loc, format!("the inline PTX `{text}` cannot be compiled to SPIR-V"));
    }
    let why = if rules.is_empty() { "" } else { ", with these types and modes," };
    Error::unsupported(loc, format!("the intrinsic `{name}`{why} cannot be compiled to SPIR-V"))
}
