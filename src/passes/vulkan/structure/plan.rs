//! The structured form of a graph, as data: the blocks in order, each with its merge instruction and its branch.
//!
//! SPIR-V lets a branch go only to an exit of the innermost selection, switch, loop or loop body: a merge block, a
//! continue target or the next case. An edge that wants to go further carries a label to the nearest exit on its way,
//! and an exit that sees several labels gets a selector, a phi that tells them apart. Nothing is copied, and an exit
//! takes at most four blocks.

use smallvec::SmallVec;

use super::labels::Label;
use crate::ir::analysis::Node;

/// A block of the result. Those below the length of the graph are its nodes; the others are new.
pub(super) type BlockId = usize;

/// The structured form of a graph.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The blocks, in their final order.
    pub blocks: Vec<PlannedBlock>,
    /// What each id stands for: itself, unless it is an exit that turned out to lead to just one block.
    pub resolved: Vec<BlockId>,
}

/// One block of the result.
#[derive(Debug)]
pub(super) struct PlannedBlock {
    pub id: BlockId,
    /// Defined at the start of the block, if it is an exit that sees several labels.
    pub selector: Option<Selector>,
    pub merge: Option<Merge>,
    pub terminator: Terminator,
}

/// The value that says which label an invocation at an exit holds.
#[derive(Debug)]
pub(super) struct Selector {
    pub incoming: Incoming,
    /// With this, the selector is a bool: whether the label is this one.
    pub flag: Option<Label>,
}

/// The edges into an exit.
pub(super) type Incoming = SmallVec<[(BlockId, EdgeLabel); 2]>;

/// The label on an edge.
#[derive(Clone, Copy, Debug)]
pub(super) enum EdgeLabel {
    Known(Label),
    /// The first if the condition of the node's branch holds, else the second.
    Chosen(Node, [Label; 2]),
    /// Whatever the selector of an earlier exit holds.
    Selector(BlockId),
}

/// The construct that a block heads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Merge {
    Selection { merge: BlockId },
    Loop { merge: BlockId, continue_target: BlockId },
}

/// How a block ends.
#[derive(Debug)]
pub(super) enum Terminator {
    /// With the terminator of a node, each successor replaced. A switch lists its cases in this order.
    Original(Node, Edges),
    Jump(BlockId),
    /// To `farther` with the labels up to `last`, and to `nearer` with the rest.
    Test {
        selector: BlockId,
        last: Label,
        nearer: BlockId,
        farther: BlockId,
    },
    Unreachable,
}

/// The successors of a node, each with the block that its edge now goes to.
pub(super) type Edges = SmallVec<[(Node, BlockId); 2]>;
