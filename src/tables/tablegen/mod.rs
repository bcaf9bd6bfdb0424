//! From TableGen text to tables. The build script includes this folder, so that built-in rules and those loaded at
//! run time go through the same code.

pub mod conditions;
mod filter;
pub mod opcodes;
mod order;
mod pattern;
pub mod reader;
mod result;
pub mod rules;
pub mod scope;
pub mod types;

use crate::tables::schema;
