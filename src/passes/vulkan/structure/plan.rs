//! The structured form of a graph, as data: the blocks in order, each with its merge instruction and its branch.
//!
//! SPIR-V lets a branch go only to the end of the innermost selection, switch, loop or loop body. Each such end is a
//! *gate*. An edge that wants to go further takes a ticket to the nearest gate on its way, and a gate that sees several
//! tickets gets a *selector* to tell them apart. Nothing is copied, and a gate takes at most four blocks.

use smallvec::SmallVec;

use super::tickets::Ticket;
use crate::ir::analysis::Node;

/// A block of the result. Those below the length of the graph are its nodes; the others are new.
pub(super) type Spot = usize;

/// The structured form of a graph.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The blocks, in their final order.
    pub steps: Vec<Step>,
    /// What each spot stands for: itself, unless it is a gate that turned out to lead to just one block.
    pub resolved: Vec<Spot>,
}

/// One block of the result.
#[derive(Debug)]
pub(super) struct Step {
    pub spot: Spot,
    /// Defined at the start of the block, if it is a gate that sees several tickets.
    pub selector: Option<Selector>,
    pub merge: Option<Merge>,
    pub exit: Exit,
}

/// The value that says which ticket an invocation at a gate holds.
#[derive(Debug)]
pub(super) struct Selector {
    pub arrivals: Arrivals,
    /// With this, the selector is a bool: whether the ticket is this one.
    pub flag: Option<Ticket>,
}

/// The edges into a gate.
pub(super) type Arrivals = SmallVec<[(Spot, Carried); 2]>;

/// The ticket on an edge.
#[derive(Clone, Copy, Debug)]
pub(super) enum Carried {
    Known(Ticket),
    /// The first if the condition of the node's branch holds, else the second.
    Chosen(Node, [Ticket; 2]),
    /// Whatever the selector of an earlier gate holds.
    Selector(Spot),
}

/// The construct that a block heads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Merge {
    Selection { merge: Spot },
    Loop { merge: Spot, continue_target: Spot },
}

/// How a block ends.
#[derive(Debug)]
pub(super) enum Exit {
    /// With the terminator of a node, each successor replaced. A switch lists its cases in this order.
    Original(Node, Edges),
    Jump(Spot),
    /// To `farther` with the tickets up to `last`, and to `nearer` with the rest.
    Test {
        selector: Spot,
        last: Ticket,
        nearer: Spot,
        farther: Spot,
    },
    Unreachable,
}

/// The successors of a node, each with the block that its edge now goes to.
pub(super) type Edges = SmallVec<[(Node, Spot); 2]>;
