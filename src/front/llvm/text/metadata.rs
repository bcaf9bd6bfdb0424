//! Metadata nodes, parsed when asked for. A node's id is the offset of its text.

use smallvec::SmallVec;

use super::dwarf::symbol_value;
use super::outline::skip_node;
use super::scanner::Scanner;
use super::{Parser, Source};
use crate::base::Result;
use crate::front::llvm::malformed;
use crate::front::llvm::translate::metadata::{Metadata, MetadataNode, MetadataSource, NodeId};
use crate::ir::Registry;

impl MetadataSource for Source<'_> {
    fn node(&self, registry: &Registry, id: NodeId) -> Result<MetadataNode<'_>> {
        Parser::new(self, registry, Scanner::new(self.text, id.0 as usize)).node()
    }
}

impl<'a> Parser<'a, '_> {
    /// Reads `!N`, or steps over a node that is written in place.
    #[inline]
    pub fn node_reference(&mut self) -> Result<NodeId> {
        let at = self.scanner.at();
        if self.scanner.peek() != b'!' || !self.scanner.peek_ahead(1).is_ascii_digit() {
            return skip_node(&mut self.scanner).map(|()| NodeId(at as u32));
        }
        let name = self.scanner.name()?;
        self.source
            .outline
            .nodes
            .get(&name)
            .map(NodeId)
            .ok_or_else(|| malformed(at, format!("`!{name}` is not defined")))
    }

    /// Like [`Parser::node_reference`], for a node that need not even exist.
    #[inline]
    pub fn skip_node_reference(&mut self) -> Result<()> {
        if self.scanner.peek_ahead(1).is_ascii_digit() {
            self.scanner.name().map(drop)
        } else {
            skip_node(&mut self.scanner)
        }
    }

    /// Reads a string, a node or a typed constant.
    pub fn metadata(&mut self) -> Result<Metadata<'a>> {
        if self.scanner.peek() != b'!' {
            self.typed_constant().map(Metadata::Constant)
        } else if self.scanner.peek_ahead(1) == b'"' {
            self.scanner.advance(1);
            self.scanner.string().map(Metadata::String)
        } else {
            self.node_reference().map(Metadata::Node)
        }
    }

    fn node(&mut self) -> Result<MetadataNode<'a>> {
        let at = self.scanner.at();
        self.scanner.expect(b'!')?;
        let kind = self.scanner.word();
        let (open, close) = if kind.is_empty() { (b'{', b'}') } else { (b'(', b')') };
        self.scanner.expect(open)?;
        let mut fields = SmallVec::new();
        while self.scanner.list_continues(fields.is_empty(), close)? {
            let mut ahead = self.scanner;
            let mut name = ahead.word();
            if ahead.eat(b':') {
                self.scanner = ahead;
            } else {
                name = b"";
            }
            fields.push((name, self.field()?));
        }
        Ok(MetadataNode { at, kind, fields })
    }

    fn field(&mut self) -> Result<Metadata<'a>> {
        match self.scanner.peek() {
            b'!' => self.metadata(),
            b'"' => self.scanner.string().map(Metadata::String),
            // The operands of a `GenericDINode`.
            b'{' if matches!(self.scanner.peek_ahead(1), b'!' | b'}') => {
                self.scanner.skip_token().map(|()| Metadata::Null)
            }
            _ if self.scanner.eat_word(b"distinct") => self.metadata(),
            _ => match self.optional_type()? {
                Some(ty) => self.constant(ty).map(Metadata::Constant),
                None => self.symbols(),
            },
        }
    }

    /// Reads a number or a symbol, or several joined by `|`.
    fn symbols(&mut self) -> Result<Metadata<'a>> {
        let mut union = None;
        loop {
            let value = match self.scanner.word() {
                [] => return Err(self.scanner.expected("a metadata operand")),
                word @ [b'0'..=b'9' | b'-', ..] => {
                    str::from_utf8(word).ok().and_then(|word| word.parse::<i128>().ok()).map(|number| number as u64)
                }
                symbol => symbol_value(symbol),
            };
            union = value.map(|value| value | union.unwrap_or(0)).or(union);
            if !self.scanner.eat(b'|') {
                return Ok(union.map_or(Metadata::Null, Metadata::Number));
            }
        }
    }
}
