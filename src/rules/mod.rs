//! The one engine that interprets rules: intrinsics, builtins, combines, legality and selection alike.
//!
//! ```text
//! def : Combine<(G_MUL $x, 2), (G_SHL $x, 1)>;
//!
//! %y = G_MUL %x, 2    becomes    %y = G_SHL %x, 1
//! ```
//!
//! `rewrite` finds the rule, by way of `filter` and `matcher`. `evaluate` builds its result, and `check` checks that if
//! the rule is a user's. `cache` spares that work for an instruction like an earlier one.

mod cache;
mod check;
mod evaluate;
mod filter;
mod functions;
mod hooks;
pub mod intrinsics;
mod matcher;
mod rewrite;
pub mod routines;

pub use self::cache::ExpansionCache;
pub use self::hooks::{Hooked, Hooks, NoHooks};
pub use self::rewrite::{Call, Rewriter, settle};
