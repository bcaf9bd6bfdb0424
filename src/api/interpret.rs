//! Runs the interpreter with a compiler's settings.

use super::Compiler;
use crate::base::Result;
use crate::front::Module;
use crate::workbench::interpret::{Launch, Poison};

impl Launch {
    /// Runs `module` as it stands, updates the buffers, and gives the poison that is left in them.
    ///
    /// The invocations of a work-group take turns, each running until its next barrier or operation on a group.
    ///
    /// # Errors
    /// [`Malformed`](crate::ErrorKind::Malformed), with the instruction's place, for undefined behaviour: an access
    /// out of bounds or misaligned, a branch on poison, a division by zero, a barrier that not all reach.
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for what is not modelled, such as imported functions.
    /// [`Usage`](crate::ErrorKind::Usage) if the launch does not fit the entry point, and
    /// [`Limit`](crate::ErrorKind::Limit) past `step_limit`. The buffers are then unchanged.
    pub fn run(&mut self, compiler: &Compiler, module: &Module) -> Result<Vec<Poison>> {
        self.interpret(&compiler.driver(module)?, module)
    }
}
