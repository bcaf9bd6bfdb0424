//! Rewrites of generic MIR that more than one stage needs.

pub(crate) mod addresses;
mod blocks;
mod branches;
mod inline;
mod ssa;

pub(crate) use self::blocks::{order_all_blocks, order_blocks};
pub(crate) use self::branches::simplify_branches;
pub(crate) use self::inline::{Positions, inline_call, inline_functions};
pub(crate) use self::ssa::{Access, Promotion, promote_variables};
