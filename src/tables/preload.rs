//! The built-in files as a rule file includes them. Nearly all their records are opcodes and enumerants, of which a file
//! names a few, so it is first read with only those.

use std::collections::HashSet;

static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub fn source(name: &str) -> Option<&'static str> {
    SOURCES.iter().find(|&&(known, _)| known == name).map(|&(_, text)| text)
}

fn is_generated(name: &str) -> bool {
    name.starts_with("grammar/") && name != "grammar/classes.td"
}

/// As much of the built-in file `name` as may name an opcode or an enumerant.
pub fn naming(name: &str) -> Option<String> {
    if is_generated(name) { source(name).map(|_| String::new()) } else { pruned(name, &HashSet::new()) }
}

/// The built-in file `name` without the opcodes and enumerants that are not among `words`.
pub fn pruned(name: &str, words: &HashSet<String>) -> Option<String> {
    let text = source(name)?;
    if name != "opcodes/core.td" && !is_generated(name) {
        return Some(text.to_owned());
    }
    let mut kept = String::new();
    let mut is_dropping = false;
    let mut is_governed = false;
    for line in text.split_inclusive('\n') {
        if !line.starts_with([' ', '}']) {
            let defined = line.strip_prefix("def ").and_then(|rest| rest.split(' ').next()).filter(|&name| name != ":");
            is_dropping =
                defined.is_some_and(|name| !is_governed && !words.contains(name) && !name.starts_with("Kind_"));
        }
        is_governed = line.trim_end().ends_with(" in");
        if !is_dropping {
            kept += line;
        }
    }
    Some(kept)
}
