//! LLVM attributes, as both readers hand them over.

use crate::front::llvm::{Bytes, shown};
use crate::ir::Type;

/// An attribute of a function, parameter or variable.
#[derive(Clone)]
pub struct Attribute<'a> {
    pub name: Bytes<'a>,
    pub value: AttributeValue<'a>,
}

#[derive(Clone)]
pub enum AttributeValue<'a> {
    None,
    Number(u64),
    Type(Type),
    /// What LLVM prints between the parentheses.
    Spelled(Bytes<'a>),
    /// The value of a quoted attribute, which may be empty.
    Quoted(Bytes<'a>),
}

impl Attribute<'_> {
    /// Whether this is the built-in attribute `name`, and not a quoted one that looks like it.
    pub fn is(&self, name: &str) -> bool {
        *self.name == *name.as_bytes() && !matches!(self.value, AttributeValue::Quoted(_))
    }

    /// A quoted attribute's key and value, or another one's spelling and nothing.
    pub fn spelling(&self) -> (String, String) {
        let name = shown(&self.name);
        match &self.value {
            AttributeValue::None | AttributeValue::Type(_) => (name.into(), String::new()),
            AttributeValue::Number(number) => (format!("{name}({number})"), String::new()),
            AttributeValue::Spelled(text) => (format!("{name}({})", shown(text)), String::new()),
            AttributeValue::Quoted(text) => (name.into(), shown(text).into()),
        }
    }
}

/// The value of the quoted attribute `key`.
pub fn quoted<'b>(attributes: &'b [Attribute<'_>], key: &str) -> Option<&'b [u8]> {
    attributes.iter().find_map(|attribute| match &attribute.value {
        AttributeValue::Quoted(value) if *attribute.name == *key.as_bytes() => Some(&**value),
        _ => None,
    })
}

/// The value of `align`.
pub fn alignment(attributes: &[Attribute<'_>]) -> Option<u64> {
    attributes.iter().find_map(|attribute| match attribute.value {
        AttributeValue::Number(bytes) if attribute.is("align") => Some(bytes),
        _ => None,
    })
}
