//! Has the verifier check each thing that is printed outside a body, since only the printer knows what is used.

use super::Printer;
use crate::base::{Error, Result};
use crate::verify::Verdict;
use crate::verify::selected::Validator;

impl Printer<'_> {
    pub fn validate(&self, check: impl FnOnce(Validator) -> Verdict) -> Result<()> {
        check(Validator::new(self.module, self.device, &self.memo)).map_err(|why| Error::malformed(self.loc, why))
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
