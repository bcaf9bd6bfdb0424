//! The control-flow graph of a body.

use std::ops::Deref;

use cranelift_entity::EntityRef;

use super::graph::{Graph, Lists, Node, post_order};
use crate::entity::Block;
use crate::mir::Body;

const UNREACHED: Node = Node::MAX;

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
        // The search starts at 0, so blocks first go by their place in the body.
        let listed: Vec<Block> = body.blocks().collect();
        let mut nodes = vec![UNREACHED; body.block_count()];
        listed.iter().enumerate().for_each(|(place, block)| nodes[block.index()] = place);
        let mut edges = Vec::with_capacity(2 * listed.len());
        let mut latest_source = vec![UNREACHED; listed.len()];
        for (from, &block) in listed.iter().enumerate() {
            for to in body.successors(block).map(|to| nodes[to.index()]) {
                if latest_source.get_mut(to).is_some_and(|latest| std::mem::replace(latest, from) != from) {
                    edges.push((from, to));
                }
            }
        }
        let successors = Lists::group(listed.len(), edges.iter().copied());
        let mut order = post_order(listed.len(), &successors);
        order.reverse();

        let blocks: Vec<Block> = order.iter().map(|&place| listed[place]).collect();
        nodes.fill(UNREACHED);
        blocks.iter().enumerate().for_each(|(node, block)| nodes[block.index()] = node);
        edges.clear();
        for (from, &place) in order.iter().enumerate() {
            edges.extend(successors.of(place).iter().map(|&to| (from, nodes[listed[to].index()])));
        }
        Cfg { graph: Graph::new(blocks.len(), &edges), blocks, nodes }
    }

    /// The reachable blocks, in reverse post-order.
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub(crate) fn block(&self, node: Node) -> Block {
        self.blocks[node]
    }

    /// `None` for a block that the entry does not reach.
    pub(crate) fn node(&self, block: Block) -> Option<Node> {
        self.nodes.get(block.index()).copied().filter(|&node| node != UNREACHED)
    }
}

impl Deref for Cfg {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}
