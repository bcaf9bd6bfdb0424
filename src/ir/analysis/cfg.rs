//! The control-flow graph of a body.

use std::mem::replace;
use std::ops::Deref;

use cranelift_entity::EntityRef;

use super::graph::{Graph, Lists, Node};
use crate::base::Block;
use crate::ir::Body;

const UNREACHED: Node = Node::MAX;

/// Few searches go deeper.
const USUAL_DEPTH: usize = 40;

/// The blocks that the entry reaches, numbered in reverse post-order, and their edges without repeats.
///
/// So an edge to a node that is not higher closes a cycle, and every list of predecessors is sorted. It is a snapshot:
/// it does not follow changes to the body.
#[derive(Clone, Debug)]
pub(crate) struct Cfg {
    graph: Graph,
    blocks: Vec<Block>,
    nodes: Vec<Node>,
}

impl Cfg {
    pub(crate) fn new(body: &Body) -> Cfg {
        let mut nodes = vec![UNREACHED; body.block_count()];
        let mut blocks = post_order(body, |block| replace(&mut nodes[block.index()], 0) == UNREACHED);
        blocks.reverse();
        blocks.iter().enumerate().for_each(|(node, block)| nodes[block.index()] = node);
        let mut successors = Lists::with_capacity(blocks.len(), 2 * blocks.len());
        let mut latest_source = vec![UNREACHED; blocks.len()];
        for (from, &block) in blocks.iter().enumerate() {
            let targets = body.successors(block).map(|to| nodes[to.index()]);
            successors.push(targets.filter(|&to| replace(&mut latest_source[to], from) != from));
        }
        Cfg { graph: Graph::of_successors(successors), blocks, nodes }
    }

    /// The reachable blocks, in reverse post-order.
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline]
    pub(crate) fn block(&self, node: Node) -> Block {
        self.blocks[node]
    }

    /// `None` for a block that the entry does not reach.
    #[inline]
    pub(crate) fn node(&self, block: Block) -> Option<Node> {
        self.nodes.get(block.index()).copied().filter(|&node| node != UNREACHED)
    }
}

/// The reachable blocks, each after all that a depth-first search finds from it. `visit` says whether a block is new.
///
/// The last successor is searched first, so that the reverse of this order has successors as they are written.
fn post_order(body: &Body, mut visit: impl FnMut(Block) -> bool) -> Vec<Block> {
    let enter = |block: Block| {
        let terminator = body.last_inst(block).filter(|&last| body[last].op.is_terminator());
        (block, terminator.map_or(&[][..], |terminator| body.operands(terminator)).iter())
    };
    let mut order = Vec::with_capacity(body.block_count());
    let mut path = Vec::with_capacity(body.block_count().min(USUAL_DEPTH));
    path.extend(body.entry().filter(|&entry| visit(entry)).map(enter));
    while let Some((block, operands)) = path.last_mut() {
        match operands.rev().find_map(|operand| operand.as_block().filter(|&next| visit(next))) {
            Some(next) => path.push(enter(next)),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}

impl Deref for Cfg {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}
