//! Rust's names and comments, as Python spells them.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use crate::model::{Function, FunctionKind};

/// Those of Python's keywords that a name in Rust can be.
const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from global \
                        if import in is lambda nonlocal not or pass raise return try while with yield";

/// Of a function, a parameter or a field.
pub fn identifier(name: &str) -> String {
    match name {
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => format!("value{}", name.replace('0', "")),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => format!("{name}_"),
        _ => name.to_owned(),
    }
}

/// Of an enum's variant: `CrossWorkgroup` is `CROSS_WORKGROUP`.
pub fn member(name: &str) -> String {
    name.replace("NaN", "Nan").to_shouty_snake_case()
}

pub fn function(function: &Function) -> String {
    match function.kind {
        FunctionKind::Variant if function.params.is_empty() => member(&function.name),
        FunctionKind::Variant => identifier(&function.name.to_snake_case()),
        _ => identifier(&function.name),
    }
}

/// The prose of a comment, without its examples in Rust and its links.
pub fn prose(doc: &str) -> String {
    let text: String = doc.split("```").step_by(2).collect();
    let mut parts = text.trim().split("[`");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (label, rest) = part.split_once("`]").unwrap_or((part, ""));
        let after_target = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        plain += &format!("`{label}`{}", after_target.map_or(rest, |(_, after)| after));
    }
    let mut segments = plain.split("::");
    let first = segments.next().unwrap_or_default().to_owned();
    let dotted = segments.fold(first, |text, segment| {
        let (name, rest) =
            segment.split_at(segment.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(segment.len()));
        let name = if name.starts_with(char::is_uppercase) { member(name) } else { identifier(name) };
        format!("{text}.{name}{rest}")
    });
    dotted.replace(".with(", ".with_(").replace("&[", "[")
}
