//! Reads a subset of TableGen into records, with the results that `llvm-tblgen` gives.
//!
//! The build script includes this module too, so it uses nothing but `std` and its own files.

mod evaluator;
mod expression;
mod lexer;
mod operators;
mod parser;
mod records;
mod syntax;

pub use records::{Dag, Record, Records, TdError, Value};

/// How deep includes, statements, expressions and values may nest. It bounds every recursion in the reader.
const MAX_DEPTH: usize = 100;

/// Reads `text`, the contents of the file `name`. `include` gives the contents of an included file.
pub fn read(name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<Records, TdError> {
    let source = lexer::lex(name, text, include)?;
    let statements = parser::parse(&source)?;
    evaluator::evaluate(&source, &statements)
}
