//! Rewrites of generic MIR that more than one pass needs.
//!
//! | File | Before | After |
//! |---|---|---|
//! | `blocks` | blocks in any order, some unreachable | each block after its dominators |
//! | `branches` | `G_BRCOND true, a, b` | the code of `a`, in the same block |
//! | `constants` | `G_LOAD expr G_GEP(@g, …)` | `%p = G_GEP @g, …` and `G_LOAD %p` |
//! | `forward` | a function | another that only calls it |
//! | `inline` | `G_CALL @f, %x` | the code of `f` |
//! | `irreducible` | a cycle with two entries | a loop whose header switches to one |
//! | `parameters` | a `byval` parameter | a copy that the callee makes |
//! | `repair` | a use that its definition no longer dominates | a use of a phi |
//! | `retype` | a type, anywhere in a module | another with the same members |
//! | `ssa` | `G_STORE %v, %x` and `G_LOAD %v` | `%x`, or a phi |
//! | `substitute` | a pointer type or an address, anywhere | another |
//! | `transfer` | `G_MEMCPY` | loads and stores |
//!
//! `addresses` takes address computations apart for them.

pub(crate) mod addresses;
mod blocks;
mod branches;
mod constants;
mod forward;
mod inline;
mod irreducible;
mod parameters;
mod repair;
mod retype;
mod ssa;
mod substitute;
pub(crate) mod transfer;

pub(crate) use self::blocks::{before_call, end_of_block, hints, order_all_blocks, order_blocks, place_for_operand};
pub(crate) use self::branches::simplify_branches;
pub(crate) use self::constants::expand_constants;
pub(crate) use self::forward::forwarding_body;
pub(crate) use self::inline::{Positions, inline_call, inline_functions, inline_into};
pub(crate) use self::irreducible::{ensure_reducible, is_reducible, make_reducible};
pub(crate) use self::parameters::{cast_parameter, copy_by_value};
pub(crate) use self::repair::Repair;
pub(crate) use self::retype::retype;
pub(crate) use self::ssa::{Access, promote_variables, too_costly};
pub(crate) use self::substitute::{PointerTypes, cast_address, substitute};
