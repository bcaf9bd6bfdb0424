//! Finds the cycles that can be entered at more than one block.
//!
//! Natural loops are collapsed first, so those inside and around a tangle stay as they are. Every edge that enters a
//! tangle or runs backwards in it is then sent through one new header, which makes it reducible in a single step.

use petgraph::algo::kosaraju_scc;

use crate::ir::analysis::{Dominators, Graph, Loops, Node};

/// An edge that must go through the new header of its tangle. Sorts by tangle, then by target and side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Detour {
    /// The first node of the tangle.
    pub tangle: Node,
    pub to: Node,
    pub from_inside: bool,
    pub from: Node,
}

/// Whether every cycle has one entry. The graph is numbered in reverse post-order.
pub(super) fn is_reducible(graph: &Graph, dominators: &Dominators) -> bool {
    graph.edges().all(|(from, to)| to > from || dominators.dominates(to, from))
}

/// The edges to redirect, sorted.
pub(super) fn detours(graph: &Graph, dominators: &Dominators, loops: &Loops) -> Vec<Detour> {
    // Each edge that closes no natural loop, with the node that stands for its source beside its target.
    let edges: Vec<_> = (graph.edges().filter(|&(from, to)| !dominators.dominates(to, from)))
        .map(|(from, to)| (from, loops.left_between(from, to).unwrap_or(from), to))
        .collect();
    // A header stands for its whole loop among its neighbours, so its edges into the loop are left out.
    let collapsed: Vec<_> =
        edges.iter().map(|&(_, from, to)| (from, to)).filter(|&(from, to)| loops.around(to) != Some(from)).collect();
    let mut tangle_of = vec![None; graph.len()];
    for component in kosaraju_scc(&Graph::new(graph.len(), &collapsed)).iter().filter(|nodes| nodes.len() > 1) {
        let first = component.iter().copied().min();
        component.iter().for_each(|&node| tangle_of[node] = first);
    }
    let mut detours: Vec<_> = edges
        .into_iter()
        .filter_map(|(from, source, to)| {
            let tangle = tangle_of[to]?;
            let from_inside = tangle_of[source] == Some(tangle);
            (!from_inside || source > to).then_some(Detour { tangle, to, from_inside, from })
        })
        .collect();
    detours.sort_unstable();
    detours
}
