//! A GlobalISel-style SPIR-V back end for OpenCL and Vulkan that needs no LLVM.
//!
//! A [`Compiler`] takes a [`Module`] to an [`Output`]. The module comes from [`Compiler::read`], for LLVM IR, LLVM
//! bitcode, SPIR-V and MIR text, or from a [`Builder`](builder::Builder).
//!
//! ```
//! use spvisel::{Compiler, Options};
//!
//! let source = r#"
//!     target triple = "spirv64"
//!     define spir_kernel void @clear(ptr addrspace(1) %p) {
//!       store i32 0, ptr addrspace(1) %p
//!       ret void
//!     }"#;
//! let compiler = Compiler::new(Options::new().target_env("vulkan1.3"))?;
//! let output = compiler.compile(compiler.read("clear.ll", source)?)?;
//! assert_eq!(output.words()[0], 0x0723_0203);
//! assert_eq!(output.reflection().entry_points[0].bindings.len(), 1);
//! # Ok::<(), spvisel::Error>(())
//! ```
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `cli` | the `spvisel` command, with `parallel`, `prove` and `runtime` | yes |
//! | `parallel` | threads for [`Options::parallel`] | yes |
//! | `prove` | the `prove` module, which needs `z3` at run time | yes |
//! | `rspirv` | `Output::to_rspirv` | yes |
//! | `runtime` | the `runtime` module, which launches kernels on Vulkan and OpenCL | yes |

// Only the runtime may be unsafe, for its calls to drivers.
#![deny(unsafe_code)]
#![cfg_attr(not(feature = "runtime"), forbid(unsafe_code))]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::panic, clippy::unwrap_used, clippy::expect_used, clippy::print_stdout))]

// A module imports only those above it, which `tests/layers.rs` checks.
mod base;

mod tables;

mod target;

mod ir;

mod verify;

mod rules;

mod front;

mod passes;

mod emit;

mod workbench;

mod api;

#[cfg(feature = "runtime")]
#[allow(unsafe_code)]
pub mod runtime;

pub use self::api::{Compiler, Options, builder, explain, prototypes};
/// Passes of your own that see whole functions: [`Compiler::insert_pass`]. `docs/passes.md` is the guide.
pub mod pass {
    pub use crate::api::builder::editor::{ControlFlow, Editor, Operand, Placement, Tile, Uses};
}

pub use self::base::{Error, ErrorKind, Place, Result};
pub use self::emit::{Output, reflect};
pub use self::front::Module;
pub use self::ir::Stage;
pub use self::passes::Pass;
pub use self::target::Env;
pub use self::workbench::interpret;
#[cfg(feature = "prove")]
pub use self::workbench::prove;
