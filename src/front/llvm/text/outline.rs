//! The first pass over a module: finds where each top-level definition is, without reading any.
//!
//! With the outline, a forward reference is a look-up, function bodies can be read in any order,
//! and metadata that nothing asks for is never parsed.

use std::ops::Range;

use super::scanner::{Name, Scanner};
use super::search::from_next_landmark;
use super::symbols::Symbols;
use crate::base::Result;
use crate::front::llvm::translate::metadata::{Attachment, NodeId};
use crate::front::llvm::{Bytes, malformed, unsupported};

/// A variable, alias or function.
pub(super) struct GlobalOutline<'a> {
    pub name: Name<'a>,
    pub kind: GlobalKind,
    /// Where the definition starts.
    pub at: usize,
    /// What follows `=`, `declare` or `define`, up to the body.
    pub header: Range<usize>,
}

pub(super) enum GlobalKind {
    Variable,
    Alias,
    Function { body: Option<Range<usize>> },
}

/// Where everything in a module is.
pub(super) struct Outline<'a> {
    pub triple: Option<(usize, Bytes<'a>)>,
    pub data_layout: Option<(usize, Bytes<'a>)>,
    /// Each named type, with the offset of what follows `type`.
    pub types: Vec<(Name<'a>, usize)>,
    pub type_indices: Symbols<'a, u32>,
    pub globals: Vec<GlobalOutline<'a>>,
    pub global_indices: Symbols<'a, u32>,
    /// Each group's number, with the offset of its `{`.
    pub attribute_groups: Vec<(u64, usize)>,
    /// The offset of the `!` that opens each numbered node.
    pub nodes: Symbols<'a, u32>,
    pub named_metadata: Vec<Attachment<'a>>,
}

impl<'a> Outline<'a> {
    /// Outlines the module that starts at offset `start`.
    pub fn scan(text: &'a [u8], start: usize) -> Result<Self> {
        let mut outline = Outline {
            triple: None,
            data_layout: None,
            types: Vec::new(),
            type_indices: Symbols::new(text.len()),
            globals: Vec::new(),
            global_indices: Symbols::new(text.len()),
            attribute_groups: Vec::new(),
            nodes: Symbols::new(text.len()),
            named_metadata: Vec::new(),
        };
        let scanner = &mut Scanner::new(text, start);
        while !scanner.is_at_end() {
            match scanner.peek() {
                b'!' => outline.metadata(scanner)?,
                b'%' => outline.named_type(scanner)?,
                b'@' => outline.variable(scanner)?,
                // Comdats and link-time summaries concern native linkers only.
                b'$' | b'^' => {
                    scanner.name()?;
                    scanner.expect(b'=')?;
                    skip_definition(scanner)?;
                }
                _ => outline.keyword_definition(scanner)?,
            }
        }
        Ok(outline)
    }

    fn keyword_definition(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let start = *scanner;
        match scanner.word() {
            b"define" => self.function(scanner, start.at(), true)?,
            b"declare" => self.function(scanner, start.at(), false)?,
            b"attributes" => {
                scanner.expect(b'#')?;
                let number = scanner.number()?;
                scanner.expect(b'=')?;
                self.attribute_groups.push((number, scanner.at()));
                scanner.skip_token()?;
            }
            b"target" => {
                let property = if scanner.eat_word(b"datalayout") {
                    &mut self.data_layout
                } else {
                    scanner.expect_word(b"triple")?;
                    &mut self.triple
                };
                scanner.expect(b'=')?;
                *property = Some((scanner.at(), scanner.string()?));
            }
            b"module" => {
                scanner.expect_word(b"asm")?;
                if !scanner.string()?.is_empty() {
                    return Err(unsupported(start.at(), "module-level inline assembly"));
                }
            }
            b"source_filename" | b"deplibs" | b"uselistorder" | b"uselistorder_bb" => skip_definition(scanner)?,
            _ => return Err(start.expected("a definition, such as `define` or `@name =`")),
        }
        Ok(())
    }

    fn metadata(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let at = scanner.at();
        if scanner.peek_ahead(1).is_ascii_digit() {
            let name = scanner.name()?;
            scanner.expect(b'=')?;
            scanner.eat_word(b"distinct");
            if self.nodes.insert(&name, scanner.at() as u32).is_some() {
                return Err(malformed(at, format!("`!{name}` is defined twice")));
            }
        } else {
            let name = scanner.metadata_name();
            scanner.expect(b'=')?;
            self.named_metadata.push((name, NodeId(scanner.at() as u32)));
        }
        // As LLVM prints it, a node is the rest of its line.
        if let [b'!', b'{', inside @ ..] | [b'!', inside @ ..] = scanner.rest()
            && let Some(rest @ [b'\n', b'!' | b'\n', ..]) = from_next_landmark(inside)
            && matches!(inside[..inside.len() - rest.len()], [.., b'}' | b')'])
        {
            scanner.resume(rest);
            return Ok(());
        }
        skip_node(scanner)
    }

    fn named_type(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let at = scanner.at();
        let name = scanner.name()?;
        scanner.expect(b'=')?;
        scanner.expect_word(b"type")?;
        if self.type_indices.insert(&name, self.types.len() as u32).is_some() {
            return Err(malformed(at, format!("the type `%{name}` is defined twice")));
        }
        self.types.push((name, scanner.at()));
        skip_definition(scanner)
    }

    fn variable(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let at = scanner.at();
        let name = scanner.name()?;
        scanner.expect(b'=')?;
        let start = scanner.at();
        let kind = loop {
            match scanner.peek_word() {
                b"global" | b"constant" => break GlobalKind::Variable,
                b"alias" => break GlobalKind::Alias,
                b"ifunc" => return Err(unsupported(scanner.at(), "an `ifunc`")),
                [] if scanner.peek() != b'(' => return Err(scanner.expected("`global`, `constant` or `alias`")),
                _ => scanner.skip_token()?,
            }
        };
        skip_definition(scanner)?;
        self.add_global(GlobalOutline { name, kind, at, header: start..scanner.at() })
    }

    fn function(&mut self, scanner: &mut Scanner<'a>, at: usize, has_body: bool) -> Result<()> {
        let start = scanner.at();
        if let Some(rest @ [b'@', ..]) = from_next_landmark(scanner.rest()) {
            scanner.resume(rest);
        }
        while scanner.peek() != b'@' {
            if is_at_definition(scanner) {
                return Err(scanner.expected("the function's name"));
            }
            skip_item(scanner)?;
        }
        let name = scanner.name()?;
        skip_printed_header(scanner, has_body);
        while !(has_body && scanner.peek() == b'{' || is_at_definition(scanner)) {
            skip_item(scanner)?;
        }
        let header = start..scanner.at();
        let mut body = None;
        if has_body {
            if scanner.peek() != b'{' {
                return Err(scanner.expected("`{` and the function's body"));
            }
            scanner.skip_body()?;
            body = Some(header.end..scanner.at());
        }
        self.add_global(GlobalOutline { name, kind: GlobalKind::Function { body }, at, header })
    }

    fn add_global(&mut self, global: GlobalOutline<'a>) -> Result<()> {
        if self.global_indices.insert(&global.name, self.globals.len() as u32).is_some() {
            return Err(malformed(global.at, format!("`@{}` is defined twice", global.name)));
        }
        self.globals.push(global);
        Ok(())
    }
}

/// Moves past `!{…}` or `!DIKind(…)`.
pub(super) fn skip_node(scanner: &mut Scanner<'_>) -> Result<()> {
    scanner.expect(b'!')?;
    scanner.word();
    match scanner.peek() {
        b'{' | b'(' => scanner.skip_token(),
        _ => Err(scanner.expected("a metadata node")),
    }
}

/// Moves from a function's name to the end of its header, if that is the rest of the line, as LLVM prints it.
fn skip_printed_header(scanner: &mut Scanner<'_>, has_body: bool) {
    let Some(rest) = from_next_landmark(scanner.rest()) else { return };
    let header = &scanner.rest()[..scanner.rest().len() - rest.len()];
    let mut ahead = *scanner;
    ahead.resume(rest);
    let is_whole = match rest {
        // Any other brace would open a type or a node.
        [b'{', b'\n' | b'\r', ..] => has_body && matches!(header, [.., b')' | b'0'..=b'9', b' ']),
        [b'\n', ..] => !has_body && is_at_definition(&ahead),
        _ => false,
    };
    if is_whole {
        *scanner = ahead;
    }
}

/// Moves past a token or group, taking a sigil together with what it marks.
fn skip_item(scanner: &mut Scanner<'_>) -> Result<()> {
    if matches!(scanner.peek(), b'%' | b'@' | b'!' | b'#') {
        scanner.advance(1);
    }
    scanner.skip_token()
}

/// Line breaks mean nothing in LLVM IR: a definition ends where the next one starts.
fn skip_definition(scanner: &mut Scanner<'_>) -> Result<()> {
    while !is_at_definition(scanner) {
        skip_item(scanner)?;
    }
    Ok(())
}

fn is_at_definition(scanner: &Scanner<'_>) -> bool {
    let mut ahead = *scanner;
    match scanner.peek() {
        b'!' => !ahead.metadata_name().is_empty() && ahead.peek() == b'=',
        b'%' | b'@' | b'$' | b'^' => ahead.name().is_ok() && ahead.peek() == b'=',
        _ => match ahead.word() {
            b"define" | b"declare" | b"attributes" | b"source_filename" => true,
            b"deplibs" | b"uselistorder" | b"uselistorder_bb" => true,
            b"module" => ahead.peek() != b':',
            b"target" => ahead.peek() != b'(',
            _ => scanner.is_at_end(),
        },
    }
}
