//! Has the verifier check each thing that is printed outside a body, since only the printer knows what is used.

use super::Printer;
use crate::base::{Error, Result};
use crate::ir::Operand;
use crate::tables::Opcode;
use crate::verify::Verdict;
use crate::verify::selected::Validator;

impl Printer<'_> {
    pub fn validate(&self, check: impl FnOnce(Validator) -> Verdict) -> Result<()> {
        check(Validator::new(self.module, self.device, &self.memo)).map_err(|why| Error::malformed(self.loc, why))
    }

    #[inline]
    pub fn validate_declaration(&self, item: Operand, op: Opcode, operands: &[Operand]) -> Result<()> {
        let validator = Validator::new(self.module, self.device, &self.memo);
        let blame = match validator.is_shaped_by_passes(item) && !self.module.has_foreign_spirv {
            true if !self.settings.verify => return Ok(()),
            true => Error::internal,
            false => Error::malformed,
        };
        validator.declaration(item, op, operands).map_err(|why: String| blame(self.loc, why))
    }

    /// Checks the signatures and decorations of the functions that have been printed.
    pub fn validate_functions(&self) -> Result<()> {
        for (func, function) in
            self.module.live_functions().filter(|&(func, _)| self.functions.printed[func].is_reached)
        {
            let checked = Validator::new(self.module, self.device, &self.memo).function(func);
            checked.map_err(|why| Error::malformed(function.symbol.loc, why))?;
        }
        Ok(())
    }
}
