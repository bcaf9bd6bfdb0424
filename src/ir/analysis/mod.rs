//! Facts about control flow. Nothing here recurses, and all of it takes near-linear time.

mod calls;
mod cfg;
mod dominators;
mod graph;
mod loops;

pub(crate) use self::calls::{CallGraph, Toward, callee, calls};
pub(crate) use self::cfg::Cfg;
pub(crate) use self::dominators::Dominators;
pub(crate) use self::graph::{Graph, Lists, Node};
pub(crate) use self::loops::Loops;
