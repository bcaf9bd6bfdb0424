//! Remembers types and constants by their text. Most recur many times, and comparing text costs less than parsing and
//! interning it again.

use hashbrown::HashMap;
use memchr::memchr;

use super::Parser;
use crate::entity::Const;
use crate::error::Result;
use crate::registry::Type;

const MOST_TYPES: usize = 8;
const MOST_CONSTANTS: usize = 3500;
const LONGEST_CONSTANT: usize = 256;

#[derive(Default)]
pub(super) struct Memo<'a> {
    types: Vec<(&'a [u8], Type)>,
    constants: HashMap<(Type, &'a [u8]), Const>,
}

impl Parser<'_, '_> {
    /// Reads a type that ends in `)`, with `read` unless it was met lately.
    pub fn remembered_type(&mut self, read: impl FnOnce(&mut Self) -> Result<Type>) -> Result<Type> {
        let start = self.scanner.rest();
        let known = self.memo.as_ref().and_then(|memo| memo.types.iter().find(|(text, _)| start.starts_with(text)));
        if let Some(&(text, ty)) = known {
            self.scanner.advance(text.len());
            return Ok(ty);
        }
        let ty = read(self)?;
        let text = &start[..(start.len() - self.scanner.rest().len() + 1).min(start.len())];
        self.scanner.expect(b')')?;
        if let Some(memo) = &mut self.memo {
            memo.types.truncate(MOST_TYPES - 1);
            memo.types.insert(0, (text, ty));
        }
        Ok(ty)
    }

    /// Reads a constant, which must have the type that was written before it.
    #[inline]
    pub fn remembered_constant(&mut self, ty: Type) -> Result<Const> {
        let rest = self.scanner.rest();
        let up_to =
            |last| memchr(last, &rest[..rest.len().min(LONGEST_CONSTANT)]).map_or(&rest[..0], |end| &rest[..=end]);
        let text = match self.scanner.peek() {
            b'<' => up_to(b'>'),
            b's' => up_to(b')'),
            _ => self.scanner.peek_literal(),
        };
        let mut after = self.scanner;
        after.advance(text.len());
        if let Some(&constant) = self.memo.as_ref().and_then(|memo| memo.constants.get(&(ty, text))) {
            self.scanner = after;
            return Ok(constant);
        }
        let constant = self.constant(ty)?;
        // `text` was only a guess at where the constant ends.
        if let Some(memo) = self.memo.as_mut().filter(|_| self.scanner.at() == after.at()) {
            if memo.constants.len() == MOST_CONSTANTS {
                memo.constants.clear();
            }
            memo.constants.insert((ty, text), constant);
        }
        Ok(constant)
    }
}
