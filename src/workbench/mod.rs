//! Tools that look at a compilation: what instructions mean, an interpreter, proofs of rules, and explanations.

pub mod explain;
pub mod interpret;
#[cfg(feature = "prove")]
pub mod prove;
pub mod semantics;
