//! What a binding of another language needs, and a front end in Rust does not.

use super::function::Position;
use super::operand::{ArgumentForm, Form};
use super::{Argument, Builder, Operand, Type, Value};
use crate::ir::SourceLine;

impl Operand {
    /// An integer that has no type of its own, and so is refused where nothing gives it one. `None` past 64 bits.
    pub fn untyped(integer: i128) -> Option<Operand> {
        let signed = i64::try_from(integer).map(|integer| Form::Signed(integer, None));
        signed.or_else(|_| u64::try_from(integer).map(|integer| Form::Unsigned(integer, None))).ok().map(Operand)
    }
}

impl From<Operand> for Argument<'_> {
    fn from(operand: Operand) -> Self {
        Argument(ArgumentForm::Operand(operand))
    }
}

/// For bindings of other languages.
impl Builder {
    /// Says which line makes the following calls, so that errors name it and not the binding's own Rust. Unlike a source
    /// location, it is no part of the module.
    pub fn set_caller(&mut self, file: &str, line: u32) {
        let registry = &self.module.registry;
        let file = registry.intern_str(file);
        self.foreign_caller =
            registry.intern_line(SourceLine { file, line, column: 0, scope: None, inlined_at: None }).into();
    }

    /// The parameters of the current function; none outside one.
    pub fn params(&self) -> Vec<Value> {
        let params = self.current.iter().flat_map(|current| &current.body.params);
        params.map(|&param| self.public_value(param.into())).collect()
    }

    /// What the current function returns; `None` outside one.
    pub fn result_type(&self) -> Option<Type> {
        self.current.as_ref().map(|current| self.public_type(self.module.functions[current.func].result))
    }

    /// Whether there is a current block that no branch or return has ended.
    pub fn is_block_open(&self) -> bool {
        self.current.as_ref().is_some_and(|current| matches!(current.position, Position::AtEnd(_)))
    }
}
