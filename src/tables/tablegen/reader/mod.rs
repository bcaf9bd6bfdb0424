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

use std::collections::HashSet;

use lexer::Token;
pub use records::{Dag, Record, Records, TdError, Value};

/// How deep includes, statements, expressions and values may nest. It bounds every recursion in the reader.
const MAX_DEPTH: usize = 100;

/// Every name and operator in `text` and in what it includes.
#[allow(dead_code, reason = "the build script and the tests read everything")]
pub fn words(name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<HashSet<String>, TdError> {
    let tokens = lexer::lex(name, text, include)?.tokens.into_iter();
    Ok(tokens
        .filter_map(
            |(token, _)| if let Token::Word(word) | Token::Bang(word) = token { Some(word.to_string()) } else { None },
        )
        .collect())
}

/// Reads `text`, the contents of the file `name`. `include` gives the contents of an included file.
pub fn read(name: &str, text: &str, include: &dyn Fn(&str) -> Option<String>) -> Result<Records, TdError> {
    let source = lexer::lex(name, text, include)?;
    let statements = parser::parse(&source)?;
    evaluator::evaluate(&source, &statements)
}
