//! The compiler object, and what goes into it and comes out of it.

pub mod builder;
mod compiler;
mod input;
mod module;
mod options;
mod output;

pub use self::compiler::Compiler;
pub use self::module::Module;
pub(crate) use self::module::{Call, Origin};
pub use self::options::Options;
pub use self::output::Output;
