//! What a host calls: the [`Compiler`] with its [`Options`], the Builder, and the workbench's tools.
//!
//! ```text
//! Builder::finish or Compiler::read  ─►  Module  ─►  Compiler::compile  ─►  Output
//! ```

pub mod builder;
mod compiler;
pub mod explain;
mod interpret;
mod options;
pub mod prototypes;
#[cfg(feature = "prove")]
mod prove;

pub use self::compiler::Compiler;
pub use self::options::Options;
