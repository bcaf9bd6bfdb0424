//! The syntax of each instruction but `call`, from after its keyword.

use smallvec::SmallVec;

use super::Parser;
use super::body::BodyParser;
use super::keywords::Keyword;
use super::operations::Operands;
use crate::base::{Block, Result};
use crate::front::llvm::translate::body::BodyBuilder;
use crate::front::llvm::translate::memory::{ATOMIC_UPDATES, Access, Atomicity, scope_named};
use crate::front::llvm::translate::operation::Value;
use crate::ir::{Flags, Type};

impl<'a, 'm> Operands<'a, 'm> for BodyParser<'a, 'm> {
    fn parser(&mut self) -> &mut Parser<'a, 'm> {
        &mut self.parser
    }

    #[inline(always)]
    fn operand(&mut self, implied: Option<Type>) -> Result<Value> {
        if let Some(ty) = implied { self.value(ty) } else { self.typed_value() }
    }
}

impl BodyParser<'_, '_> {
    #[inline]
    pub fn instruction(&mut self, keyword: Keyword) -> Result<Value> {
        let site = self.builder.site;
        let flags = self.parser.scanner.flags();
        match keyword {
            Keyword::Alloca => self.alloca(),
            Keyword::Load => self.load(),
            Keyword::Store => self.store(),
            Keyword::AtomicRmw => self.atomic_update(),
            Keyword::CmpXchg => self.compare_exchange(),
            Keyword::Fence => self.atomicity().and_then(|atomicity| self.builder.fence(atomicity)),
            Keyword::Phi => self.phi(flags),
            Keyword::Call => self.call(flags),
            Keyword::TailCall => {
                self.parser.scanner.expect_word(b"call")?;
                let flags = self.parser.scanner.flags();
                self.call(flags)
            }
            Keyword::VaArg => {
                let list = self.typed_value()?;
                self.parser.scanner.expect(b',')?;
                self.builder.va_arg(list, self.parser.ty()?)
            }
            Keyword::Return => self.ret(),
            Keyword::Branch => self.branch(),
            Keyword::Switch => self.switch(),
            Keyword::Unreachable => self.builder.unreachable(),
            Keyword::UseListOrder => Err(site.error("`uselistorder` is no instruction")),
            _ => self.operation(keyword, flags, site).and_then(|operation| self.builder.add(operation)),
        }
    }

    fn alloca(&mut self) -> Result<Value> {
        self.parser.scanner.eat_word(b"inalloca");
        self.parser.scanner.eat_word(b"swifterror");
        let ty = self.parser.ty()?;
        let mut count = None;
        let mut align = None;
        let mut space = self.parser.default_space();
        while self.parser.scanner.eat_operand_comma() {
            if self.parser.scanner.eat_word(b"align") {
                align = Some(self.parser.scanner.number()?);
            } else if let Some(stated) = self.parser.optional_space()? {
                space = stated;
            } else {
                count = Some(self.typed_value()?);
            }
        }
        self.builder.alloca(ty, count, align, space)
    }

    fn load(&mut self) -> Result<Value> {
        let is_atomic = self.parser.scanner.eat_word(b"atomic");
        let is_volatile = self.parser.scanner.eat_word(b"volatile");
        let ty = self.parser.ty()?;
        let pointer = self.next_value()?;
        let access = self.access(is_atomic, is_volatile)?;
        self.builder.load(ty, pointer, access)
    }

    fn store(&mut self) -> Result<Value> {
        let is_atomic = self.parser.scanner.eat_word(b"atomic");
        let is_volatile = self.parser.scanner.eat_word(b"volatile");
        let value = self.typed_value()?;
        let pointer = self.next_value()?;
        let access = self.access(is_atomic, is_volatile)?;
        self.builder.store(pointer, value, access)
    }

    #[inline]
    fn access(&mut self, is_atomic: bool, is_volatile: bool) -> Result<Access> {
        let atomicity = if is_atomic { Some(self.atomicity()?) } else { None };
        Ok(Access { is_volatile, atomicity, align: self.alignment()? })
    }

    #[inline]
    fn alignment(&mut self) -> Result<Option<u64>> {
        let scanner = &mut self.parser.scanner;
        if !scanner.eat_operand_comma() {
            return Ok(None);
        }
        scanner.expect_word(b"align")?;
        scanner.number().map(Some)
    }

    fn atomicity(&mut self) -> Result<Atomicity> {
        let scanner = &mut self.parser.scanner;
        let mut scope = Default::default();
        if scanner.eat_word(b"syncscope") {
            scanner.expect(b'(')?;
            scope = scanner.string()?;
            scanner.expect(b')')?;
        }
        Ok(Atomicity { scope: scope_named(&scope), ordering: scanner.ordering()? })
    }

    fn atomic_update(&mut self) -> Result<Value> {
        let is_volatile = self.parser.scanner.eat_word(b"volatile");
        let is_elementwise = self.parser.scanner.eat_word(b"elementwise");
        let named = |word: &[u8]| ATOMIC_UPDATES.into_iter().find(|(name, _)| name.as_bytes() == word);
        let operation = self.parser.scanner.one_of("an atomic operation, such as `add`", named)?;
        let pointer = self.typed_value()?;
        let value = self.next_value()?;
        let atomicity = self.atomicity()?;
        self.alignment()?;
        let update = if is_elementwise { BodyBuilder::atomic_updates } else { BodyBuilder::atomic_update };
        update(&mut self.builder, operation, pointer, value, is_volatile, atomicity)
    }

    fn compare_exchange(&mut self) -> Result<Value> {
        // A weak exchange is allowed to fail for no reason, and is not obliged to.
        self.parser.scanner.eat_word(b"weak");
        let is_volatile = self.parser.scanner.eat_word(b"volatile");
        let operands = [self.typed_value()?, self.next_value()?, self.next_value()?];
        let success = self.atomicity()?;
        let failure = self.parser.scanner.ordering()?;
        self.alignment()?;
        self.builder.compare_exchange(operands, is_volatile, success, failure)
    }

    fn phi(&mut self, flags: Flags) -> Result<Value> {
        let ty = self.parser.ty()?;
        let mut incoming = SmallVec::<[_; 8]>::new();
        while if incoming.is_empty() {
            self.parser.scanner.peek() == b'['
        } else {
            self.parser.scanner.eat_operand_comma()
        } {
            self.parser.scanner.expect(b'[')?;
            let value = self.value(ty)?;
            self.parser.scanner.expect(b',')?;
            incoming.push((value, self.block()?));
            self.parser.scanner.expect(b']')?;
        }
        self.builder.phi(flags, ty, &incoming)
    }

    fn ret(&mut self) -> Result<Value> {
        let ty = self.parser.ty()?;
        let value = if ty.is_void() { None } else { Some(self.value(ty)?) };
        self.builder.ret(value)
    }

    fn branch(&mut self) -> Result<Value> {
        if self.parser.scanner.eat_word(b"label") {
            return self.block().and_then(|target| self.builder.jump(target));
        }
        let test = self.typed_value()?;
        let if_true = self.next_block()?;
        let if_false = self.next_block()?;
        self.builder.branch(test, if_true, if_false)
    }

    /// Reads a comma and `label %name`.
    fn next_block(&mut self) -> Result<Block> {
        self.parser.scanner.expect(b',')?;
        self.parser.scanner.expect_word(b"label")?;
        self.block()
    }

    fn switch(&mut self) -> Result<Value> {
        let selector = self.typed_value()?;
        let default = self.next_block()?;
        self.parser.scanner.expect(b'[')?;
        let mut cases = Vec::new();
        while !self.parser.scanner.eat(b']') {
            cases.push((self.typed_value()?, self.next_block()?));
        }
        self.builder.switch(selector, default, &cases)
    }
}
