//! Proves a compiler's rules.

use super::builder::Builder;
use super::{Compiler, Options, explain};
use crate::base::Result;
use crate::workbench::prove::{Prover, Verdict};

impl Prover {
    /// The verdict on one of the [`rules`](explain::rules) of `compiler` at each width where it applies.
    ///
    /// A rule that applies at none of the widths is tried at 1, 24 and 128 bits. One that is not covered at all has a
    /// single verdict, with no width.
    ///
    /// # Errors
    /// If `z3` cannot be run, a width is out of range, or the rule is not one of `compiler`.
    pub fn prove(&self, compiler: &Compiler, rule: &explain::Rule) -> Result<Vec<(Option<u32>, Verdict)>> {
        // With every extension all widths are legal, so hooks build plain instructions.
        let plain = Compiler::new(Options::new().extensions("all"))?;
        self.prove_among(&compiler.rules, plain.driver(&Builder::new().finish()?)?.settings, rule)
    }
}
