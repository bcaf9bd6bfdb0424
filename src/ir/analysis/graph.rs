//! A directed graph over dense node numbers, stored as two compressed adjacency tables.

use std::ops::Range;

/// A node of a [`Graph`]: a number below its length.
pub(crate) type Node = usize;

/// For each of a range of keys, a list of values. Two allocations in all.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups `pairs` by their key, which is below `keys`. Each list keeps the order of its pairs.
    pub(crate) fn group(keys: usize, pairs: impl DoubleEndedIterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 1];
        let mut values = Vec::with_capacity(pairs.size_hint().0);
        for (key, value) in pairs.clone() {
            starts[key] += 1;
            values.push(value);
        }
        (1..=keys).for_each(|key| starts[key] += starts[key - 1]);
        for (key, value) in pairs.rev() {
            starts[key] -= 1;
            values[starts[key] as usize] = value;
        }
        Self { starts, values }
    }

    /// No keys yet, and room for about this many and their values.
    pub(crate) fn with_capacity(keys: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(keys + 1);
        starts.push(0);
        Self { starts, values: Vec::with_capacity(values) }
    }

    /// Adds the list of the next key.
    #[inline]
    pub(crate) fn push(&mut self, list: impl Iterator<Item = T>) {
        list.for_each(|value| self.values.push(value));
        self.starts.push(self.values.len() as u32);
    }

    /// The list of `key`.
    #[inline]
    pub(crate) fn of(&self, key: usize) -> &[T] {
        &self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// An immutable directed graph. Control-flow graphs start at node 0.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    successors: Lists<Node>,
    predecessors: Lists<Node>,
}

impl Graph {
    /// The graph of `nodes` nodes with these edges, each from its first node to its second.
    pub(crate) fn new(nodes: usize, edges: &[(Node, Node)]) -> Self {
        let successors = Lists::group(nodes, edges.iter().copied());
        Self { successors, predecessors: Lists::group(nodes, edges.iter().map(|&(from, to)| (to, from))) }
    }

    /// The graph in which each node has these successors. Each list of predecessors is sorted.
    pub(crate) fn of_successors(successors: Lists<Node>) -> Self {
        let count = successors.starts.len() - 1;
        let mut starts = vec![0u32; count + 1];
        successors.values.iter().for_each(|&to| starts[to] += 1);
        (1..=count).for_each(|node| starts[node] += starts[node - 1]);
        let mut values = successors.values.clone();
        for from in (0..count).rev() {
            for &to in successors.of(from) {
                starts[to] -= 1;
                values[starts[to] as usize] = from;
            }
        }
        Self { successors, predecessors: Lists { starts, values } }
    }

    /// The number of nodes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.successors.starts.len() - 1
    }

    /// Every node, in rising order.
    pub(crate) fn nodes(&self) -> Range<Node> {
        0..self.len()
    }

    /// Every edge, ordered by its source.
    pub(crate) fn edges(&self) -> impl DoubleEndedIterator<Item = (Node, Node)> + Clone {
        self.nodes().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    /// The targets of the edges from `node`, in the order given.
    #[inline]
    pub(crate) fn successors(&self, node: Node) -> &[Node] {
        self.successors.of(node)
    }

    /// The sources of the edges to `node`, in the order given.
    #[inline]
    pub(crate) fn predecessors(&self, node: Node) -> &[Node] {
        self.predecessors.of(node)
    }
}
