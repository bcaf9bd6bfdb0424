//! Tools that look at a compilation: what instructions mean, an interpreter, proofs of rules, and explanations.
//!
//! ```text
//! interpret   %y = G_SHL i8 21, 1            gives 42
//! prove       (G_MUL $x, 2) => (G_SHL $x, 1)   holds at 8, 16, 32 and 64 bits
//! explain     OpIAdd                         came from line 7, by the rule widen_G_ADD
//! ```

pub mod explain;
pub mod formats;
pub mod interpret;
pub mod printf;
#[cfg(feature = "prove")]
pub mod prove;
pub mod semantics;
