//! Remembers target types by their text. They are long and recur often, and comparing text costs less than parsing and
//! interning it again.

use super::Parser;
use crate::base::Result;
use crate::ir::Type;

const MOST_TYPES: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Memo<'a> {
    types: Vec<(&'a [u8], Type)>,
}

impl Parser<'_, '_> {
    /// Reads a type that ends in `)`, with `read` unless it was met lately.
    pub fn remembered_type(&mut self, read: impl FnOnce(&mut Self) -> Result<Type>) -> Result<Type> {
        let start = self.scanner.rest();
        if let Some(&(text, ty)) = self.memo.types.iter().find(|(text, _)| start.starts_with(text)) {
            self.scanner.advance(text.len());
            return Ok(ty);
        }
        let ty = read(self)?;
        let text = &start[..(start.len() - self.scanner.rest().len() + 1).min(start.len())];
        self.scanner.expect(b')')?;
        self.memo.types.truncate(MOST_TYPES - 1);
        self.memo.types.insert(0, (text, ty));
        Ok(ty)
    }
}
