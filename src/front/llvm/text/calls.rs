//! The syntax of calls, and of the debug records that used to be calls.

use smallvec::SmallVec;

use super::body::{BodyParser, Local};
use super::keywords::keyword;
use crate::base::Result;
use crate::front::llvm::translate::attribute::alignment;
use crate::front::llvm::translate::calls::{Assembly, Call, Callee};
use crate::front::llvm::translate::intern;
use crate::front::llvm::translate::intrinsics::Intrinsic;
use crate::front::llvm::translate::metadata::Metadata;
use crate::front::llvm::translate::operation::Value;
use crate::front::llvm::translate::symbols::GlobalValue;
use crate::ir::{Flags, Space, Type, TypeData};
use crate::tables::op;

impl<'a> BodyParser<'a, '_> {
    pub fn call(&mut self, flags: Flags) -> Result<Value> {
        self.parser.scanner.eat_word(b"spir_func");
        let mut space = None;
        let written = loop {
            space = self.parser.optional_space()?.or(space);
            match self.parser.optional_type()? {
                Some(ty) => break ty,
                None => drop(self.parser.attribute()?),
            }
        };
        let result = match self.parser.registry.type_data(written) {
            Some(&TypeData::Function { result, .. }) => result,
            _ => written,
        };
        let mut call = Call::new(self.callee(space)?, result, flags);
        let Call { arguments, metadata, alignments, .. } = &mut call;
        self.parser.scanner.expect(b'(')?;
        while self.parser.scanner.list_continues(arguments.is_empty() && metadata.is_empty(), b')')? {
            if self.parser.scanner.eat_word(b"metadata") {
                metadata.push(self.metadata_argument()?);
                continue;
            }
            let ty = self.parser.ty()?;
            if let (Some(stated), Some(slot)) = (self.argument_attributes()?, alignments.get_mut(arguments.len())) {
                *slot = Some(stated);
            }
            arguments.push(self.value(ty)?);
        }
        self.call_attributes()?;
        call.token = self.bundles()?;
        self.builder.call(&call)
    }

    fn callee(&mut self, space: Option<Space>) -> Result<Callee> {
        let registry = self.parser.registry;
        let settings = self.builder.around.settings;
        let mut start = self.parser.scanner;
        if start.peek() == b'@' {
            return Ok(match self.parser.global() {
                Ok(GlobalValue::Address(address)) => Callee::Pointer(Value::of(registry, address)),
                Ok(GlobalValue::Intrinsic(intrinsic)) => Callee::Intrinsic(intrinsic),
                // An intrinsic needs no declaration.
                Err(error) => {
                    Callee::Intrinsic(Intrinsic::named(start.name()?.text(), registry, settings).ok_or(error)?)
                }
            });
        }
        let scanner = &mut self.parser.scanner;
        if !scanner.eat_word(b"asm") {
            // With no address space written, the pointer is in the one that the data layout gives to code.
            let known =
                match (start.peek() == b'%').then(|| start.name()).transpose()?.and_then(|name| self.locals.get(&name))
                {
                    Some(Local::Value(value)) => value.ty.space(),
                    _ => None,
                };
            return self
                .value(Type::pointer(space.or(known).unwrap_or(self.parser.default_space())))
                .map(Callee::Pointer);
        }
        let has_effects = scanner.eat_word(b"sideeffect");
        while !scanner.word().is_empty() {}
        let text = intern(registry, &scanner.string()?);
        scanner.expect(b',')?;
        Ok(Callee::Assembly(Assembly { text, constraints: intern(registry, &scanner.string()?), has_effects }))
    }

    /// Reads up to an argument's value, and returns its alignment if that is stated.
    #[inline]
    fn argument_attributes(&mut self) -> Result<Option<u64>> {
        self.parser.scanner.eat_word(b"noundef");
        let mut stated = None;
        loop {
            let scanner = &self.parser.scanner;
            match scanner.peek() {
                b'"' => {}
                b'a'..=b'z' if !starts_constant(scanner.peek_word()) => {}
                _ => return Ok(stated),
            }
            stated = alignment(&[self.parser.attribute()?]).or(stated);
        }
    }

    /// Passes over the attributes after the arguments. Only a keyword or a colon shows that the next line has begun.
    #[inline]
    fn call_attributes(&mut self) -> Result<()> {
        loop {
            let scanner = &mut self.parser.scanner;
            match scanner.peek() {
                b'#' if scanner.peek_ahead(1).is_ascii_digit() => {
                    scanner.advance(1);
                    scanner.word();
                }
                b'a'..=b'z' | b'"' if keyword(scanner.peek_word()).is_none() && !scanner.is_at_label() => {
                    self.parser.attribute()?;
                }
                _ => return Ok(()),
            }
        }
    }

    /// Reads any operand bundles, and returns the convergence token. The others only inform the optimizer.
    #[inline]
    fn bundles(&mut self) -> Result<Option<Value>> {
        let mut token = None;
        let mut is_start = true;
        if self.parser.scanner.eat(b'[') {
            while self.parser.scanner.list_continues(std::mem::take(&mut is_start), b']')? {
                if *self.parser.scanner.string()? == *b"convergencectrl" {
                    self.parser.scanner.expect(b'(')?;
                    token = Some(self.typed_value()?);
                    self.parser.scanner.expect(b')')?;
                } else {
                    self.parser.scanner.skip_token()?;
                }
            }
        }
        Ok(token)
    }

    /// Reads metadata that may wrap a local value. One that is not defined yet has nothing to say.
    fn metadata_argument(&mut self) -> Result<Metadata<'a>> {
        if self.parser.scanner.peek() == b'!' {
            return self.parser.metadata();
        }
        let ty = self.parser.ty()?;
        if self.parser.scanner.peek() != b'%' {
            return self.parser.constant(ty).map(Metadata::Constant);
        }
        Ok(match self.locals.get(&self.parser.scanner.name()?) {
            Some(Local::Value(value)) => Metadata::of_value(value),
            _ => Metadata::Null,
        })
    }

    /// Reads `#dbg_value(…)` or its like, whose last operand is its location.
    pub fn debug_record(&mut self) -> Result<()> {
        let scanner = &mut self.parser.scanner;
        scanner.advance(1);
        let op = match scanner.word() {
            _ if !self.builder.around.settings.debug_info => return scanner.parenthesized().map(drop),
            b"dbg_value" | b"dbg_assign" => op::G_DEBUG_VALUE,
            b"dbg_declare" => op::G_DEBUG_DECLARE,
            _ => return scanner.parenthesized().map(drop),
        };
        scanner.expect(b'(')?;
        let mut operands = SmallVec::<[Metadata<'a>; 4]>::new();
        while self.parser.scanner.list_continues(operands.is_empty(), b')')? {
            operands.push(self.metadata_argument()?);
        }
        self.builder.debug_record(op, &operands, operands.last().and_then(Metadata::node))
    }
}

fn starts_constant(word: &[u8]) -> bool {
    match word {
        b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer" | b"splat" | b"c" => true,
        b"dso_local_equivalent" | b"no_cfi" | [b'u' | b's' | b'f', b'0', b'x', ..] => true,
        _ => keyword(word).is_some(),
    }
}
