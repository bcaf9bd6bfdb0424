//! Rewrites of generic MIR that more than one pass needs.
//!
//! | File | Before | After |
//! |---|---|---|
//! | `blocks` | blocks in any order, some unreachable | each block after its dominators |
//! | `branches` | `G_BRCOND true, a, b` | the code of `a`, in the same block |
//! | `constants` | `G_LOAD expr G_GEP(@g, …)` | `%p = G_GEP @g, …` and `G_LOAD %p` |
//! | `inline` | `G_CALL @f, %x` | the code of `f` |
//! | `irreducible` | a cycle with two entries | a loop whose header switches to one |
//! | `repair` | a use that its definition no longer dominates | a use of a phi |
//! | `retype` | a type, anywhere in a module | another with the same members |
//! | `ssa` | `G_STORE %v, %x` and `G_LOAD %v` | `%x`, or a phi |
//! | `transfer` | `G_MEMCPY` | loads and stores |
//!
//! `addresses` takes address computations apart for them.

pub(crate) mod addresses;
mod blocks;
mod branches;
mod constants;
mod inline;
mod irreducible;
mod repair;
mod retype;
mod ssa;
pub(crate) mod transfer;

pub(crate) use self::blocks::{end_of_block, hints, order_all_blocks, order_blocks, place_for_operand};
pub(crate) use self::branches::simplify_branches;
pub(crate) use self::constants::expand_constants;
pub(crate) use self::inline::{Positions, inline_call, inline_functions, inline_into};
pub(crate) use self::irreducible::{is_reducible, make_reducible};
pub(crate) use self::repair::Repair;
pub(crate) use self::retype::retype;
pub(crate) use self::ssa::{Access, promote_variables, too_costly};
