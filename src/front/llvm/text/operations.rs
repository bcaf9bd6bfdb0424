//! The syntax that instructions and constant expressions share: `add i32 %x, 1` and `add (i32 2, i32 1)`.

use smallvec::SmallVec;

use super::Parser;
use super::keywords::{Keyword, integer_predicate};
use crate::base::Result;
use crate::front::llvm::translate::Site;
use crate::front::llvm::translate::operation::{FloatPredicate, Operation, Value};
use crate::front::llvm::unsupported;
use crate::ir::{Flags, Type};

pub(super) trait Operands<'a: 'm, 'm> {
    fn parser(&mut self) -> &mut Parser<'a, 'm>;

    /// Reads a type and a value. An instruction leaves out a type that is `implied`.
    fn operand(&mut self, implied: Option<Type>) -> Result<Value>;

    /// Reads what stands before the operands.
    fn open(&mut self) -> Result<&mut Self> {
        Ok(self)
    }

    /// Reads a comma and a typed value.
    #[inline]
    fn next_value(&mut self) -> Result<Value> {
        self.parser().scanner.expect(b',')?;
        self.operand(None)
    }

    /// Reads two values of one type.
    #[inline]
    fn pair(&mut self) -> Result<(Value, Value)> {
        let first = self.open()?.operand(None)?;
        self.parser().scanner.expect(b',')?;
        Ok((first, self.operand(Some(first.ty))?))
    }

    /// Reads from after the flags to the last operand.
    #[inline(always)]
    fn operation(&mut self, keyword: Keyword, flags: Flags, site: Site<'_>) -> Result<Operation> {
        let mut first = || self.open()?.operand(None);
        match keyword {
            Keyword::Unary(op) => site.unary(op, flags, first()?),
            Keyword::Binary(op) => self.pair().and_then(|(a, b)| site.binary(op, flags, a, b)),
            Keyword::Cast(op) => {
                let value = first()?;
                self.parser().scanner.expect_word(b"to")?;
                site.cast(op, flags, value, self.parser().ty()?)
            }
            Keyword::IntegerCompare => {
                let op = self.parser().scanner.one_of("a predicate, such as `eq`", integer_predicate)?;
                self.pair().and_then(|(a, b)| site.compare_integers(op, a, b))
            }
            Keyword::FloatCompare => {
                let predicate = self.parser().scanner.one_of("a predicate, such as `oeq`", FloatPredicate::named)?;
                self.pair().and_then(|(a, b)| site.compare_floats(predicate, flags, a, b))
            }
            Keyword::Select => site.select(flags, first()?, self.next_value()?, self.next_value()?),
            Keyword::ExtractElement => site.extract_element(first()?, self.next_value()?),
            Keyword::InsertElement => site.insert_element(first()?, self.next_value()?, self.next_value()?),
            Keyword::ShuffleVector => site.shuffle(first()?, self.next_value()?, self.next_value()?),
            Keyword::ExtractValue => site.extract_value(first()?, &self.parser().member_path()?),
            Keyword::InsertValue => site.insert_value(first()?, self.next_value()?, &self.parser().member_path()?),
            Keyword::GetElementPtr => {
                let element = self.open()?.parser().ty()?;
                let base = self.next_value()?;
                let mut indices = SmallVec::<[Value; 6]>::new();
                while self.parser().scanner.eat_operand_comma() {
                    indices.push(self.operand(None)?);
                }
                site.element_address(flags, element, base, &indices)
            }
            Keyword::Unsupported(what) => Err(unsupported(site.at, what)),
            _ => Err(site.error("expected a value, found an instruction")),
        }
    }
}
