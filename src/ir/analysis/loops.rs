//! The forest of natural loops. A loop goes by its header.

use super::dominators::Dominators;
use super::graph::{Graph, Lists, Node};

/// Which loop each node lies in.
#[derive(Clone, Debug)]
pub(crate) struct Loops {
    is_header: Vec<bool>,
    /// The innermost loop around a node, leaving out the one that it heads.
    around: Vec<Option<Node>>,
    depth: Vec<usize>,
}

impl Loops {
    /// The natural loops of a graph numbered in reverse post-order.
    pub(crate) fn new(graph: &Graph, dominators: &Dominators) -> Self {
        Self::extended(graph, dominators, &[])
    }

    /// The natural loops, where each `(header, node)` of `extras` adds to that loop the node and all on the way to it.
    ///
    /// A pair counts only if its header heads a loop and dominates its node.
    pub(crate) fn extended(graph: &Graph, dominators: &Dominators, extras: &[(Node, Node)]) -> Self {
        let extras = Lists::group(graph.len(), extras.iter().copied());
        let mut is_header = vec![false; graph.len()];
        let mut around = vec![None; graph.len()];
        // A union-find forest, in which a loop once found is a single node (Tarjan, 1974).
        let mut outermost: Vec<Node> = graph.nodes().collect();
        let mut pending = Vec::new();
        for header in graph.nodes().rev() {
            let is_below = |node: &Node| dominators.dominates(header, *node);
            pending.extend(graph.predecessors(header).iter().copied().filter(is_below));
            if pending.is_empty() {
                continue;
            }
            is_header[header] = true;
            pending.extend(extras.of(header).iter().copied().filter(is_below));
            while let Some(mut node) = pending.pop() {
                while outermost[node] != node {
                    outermost[node] = outermost[outermost[node]];
                    node = outermost[node];
                }
                if node != header {
                    outermost[node] = header;
                    around[node] = Some(header);
                    pending.extend_from_slice(graph.predecessors(node));
                }
            }
        }
        let mut depth = vec![0; graph.len()];
        for node in graph.nodes() {
            depth[node] = around[node].map_or(0, |header| depth[header]) + usize::from(is_header[node]);
        }
        Self { is_header, around, depth }
    }

    /// Whether `node` heads a loop.
    pub(crate) fn is_header(&self, node: Node) -> bool {
        self.is_header[node]
    }

    /// The innermost loop that holds `node`, leaving out the one that it heads.
    pub(crate) fn around(&self, node: Node) -> Option<Node> {
        self.around[node]
    }

    /// The innermost loop that holds `node`.
    pub(crate) fn innermost(&self, node: Node) -> Option<Node> {
        if self.is_header[node] { Some(node) } else { self.around[node] }
    }

    /// How many loops hold `node`.
    pub(crate) fn depth(&self, node: Node) -> usize {
        self.depth[node]
    }

    /// The outermost loop that holds `from` but not `to`, where `from` is a predecessor or the dominator of `to` and
    /// `to` does not dominate it.
    pub(crate) fn left_between(&self, from: Node, to: Node) -> Option<Node> {
        let shared = self.around[to];
        std::iter::successors(self.innermost(from), |&header| self.around[header])
            .take_while(|&header| Some(header) != shared)
            .last()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Loop 1 holds loop 2, which is left for 4 and, past both, for 5.
    fn nest() -> Graph {
        Graph::new(7, &[(0, 1), (1, 2), (2, 3), (2, 4), (3, 2), (3, 5), (4, 1), (5, 6)])
    }

    #[test]
    fn finds_nested_loops() {
        let graph = nest();
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let innermost: Vec<_> = graph.nodes().map(|node| loops.innermost(node)).collect();
        assert_eq!(innermost, [None, Some(1), Some(2), Some(2), Some(1), None, None]);
        assert_eq!(loops.depth(3), 2);
        assert_eq!([(2, 3), (2, 4), (3, 5)].map(|(from, to)| loops.left_between(from, to)), [None, Some(2), Some(1)]);
    }

    #[test]
    fn an_extra_node_brings_the_way_to_it() {
        let graph = nest();
        let loops = Loops::extended(&graph, &Dominators::new(&graph), &[(2, 6)]);
        assert_eq!([5, 6].map(|node| loops.innermost(node)), [Some(2); 2]);
    }
}
