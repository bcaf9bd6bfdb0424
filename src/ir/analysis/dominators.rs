//! The dominator tree, by Georgiadis's Semi-NCA ("Linear-Time Algorithms for Dominators and Related Problems", 2005).
//!
//! Most graphs are reducible and shallow. For those, one sweep of Cooper, Harvey and Kennedy's algorithm ("A Simple, Fast
//! Dominance Algorithm", 2001) is enough, and several times quicker.

use smallvec::SmallVec;

use super::graph::{Graph, Lists, Node};

const UNSEEN: u32 = u32::MAX;

/// How many steps up the tree the sweep may take for each node. Long ladders would make it quadratic.
const CLIMBS: usize = 16;

/// Which nodes lie on every path from node 0 to which others.
#[derive(Clone, Debug)]
pub(crate) struct Dominators(Vec<Entry>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    parent: u32,
    /// The node's index in a pre-order walk of the tree, where its subtree is the next `size` indices.
    index: u32,
    size: u32,
}

impl Dominators {
    /// Finds the dominators of a graph whose nodes node 0 all reaches.
    pub(crate) fn new(graph: &Graph) -> Self {
        Self::in_one_sweep(graph).unwrap_or_else(|| Self::by_semidominators(graph))
    }

    /// Heeds only the edges to higher nodes, which is right if each other edge goes to a dominator.
    fn in_one_sweep(graph: &Graph) -> Option<Self> {
        let mut entries = vec![Entry { parent: 0, index: 0, size: 1 }; graph.len()];
        let mut fuel = CLIMBS * graph.len();
        let mut back_edges = SmallVec::<[(Node, Node); 16]>::new();
        for node in graph.nodes().skip(1) {
            let mut dominator = None;
            for &(mut from) in graph.predecessors(node) {
                if from >= node {
                    back_edges.push((from, node));
                    continue;
                }
                let mut other = dominator.unwrap_or(from);
                while from != other {
                    let higher = if from > other { &mut from } else { &mut other };
                    *higher = entries[*higher].parent as Node;
                    fuel = fuel.checked_sub(1)?;
                }
                dominator = Some(from);
            }
            entries[node].parent = dominator? as u32;
        }
        // Each subtree gets a place within that of its parent, and then the parent's own place is added.
        for node in graph.nodes().skip(1).rev() {
            let Entry { parent, size, .. } = entries[node];
            entries[node].index = entries[parent as usize].size;
            entries[parent as usize].size += size;
        }
        for node in graph.nodes().skip(1) {
            entries[node].index += entries[entries[node].parent as usize].index;
        }
        let dominators = Self(entries);
        back_edges.iter().all(|&(from, to)| dominators.dominates(to, from)).then_some(dominators)
    }

    fn by_semidominators(graph: &Graph) -> Self {
        // Until it is final, `index` is the order in which the search found the node.
        let mut entries = vec![Entry { parent: 0, index: UNSEEN, size: 1 }; graph.len()];
        let mut found = search(graph, &mut entries);
        find_semidominators(graph, &entries, &mut found);
        find_dominators(&mut found);
        // A dominator is always found before what it dominates, so two sweeps number the tree.
        for current in found.iter().skip(1).rev() {
            let parent = found[current.parent as usize].node;
            entries[current.node as usize].parent = parent;
            entries[parent as usize].size += entries[current.node as usize].size;
        }
        for current in 1..found.len() {
            let Vertex { node, parent, .. } = found[current];
            let above = &mut found[parent as usize];
            let index = entries[above.node as usize].index + 1 + above.numbered;
            above.numbered += entries[node as usize].size;
            entries[node as usize].index = index;
        }
        Self(entries)
    }

    /// The immediate dominator of `node`. Node 0 is its own.
    #[inline]
    pub(crate) fn parent(&self, node: Node) -> Node {
        self.0[node].parent as Node
    }

    /// Whether every path to `below` passes `above`. A node dominates itself. Takes constant time.
    #[inline]
    pub(crate) fn dominates(&self, above: Node, below: Node) -> bool {
        self.0[below].index.wrapping_sub(self.0[above].index) < self.0[above].size
    }

    /// How many nodes `node` dominates.
    pub(crate) fn weight(&self, node: Node) -> usize {
        self.0[node].size as usize
    }

    /// The index of `node` in [`Self::pre_order`].
    pub(crate) fn place(&self, node: Node) -> usize {
        self.0[node].index as usize
    }

    /// The nodes, each followed at once by all that it dominates.
    pub(crate) fn pre_order(&self) -> Vec<Node> {
        let mut order = vec![0; self.0.len()];
        (0..self.0.len()).for_each(|node| order[self.place(node)] = node);
        order
    }

    /// For each node, the joins where its dominance ends; `None` if they number more than `limit` in all.
    pub(crate) fn frontiers(&self, graph: &Graph, limit: usize) -> Option<Lists<Node>> {
        let mut pairs = Vec::with_capacity(2 * graph.len());
        let mut latest = vec![Node::MAX; graph.len()];
        for join in graph.nodes() {
            for &predecessor in graph.predecessors(join) {
                let mut node = predecessor;
                while node != self.parent(join) && latest[node] != join {
                    latest[node] = join;
                    pairs.push((node, join));
                    node = self.parent(node);
                }
            }
            if pairs.len() > limit {
                return None;
            }
        }
        Some(Lists::group(graph.len(), pairs.iter().copied()))
    }
}

/// A node that the search has found. All but `node` speak of nodes by the order in which it found them.
#[derive(Clone, Copy, Default)]
struct Vertex {
    node: u32,
    /// In the tree of the search at first, and in the end in the dominator tree.
    parent: u32,
    semidominator: u32,
    /// A shortcut up the tree, and the least semidominator on the way there.
    ancestor: u32,
    least: u32,
    depth: u32,
    /// How many of the nodes below it have their index.
    numbered: u32,
}

/// A depth-first search, which notes each node's number as its index.
fn search(graph: &Graph, entries: &mut [Entry]) -> Vec<Vertex> {
    let mut found = Vec::with_capacity(graph.len());
    let mut pending: SmallVec<[(Node, u32); 32]> = graph.nodes().take(1).map(|root| (root, 0)).collect();
    while let Some((node, parent)) = pending.pop() {
        if entries[node].index == UNSEEN {
            let number = found.len() as u32;
            entries[node].index = number;
            found.push(Vertex { node: node as u32, parent, ancestor: parent, least: number, ..Vertex::default() });
            graph.successors(node).iter().for_each(|&next| pending.push((next, number)));
        }
    }
    found
}

fn find_semidominators(graph: &Graph, entries: &[Entry], found: &mut [Vertex]) {
    let mut path = SmallVec::<[usize; 32]>::new();
    for current in (1..found.len()).rev() {
        let mut semidominator = current as u32;
        for &predecessor in graph.predecessors(found[current].node as Node) {
            let from = entries[predecessor].index as usize;
            let mut top = from;
            while found[top].ancestor as usize > current {
                path.push(top);
                top = found[top].ancestor as usize;
            }
            while let Some(lower) = path.pop() {
                found[lower].least = found[lower].least.min(found[top].least);
                found[lower].ancestor = found[top].ancestor;
                top = lower;
            }
            semidominator = semidominator.min(found[from].least);
        }
        (found[current].semidominator, found[current].least) = (semidominator, semidominator);
    }
}

/// The dominator is the nearest ancestor at or above the semidominator. Skew-binary shortcuts (Myers, 1983) find it in
/// logarithmic time, where climbing one by one is quadratic on long ladders.
fn find_dominators(found: &mut [Vertex]) {
    for current in 1..found.len() {
        let Vertex { parent: mut above, semidominator, .. } = found[current];
        while above > semidominator {
            let Vertex { ancestor, parent, .. } = found[above as usize];
            above = if ancestor > semidominator { ancestor } else { parent };
        }
        let dominator = found[above as usize];
        let once = found[dominator.ancestor as usize];
        let is_even = dominator.depth - once.depth == once.depth - found[once.ancestor as usize].depth;
        let ancestor = if is_even { once.ancestor } else { above };
        found[current] = Vertex { parent: above, ancestor, depth: dominator.depth + 1, ..found[current] };
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;
    use petgraph::graph::DiGraph;

    use super::*;

    #[test]
    fn agrees_with_petgraph_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let count = random.usize(1..40);
            let mut edges: Vec<_> = (1..count).map(|to| (random.usize(to.saturating_sub(3)..to), to)).collect();
            edges.extend((0..random.usize(..=count)).map(|_| (random.usize(..count), random.usize(..count))));
            random.shuffle(&mut edges);
            let graph = Graph::new(count, &edges);
            let ours = Dominators::new(&graph);
            let theirs = simple_fast(&DiGraph::<(), (), usize>::from_edges(edges.iter().chain([&(0, 0)])), 0.into());
            for node in graph.nodes() {
                assert_eq!(
                    ours.parent(node),
                    theirs.immediate_dominator(node.into()).map_or(0, |it| it.index()),
                    "{edges:?}"
                );
                let mut expected: Vec<_> = theirs.dominators(node.into()).unwrap().map(|it| it.index()).collect();
                expected.sort_unstable();
                assert_eq!(graph.nodes().filter(|&above| ours.dominates(above, node)).collect::<Vec<_>>(), expected);
            }
        }
    }

    #[test]
    fn frontiers_of_a_diamond_in_a_loop() {
        let graph = Graph::new(6, &[(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1), (4, 5)]);
        let dominators = Dominators::new(&graph);
        let frontiers = dominators.frontiers(&graph, 4).unwrap();
        let expected: [&[Node]; 6] = [&[], &[1], &[4], &[4], &[1], &[]];
        assert_eq!(graph.nodes().map(|node| frontiers.of(node)).collect::<Vec<_>>(), expected);
        assert!(dominators.frontiers(&graph, 3).is_none());
    }
}
