//! Gives each cycle that can be entered at more than one block a single header, which switches to the block that was
//! meant.
//!
//! Natural loops are collapsed first, so those inside and around an irreducible cycle stay as they are. Every edge that
//! enters the cycle or runs backwards in it is then sent through the new header, which makes it reducible in one step.
//!
//! ```text
//! entry: if c goto a else b          entry:  n = c ? 0 : 1
//! a:     goto b                =>    header: switch n { 0: a, 1: b }
//! b:     if d goto a                 a:      goto b
//!                                    b:      if d { n = 0; goto header }
//! ```

use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::repair::Repair;
use crate::base::{Block, Loc};
use crate::ir::analysis::{Cfg, Dominators, Graph, Loops, Node};
use crate::ir::{Body, Cursor, Operand, Operands, Registry, Type};
use crate::tables::op;

/// An edge that must go through the new header of its cycle. Sorts by cycle, then by target and side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct EntryEdge {
    /// The first node of the cycle.
    cycle: Node,
    to: Node,
    from_inside: bool,
    from: Node,
}

/// Whether every cycle has one entry. The graph is numbered in reverse post-order.
pub(crate) fn is_reducible(graph: &Graph, dominators: &Dominators) -> bool {
    graph.edges().all(|(from, to)| to > from || dominators.dominates(to, from))
}

/// The edges to redirect, sorted.
fn entry_edges(graph: &Graph, dominators: &Dominators, loops: &Loops) -> Vec<EntryEdge> {
    // Each edge that closes no natural loop, with the node that stands for its source beside its target.
    let edges: Vec<_> = (graph.edges().filter(|&(from, to)| !dominators.dominates(to, from)))
        .map(|(from, to)| (from, loops.left_between(from, to).unwrap_or(from), to))
        .collect();
    // A header stands for its whole loop among its neighbours, so its edges into the loop are left out.
    let collapsed = edges.iter().map(|&(_, from, to)| (from, to)).filter(|&(from, to)| loops.around(to) != Some(from));
    let mut cycle_of = vec![None; graph.len()];
    for component in kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(collapsed)) {
        let first = component.iter().map(|node| node.index()).min().filter(|_| component.len() > 1);
        component.iter().for_each(|node| cycle_of[node.index()] = first);
    }
    let mut entry_edges: Vec<_> = edges
        .into_iter()
        .filter_map(|(from, source, to)| {
            let cycle = cycle_of[to]?;
            let from_inside = cycle_of[source] == Some(cycle);
            (!from_inside || source > to).then_some(EntryEdge { cycle, to, from_inside, from })
        })
        .collect();
    entry_edges.sort_unstable();
    entry_edges
}

/// Sends each such edge through a block that names its target, and on to the new header.
pub(crate) fn make_reducible(
    body: &mut Body,
    registry: &Registry,
    cfg: &Cfg,
    dominators: &Dominators,
    loops: &Loops,
    repair: &mut Repair,
) {
    let mut redirected: HashMap<(Block, Block), Block> = HashMap::new();
    for cycle in entry_edges(cfg, dominators, loops).chunk_by(|a, b| a.cycle == b.cycle) {
        let first = body.first_inst(cfg.block(cycle[0].to));
        let loc = first.map_or(Loc::UNKNOWN, |first| body[first].loc);
        let header = body.append_new_block();
        let mut incoming = Operands::new();
        let mut cases = Operands::new();
        for (number, entry) in cycle.chunk_by(|a, b| a.to == b.to).enumerate() {
            let number = Operand::from(registry.u32(number as u32));
            let target = cfg.block(entry[0].to);
            repair.demote_phis(body, registry, target);
            cases.extend([number, target.into()]);
            // Edges from inside and outside stay apart, or the block between would be another entry.
            for side in entry.chunk_by(|a, b| a.from_inside == b.from_inside) {
                let between = body.append_new_block();
                Cursor::at_end(body, registry, between, loc).insert(op::G_BR, Type::VOID, &[header.into()]);
                incoming.extend([number, between.into()]);
                redirected.extend(side.iter().map(|edge| ((cfg.block(edge.from), target), between)));
            }
        }
        let mut cursor = Cursor::at_end(body, registry, header, loc);
        // The first entry is the default, so its number makes room for the selector.
        cases[0] = cursor.insert(op::G_PHI, Type::I32, &incoming).into();
        cursor.insert(op::G_SWITCH, Type::VOID, &cases);
    }
    for &block in cfg.blocks() {
        let Some(terminator) = body.last_inst(block) else { continue };
        for operand in body.operands_mut(terminator) {
            if let Some(&between) = operand.as_block().and_then(|target| redirected.get(&(block, target))) {
                *operand = between.into();
            }
        }
    }
    repair.note_dispatch();
}

/// [`make_reducible`], for a caller that has no analyses.
pub(crate) fn ensure_reducible(body: &mut Body, registry: &Registry, repair: &mut Repair) {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    if !is_reducible(&cfg, &dominators) {
        make_reducible(body, registry, &cfg, &dominators, &Loops::new(&cfg, &dominators), repair);
    }
}
