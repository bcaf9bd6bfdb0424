//! A GlobalISel-style SPIR-V back end for OpenCL and Vulkan that needs no LLVM.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::panic, clippy::unwrap_used, clippy::expect_used, clippy::print_stdout))]

// Imports run one way: each group uses only the groups above it.
mod entity;
mod error;
mod grammar;
mod limits;
mod parallel;
mod tablegen;
mod tables;

mod registry;
mod target;

mod analysis;
mod context;
mod eval;
mod mir;
mod rules;
mod transform;

mod library;

mod combine;
mod emit;
mod legalize;
mod llvm;
mod logical;
mod pointees;
mod prepare;
mod select;
mod structure;

mod pipeline;

mod api;
pub mod builder;
pub mod explain;
pub mod interpret;
#[cfg(feature = "prove")]
pub mod prove;
pub mod reflect;

pub use self::api::*;
pub use self::error::{Error, ErrorKind, Place, Result};
pub use self::mir::Stage;
pub use self::target::Env;
