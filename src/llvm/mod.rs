//! The LLVM IR reader.
