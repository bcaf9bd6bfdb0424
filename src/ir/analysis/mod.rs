//! Facts about control flow, calls and the layout of blocks. All of it takes near-linear time.
//!
//! ```text
//! 0 -> 1 -> 2 -> 3        `Cfg`         numbers the blocks in reverse post-order
//!      ^----'             `Dominators`  0 dominates 1, which dominates 2, which dominates 3
//!                         `Loops`       1 heads the loop {1, 2}
//! ```

mod block_layout;
mod calls;
mod cfg;
mod dominators;
mod graph;
mod loops;
mod uniformity;

pub(crate) use self::block_layout::{BlockLayouts, BlockRules, extent};
pub(crate) use self::calls::{CallGraph, Toward, callee, calls};
pub(crate) use self::cfg::Cfg;
pub(crate) use self::dominators::Dominators;
pub(crate) use self::graph::{Graph, Lists, Node};
pub(crate) use self::loops::Loops;
pub(crate) use self::uniformity::uniform_blocks;
