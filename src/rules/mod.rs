//! The one engine that interprets rules: intrinsics, builtins, combines, legality and selection alike.

mod audit;
mod evaluate;
mod filter;
mod functions;
mod matcher;
mod rewrite;
pub mod routines;

pub use self::rewrite::{Call, Hooked, Hooks, NoHooks, Rewriter, settle};
