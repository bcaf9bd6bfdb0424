//! The dominator tree, by Georgiadis's Semi-NCA ("Linear-Time Algorithms for Dominators and Related Problems", 2005).

use super::graph::{Graph, Lists, Node};

const UNSEEN: usize = usize::MAX;

/// Which nodes lie on every path from node 0 to which others.
#[derive(Clone, Debug)]
pub(crate) struct Dominators {
    parent: Vec<Node>,
    /// Each node's place in a pre-order walk of the tree, where its subtree is the next `size` places.
    place: Vec<usize>,
    size: Vec<usize>,
}

impl Dominators {
    /// Finds the dominators of a graph whose nodes node 0 all reaches.
    pub(crate) fn new(graph: &Graph) -> Self {
        let search = Search::new(graph);
        let mut parent = vec![0; graph.len()];
        for (&node, dominator) in search.order.iter().zip(search.immediate_dominators(graph)) {
            parent[node] = search.order[dominator];
        }
        // A dominator is always found before what it dominates, so two sweeps number the tree.
        let below_root = search.order.get(1..).unwrap_or_default();
        let mut size = vec![1; graph.len()];
        for &node in below_root.iter().rev() {
            size[parent[node]] += size[node];
        }
        let mut place = vec![0; graph.len()];
        let mut next_free = vec![1; graph.len()];
        for &node in below_root {
            place[node] = next_free[parent[node]];
            next_free[parent[node]] += size[node];
            next_free[node] = place[node] + 1;
        }
        Self { parent, place, size }
    }

    /// The immediate dominator of `node`. Node 0 is its own.
    pub(crate) fn parent(&self, node: Node) -> Node {
        self.parent[node]
    }

    /// Whether every path to `below` passes `above`. A node dominates itself. Takes constant time.
    pub(crate) fn dominates(&self, above: Node, below: Node) -> bool {
        self.place[below].wrapping_sub(self.place[above]) < self.size[above]
    }

    /// How many nodes `node` dominates.
    pub(crate) fn weight(&self, node: Node) -> usize {
        self.size[node]
    }

    /// The index of `node` in [`Self::pre_order`].
    pub(crate) fn place(&self, node: Node) -> usize {
        self.place[node]
    }

    /// The nodes, each followed at once by all that it dominates.
    pub(crate) fn pre_order(&self) -> Vec<Node> {
        let mut order = vec![0; self.place.len()];
        for (node, &place) in self.place.iter().enumerate() {
            order[place] = node;
        }
        order
    }

    /// For each node, the joins where its dominance ends; `None` if they number more than `limit` in all.
    pub(crate) fn frontiers(&self, graph: &Graph, limit: usize) -> Option<Lists<Node>> {
        let mut pairs = Vec::new();
        let mut latest = vec![UNSEEN; graph.len()];
        for join in graph.nodes() {
            for &predecessor in graph.predecessors(join) {
                let mut node = predecessor;
                while node != self.parent[join] && latest[node] != join {
                    latest[node] = join;
                    pairs.push((node, join));
                    node = self.parent[node];
                }
            }
            if pairs.len() > limit {
                return None;
            }
        }
        Some(Lists::group(graph.len(), pairs.iter().copied()))
    }
}

/// A depth-first search. All but `order` and the index of `number` speak of nodes by the order they were found in.
struct Search {
    order: Vec<Node>,
    number: Vec<usize>,
    parent: Vec<usize>,
}

impl Search {
    fn new(graph: &Graph) -> Self {
        let mut search = Self { order: Vec::new(), number: vec![UNSEEN; graph.len()], parent: Vec::new() };
        let mut pending: Vec<_> = graph.nodes().take(1).map(|root| (root, 0)).collect();
        while let Some((node, parent)) = pending.pop() {
            if search.number[node] == UNSEEN {
                let number = search.order.len();
                search.number[node] = number;
                search.order.push(node);
                search.parent.push(parent);
                pending.extend(graph.successors(node).iter().map(|&next| (next, number)));
            }
        }
        search
    }

    fn immediate_dominators(&self, graph: &Graph) -> Vec<usize> {
        let count = self.order.len();
        let mut semi: Vec<usize> = (0..count).collect();
        // `least[v]` is the least semidominator on the tree path from `v` up to, but without, `ancestor[v]`.
        let mut least = semi.clone();
        let mut ancestor = self.parent.clone();
        let mut path = Vec::new();
        for current in (1..count).rev() {
            for &predecessor in graph.predecessors(self.order[current]) {
                let from = self.number[predecessor];
                let mut top = from;
                while ancestor[top] > current {
                    path.push(top);
                    top = ancestor[top];
                }
                while let Some(lower) = path.pop() {
                    least[lower] = least[lower].min(least[top]);
                    ancestor[lower] = ancestor[top];
                    top = lower;
                }
                semi[current] = semi[current].min(least[from]);
            }
            least[current] = semi[current];
        }

        // The dominator is the nearest ancestor at or above the semidominator. Skew-binary jump pointers
        // (Myers, 1983) find it in logarithmic time, where climbing one by one is quadratic on long ladders.
        let mut dominator = vec![0; count];
        let mut jump = vec![0; count];
        let mut depth = vec![0u32; count];
        for current in 1..count {
            let mut above = self.parent[current];
            while above > semi[current] {
                above = if jump[above] > semi[current] { jump[above] } else { dominator[above] };
            }
            dominator[current] = above;
            depth[current] = depth[above] + 1;
            let (once, twice) = (jump[above], jump[jump[above]]);
            jump[current] = if depth[above] - depth[once] == depth[once] - depth[twice] { twice } else { above };
        }
        dominator
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;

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
            let (ours, theirs) = (Dominators::new(&graph), simple_fast(&graph, 0));
            for node in graph.nodes() {
                assert_eq!(ours.parent(node), theirs.immediate_dominator(node).unwrap_or(0), "{edges:?}");
                let mut expected: Vec<_> = theirs.dominators(node).unwrap().collect();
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
