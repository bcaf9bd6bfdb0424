//! The Rust code that a rule's result may call.

use crate::base::{Inst, Result};
use crate::ir::{Cursor, Operand};

/// What a hook did.
pub enum Hooked {
    /// The value of the hook's dag. At the top of a result, it replaces the root.
    Value(Operand),
    /// It has changed or removed the root itself.
    Done,
    /// The rule does not apply after all.
    Declined,
}

/// The Rust side of a pass's rules.
pub trait Hooks {
    /// One of the enums in [`crate::tables::hooks`].
    type Hook: TryFrom<u16>;

    /// `cursor` stands before `root`. An opcode among the `arguments` is a literal of its number.
    fn run(&mut self, hook: Self::Hook, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked>;
}

/// For rules that have no hooks: any that does is declined.
pub struct NoHooks;

impl Hooks for NoHooks {
    type Hook = u16;

    fn run(&mut self, _: u16, _: &mut Cursor, _: Inst, _: &[Operand]) -> Result<Hooked> {
        Ok(Hooked::Declined)
    }
}
