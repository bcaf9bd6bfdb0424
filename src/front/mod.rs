//! The readers of other languages' IR.

pub mod llvm;
