//! The shape of the tables. The build script includes this folder too, so it imports nothing from the crate.

mod flags;
mod opcode;
mod predicates;
mod rule;
mod types;

pub use self::flags::Flags;
pub use self::opcode::{OpcodeInfo, OperandRule, ResultRule, Traits};
pub use self::predicates::Predicates;
pub use self::rule::{Expr, Filter, Function, Guard, Pattern, Rule, RuleTable, Shortcut, Term, Test};
pub use self::types::TypeSet;
