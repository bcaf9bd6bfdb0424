//! A function's body: its blocks, and what its local names stand for.

use std::mem::take;

use super::declarations::Definition;
use super::keywords::{Keyword, keyword};
use super::memo::Memo;
use super::repeats::Repeats;
use super::scanner::{Name, Scanner};
use super::symbols::Symbols;
use super::{Parser, Source};
use crate::base::{Block, Error, Result};
use crate::front::llvm::malformed;
use crate::front::llvm::translate::body::{BodyBuilder, Surroundings};
use crate::front::llvm::translate::hints::Hint;
use crate::front::llvm::translate::operation::Value;
use crate::ir::{Body, Operand, Type};
use crate::verify::Passed;

/// A high estimate of its instructions.
pub(super) fn estimated_size(definition: &Definition<'_>) -> usize {
    const BYTES_PER_INSTRUCTION: usize = 40;
    definition.body.len() / BYTES_PER_INSTRUCTION
}

#[derive(Clone, Copy)]
pub(super) enum Local {
    Value(Value),
    Block(Block),
    /// Used, but not defined yet.
    ExpectedValue(Value),
    ExpectedBlock(Block),
}

pub(super) struct BodyParser<'a, 'm> {
    pub parser: Parser<'a, 'm>,
    pub builder: BodyBuilder<'m>,
    pub locals: Symbols<'a, Local>,
    /// The number that the next unnamed value or block gets.
    next_number: u32,
    /// The offset of the first use of each name that was used before its definition.
    early_uses: Vec<usize>,
    expected_count: usize,
}

/// What is kept from one body to the next.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    memo: Option<Memo<'a>>,
    repeats: Repeats,
    passed: Passed,
    locals: Symbols<'a, Local>,
    early_uses: Vec<usize>,
}

pub(super) fn read<'a, 'm>(
    source: &'m Source<'a>,
    around: Surroundings<'m>,
    definition: &Definition<'a>,
    declared: &Memo<'a>,
    scratch: &mut Scratch<'a>,
) -> Result<Body> {
    let length = definition.body.len();
    let mut this = BodyParser {
        parser: Parser::new(source, around.registry, Scanner::new(source.text, definition.body.start + 1)),
        builder: BodyBuilder::new(around, definition.func, estimated_size(definition), &mut scratch.passed),
        locals: take(&mut scratch.locals),
        next_number: 0,
        early_uses: take(&mut scratch.early_uses),
        expected_count: 0,
    };
    this.parser.memo = scratch.memo.take().unwrap_or_else(|| declared.clone());
    this.locals.reset(length);
    this.early_uses.clear();
    for (position, name) in definition.param_names.iter().enumerate() {
        this.define_value(name.as_ref(), this.builder.param(position))?;
    }
    loop {
        this.builder.begin_instruction(this.parser.scanner.at());
        if this.parser.scanner.peek() == b'}' {
            break;
        }
        this.statement(&mut scratch.repeats)?;
    }
    this.check_end(definition.body.end)?;
    (scratch.memo, scratch.locals, scratch.early_uses) = (Some(this.parser.memo), this.locals, this.early_uses);
    this.builder.finish()
}

impl<'a> BodyParser<'a, '_> {
    /// Reads a label, an instruction or a debug record.
    #[inline(always)]
    fn statement(&mut self, repeats: &mut Repeats) -> Result<()> {
        let scanner = &mut self.parser.scanner;
        repeats.begin_line();
        let number = match scanner.peek() {
            b'%' if let Some((number, [b' ', b'=', rest @ ..])) = scanner.peek_numbered_name() => {
                scanner.resume(rest);
                Some(number)
            }
            b'%' => {
                let name = scanner.name()?;
                scanner.expect(b'=')?;
                return self.parse_instruction(Some(&name), repeats);
            }
            b'#' => return self.enter_block().and_then(|()| self.debug_record()),
            b'"' | b'0'..=b'9' => return self.label(),
            _ => None,
        };
        match (self.repeat(repeats)?, number) {
            (Some(value), None) if value.ty.is_void() => Ok(()),
            (Some(value), Some(number)) if !value.ty.is_void() && self.locals.try_add(number, Local::Value(value)) => {
                self.next_number = number + 1;
                Ok(())
            }
            (Some(value), _) => self.define_result(number.map(Name::Number).as_ref(), value),
            (None, _) => self.parse_instruction(number.map(Name::Number).as_ref(), repeats),
        }
    }

    /// Reads from an instruction's keyword on, or a label that looks like a keyword.
    #[inline(never)]
    fn parse_instruction(&mut self, name: Option<&Name<'a>>, repeats: &mut Repeats) -> Result<()> {
        let scanner = &mut self.parser.scanner;
        let start = *scanner;
        let word = scanner.word();
        if name.is_none() && scanner.peek() == b':' {
            *scanner = start;
            return self.label();
        }
        let keyword = keyword(word).ok_or_else(|| start.expected("an instruction"))?;
        if let Keyword::UseListOrder = keyword {
            return self.use_list_order();
        }
        self.enter_block()?;
        let value = self.instruction(keyword)?;
        let has_hints = self.parser.scanner.peek() == b',' && self.attachments()?;
        if !has_hints {
            self.remember(repeats, start, value);
        }
        self.define_result(name, value)
    }

    fn define_result(&mut self, name: Option<&Name<'a>>, value: Value) -> Result<()> {
        match (name, value.ty) {
            (None, Type::VOID) => Ok(()),
            (Some(name), Type::VOID) => {
                Err(self.builder.site.error(format!("`%{name}` names an instruction that has no result")))
            }
            _ => self.define_value(name, value),
        }
    }

    fn label(&mut self) -> Result<()> {
        let name = self.parser.scanner.bare_name()?;
        self.parser.scanner.expect(b':')?;
        self.define_block(&name)
    }

    /// Starts a block with no label, if the last one has ended.
    #[inline]
    pub fn enter_block(&mut self) -> Result<()> {
        if self.builder.is_in_block() { Ok(()) } else { self.define_block(&Name::Number(self.next_number)) }
    }

    /// Passes over a directive that only LLVM's own tests care for.
    fn use_list_order(&mut self) -> Result<()> {
        while !self.parser.scanner.eat(b',') {
            self.parser.scanner.skip_token()?;
        }
        self.parser.scanner.skip_token()
    }

    /// Says whether any of them meant something that a repeat of the line would lose. It keeps the flag of `!fpmath`.
    fn attachments(&mut self) -> Result<bool> {
        let inst = self.builder.current();
        let mut has_hints = false;
        while self.parser.scanner.eat(b',') {
            if self.parser.scanner.peek() != b'!' {
                return Err(self.parser.scanner.expected("metadata, such as `!dbg !7`"));
            }
            let hint = Hint::named(&self.parser.scanner.metadata_name(), self.builder.around.settings);
            has_hints |= hint.is_some_and(|hint| hint != Hint::MaxError);
            match hint.zip(inst) {
                Some((hint, inst)) => self.builder.attach(inst, hint, self.parser.node_reference()?)?,
                None => self.parser.skip_node_reference()?,
            }
        }
        Ok(has_hints)
    }

    #[inline(always)]
    fn define(&mut self, name: &Name<'a>, local: Local) -> Option<Local> {
        if let Name::Number(number) = *name {
            self.next_number = number.wrapping_add(1);
        }
        self.locals.insert(name, local)
    }

    #[inline(always)]
    fn define_value(&mut self, name: Option<&Name<'a>>, value: Value) -> Result<()> {
        let unnamed = Name::Number(self.next_number);
        let name = name.unwrap_or(&unnamed);
        match self.define(name, Local::Value(value)) {
            None => Ok(()),
            Some(Local::ExpectedValue(placeholder)) => {
                self.expected_count -= 1;
                self.builder.resolve_placeholder(placeholder, value)
            }
            Some(earlier) => Err(self.clash(name, earlier)),
        }
    }

    fn define_block(&mut self, name: &Name<'a>) -> Result<()> {
        let block = match self.locals.get(name) {
            None => self.builder.create_block(),
            Some(Local::ExpectedBlock(block)) => {
                self.expected_count -= 1;
                block
            }
            Some(earlier) => return Err(self.clash(name, earlier)),
        };
        self.define(name, Local::Block(block));
        self.builder.begin_block(block)
    }

    #[cold]
    fn clash(&self, name: &Name<'_>, earlier: Local) -> Error {
        self.builder.site.error(match earlier {
            Local::Value(_) | Local::Block(_) => format!("`%{name}` is defined twice"),
            _ => format!("`%{name}` is used both as a value and as a label"),
        })
    }

    fn expect(&mut self, name: &Name<'a>, at: usize, local: Local) {
        self.locals.insert(name, local);
        self.early_uses.push(at);
        self.expected_count += 1;
    }

    /// A stand-in for a numbered value, or with a void `ty` a label, if this is the first that is heard of it.
    #[inline(never)]
    pub fn use_early(&mut self, number: u32, ty: Type, at: usize) -> Option<Operand> {
        let name = Name::Number(number);
        self.locals.get(&name).is_none().then(|| match ty {
            Type::VOID => self.expect_block(&name, at).into(),
            _ => self.expect_value(&name, ty, at).operand,
        })
    }

    fn expect_value(&mut self, name: &Name<'a>, ty: Type, at: usize) -> Value {
        let placeholder = self.builder.placeholder(ty);
        self.expect(name, at, Local::ExpectedValue(placeholder));
        placeholder
    }

    fn expect_block(&mut self, name: &Name<'a>, at: usize) -> Block {
        let block = self.builder.create_block();
        self.expect(name, at, Local::ExpectedBlock(block));
        block
    }

    pub fn typed_value(&mut self) -> Result<Value> {
        let ty = self.parser.ty()?;
        self.value(ty)
    }

    /// Reads a value, which must have the type that was written before it.
    #[inline(always)]
    pub fn value(&mut self, ty: Type) -> Result<Value> {
        let scanner = &mut self.parser.scanner;
        if scanner.peek() == b'%'
            && let Some((number, rest)) = scanner.peek_numbered_name()
            && let Some(&Local::Value(value)) = self.locals.get_numbered(number)
            && value.ty == ty
        {
            scanner.resume(rest);
            return Ok(value);
        }
        self.any_value(ty)
    }

    #[inline(never)]
    fn any_value(&mut self, ty: Type) -> Result<Value> {
        if self.parser.scanner.peek() != b'%' {
            return self.parser.constant(ty).map(|constant| Value { operand: constant.into(), ty });
        }
        let at = self.parser.scanner.at();
        let name = self.parser.scanner.name()?;
        // A repeat fills in only numbers. A word may stand for a constant here and for anything in another function.
        self.builder.saw_context |= matches!(name, Name::Text(_));
        match self.locals.get(&name) {
            Some(Local::Value(value) | Local::ExpectedValue(value)) if value.ty == ty => Ok(value),
            known => self.unknown_value(&name, known, ty, at),
        }
    }

    fn unknown_value(&mut self, name: &Name<'a>, known: Option<Local>, ty: Type, at: usize) -> Result<Value> {
        let site = self.parser.site(at);
        match known {
            None => Ok(self.expect_value(name, ty, at)),
            Some(Local::Value(value) | Local::ExpectedValue(value)) => {
                let found = site.name(value.ty);
                let expected = site.name(ty);
                Err(site.error(format!("type mismatch: `%{name}` is {found}, but {expected} is expected")))
            }
            Some(_) => Err(site.error(format!("`%{name}` is a label, not a value"))),
        }
    }

    pub fn block(&mut self) -> Result<Block> {
        let at = self.parser.scanner.at();
        if self.parser.scanner.peek() != b'%' {
            return Err(self.parser.scanner.expected("the name of a block"));
        }
        let name = self.parser.scanner.name()?;
        match self.locals.get(&name) {
            Some(Local::Block(block) | Local::ExpectedBlock(block)) => Ok(block),
            Some(_) => Err(malformed(at, format!("`%{name}` is a value, not a label"))),
            None => Ok(self.expect_block(&name, at)),
        }
    }

    /// At the closing brace: checks that the outline ended the body here too, and that all names have been defined.
    fn check_end(&self, end: usize) -> Result<()> {
        let mut after = self.parser.scanner;
        after.advance(1);
        if after.at() != end {
            return Err(self.parser.scanner.error("this `}` does not match the `{` of its function"));
        }
        if self.expected_count > 0 {
            for &at in &self.early_uses {
                let name = Scanner::new(self.parser.source.text, at).name()?;
                if let Some(Local::ExpectedValue(_) | Local::ExpectedBlock(_)) = self.locals.get(&name) {
                    return Err(malformed(at, format!("`%{name}` is not defined")));
                }
            }
        }
        Ok(())
    }
}
