//! Attributes. Their grammar is uniform enough to read those that no LLVM has yet.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Parser;
use crate::base::Result;
use crate::front::llvm::translate::attribute::{Attribute, AttributeValue};

impl<'a> Parser<'a, '_> {
    /// Reads `word`, `word(…)`, `align N`, `word=N`, `"key"` or `"key"="value"`.
    pub fn attribute(&mut self) -> Result<Attribute<'a>> {
        let scanner = &mut self.scanner;
        if scanner.peek() == b'"' {
            let name = scanner.string()?;
            let value = if scanner.eat(b'=') { scanner.string()? } else { Cow::default() };
            return Ok(Attribute { name, value: AttributeValue::Quoted(value) });
        }
        if !scanner.peek().is_ascii_alphabetic() {
            return Err(scanner.expected("a type, a value or an attribute"));
        }
        let name = scanner.word();
        let value = match (name, scanner.peek()) {
            (b"byval" | b"sret", b'(') => {
                scanner.advance(1);
                let ty = self.ty()?;
                self.scanner.expect(b')')?;
                AttributeValue::Type(ty)
            }
            (b"align" | b"dereferenceable", b'(') => AttributeValue::Number(scanner.number_in_parentheses()?),
            (b"align" | b"cc", _) => AttributeValue::Number(scanner.number()?),
            (_, b'=') => {
                scanner.advance(1);
                AttributeValue::Number(scanner.number()?)
            }
            (_, b'(') => AttributeValue::Spelled(scanner.parenthesized()?.into()),
            _ => AttributeValue::None,
        };
        Ok(Attribute { name: name.into(), value })
    }

    /// Reads the `{ … }` of an attribute group.
    pub fn attribute_group(&mut self) -> Result<SmallVec<[Attribute<'a>; 16]>> {
        self.scanner.expect(b'{')?;
        let mut attributes = SmallVec::new();
        while !self.scanner.eat(b'}') {
            attributes.push(self.attribute()?);
        }
        Ok(attributes)
    }
}
