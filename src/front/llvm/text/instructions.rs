//! The syntax of each instruction but `call`, from after its keyword.

use smallvec::SmallVec;

use super::body::BodyParser;
use super::keywords::{Keyword, integer_predicate};
use crate::base::{Block, Result};
use crate::front::llvm::translate::memory::{ATOMIC_UPDATES, Access, Atomicity, scope_named};
use crate::front::llvm::translate::operation::{FloatPredicate, Value};
use crate::front::llvm::unsupported;
use crate::ir::{Flags, Space};

impl BodyParser<'_, '_> {
    #[inline]
    pub fn instruction(&mut self, keyword: Keyword) -> Result<Value> {
        let site = self.builder.site;
        let flags = self.parser.scanner.flags();
        let operation = match keyword {
            Keyword::Unary(op) => site.unary(op, flags, self.typed_value()?),
            Keyword::Binary(op) => {
                let (a, b) = self.pair()?;
                site.binary(op, flags, a, b)
            }
            Keyword::Cast(op) => {
                let value = self.typed_value()?;
                self.parser.scanner.expect_word(b"to")?;
                site.cast(op, flags, value, self.parser.ty()?)
            }
            Keyword::IntegerCompare => {
                let op = self.parser.scanner.one_of("a predicate, such as `eq`", integer_predicate)?;
                let (a, b) = self.pair()?;
                site.compare_integers(op, a, b)
            }
            Keyword::FloatCompare => {
                let predicate = self.parser.scanner.one_of("a predicate, such as `oeq`", FloatPredicate::named)?;
                let (a, b) = self.pair()?;
                site.compare_floats(predicate, flags, a, b)
            }
            Keyword::Select => site.select(flags, self.typed_value()?, self.next_value()?, self.next_value()?),
            Keyword::ExtractElement => site.extract_element(self.typed_value()?, self.next_value()?),
            Keyword::InsertElement => site.insert_element(self.typed_value()?, self.next_value()?, self.next_value()?),
            Keyword::ShuffleVector => site.shuffle(self.typed_value()?, self.next_value()?, self.next_value()?),
            Keyword::ExtractValue => site.extract_value(self.typed_value()?, &self.parser.member_path()?),
            Keyword::InsertValue => {
                site.insert_value(self.typed_value()?, self.next_value()?, &self.parser.member_path()?)
            }
            Keyword::GetElementPtr => {
                let element = self.parser.ty()?;
                let base = self.next_value()?;
                let mut indices = SmallVec::<[Value; 6]>::new();
                while self.parser.scanner.eat_operand_comma() {
                    indices.push(self.typed_value()?);
                }
                site.element_address(flags, element, base, &indices)
            }
            Keyword::Alloca => return self.alloca(),
            Keyword::Load => return self.load(),
            Keyword::Store => return self.store(),
            Keyword::AtomicRmw => return self.atomic_update(),
            Keyword::CmpXchg => return self.compare_exchange(),
            Keyword::Fence => return self.atomicity().and_then(|atomicity| self.builder.fence(atomicity)),
            Keyword::Phi => return self.phi(flags),
            Keyword::Call => return self.call(flags),
            Keyword::TailCall => {
                self.parser.scanner.expect_word(b"call")?;
                let flags = self.parser.scanner.flags();
                return self.call(flags);
            }
            Keyword::Return => return self.ret(),
            Keyword::Branch => return self.branch(),
            Keyword::Switch => return self.switch(),
            Keyword::Unreachable => return self.builder.unreachable(),
            Keyword::UseListOrder => Err(site.error("`uselistorder` is no instruction")),
            Keyword::Unsupported(what) => Err(unsupported(site.at, what)),
        };
        self.builder.add(operation?)
    }

    /// Reads a comma and a typed value.
    #[inline]
    fn next_value(&mut self) -> Result<Value> {
        self.parser.scanner.expect(b',')?;
        self.typed_value()
    }

    /// Reads two values after one type.
    #[inline]
    fn pair(&mut self) -> Result<(Value, Value)> {
        let first = self.typed_value()?;
        self.parser.scanner.expect(b',')?;
        Ok((first, self.value(first.ty)?))
    }

    fn alloca(&mut self) -> Result<Value> {
        self.parser.scanner.eat_word(b"inalloca");
        self.parser.scanner.eat_word(b"swifterror");
        let ty = self.parser.ty()?;
        let mut count = None;
        let mut align = None;
        let mut space = Space::Function;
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
        let named = |word: &[u8]| ATOMIC_UPDATES.into_iter().find(|(name, _)| name.as_bytes() == word);
        let operation = self.parser.scanner.one_of("an atomic operation, such as `add`", named)?;
        let pointer = self.typed_value()?;
        let value = self.next_value()?;
        let atomicity = self.atomicity()?;
        self.alignment()?;
        self.builder.atomic_update(operation, pointer, value, is_volatile, atomicity)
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
