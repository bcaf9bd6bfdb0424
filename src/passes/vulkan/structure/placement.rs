//! Decides where in the nest of constructs each block of a reducible graph goes.
//!
//! As in Ramsey's "Beyond Relooper" (2022), the dominator tree is the skeleton: a block with one way in goes where it is
//! branched to, and a join *follows* the construct of its dominator. A block outside a loop follows that loop.

use smallvec::SmallVec;

use crate::ir::analysis::{Dominators, Graph, Loops, Node};

/// What structuring needs to know of a block besides its edges.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BlockInfo {
    /// It ends in a switch.
    pub switches: bool,
    /// Its branch has a selection control, which only a selection construct can carry.
    pub hinted: bool,
    /// It has an instruction whose result depends on which invocations run it together.
    pub convergent: bool,
    /// A switch reaches it for more than one value.
    pub shared_case: bool,
}

/// A reducible control-flow graph, numbered in reverse post-order, with its analyses.
#[derive(Clone, Copy)]
pub(super) struct FlowGraph<'a> {
    pub graph: &'a Graph,
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub info: &'a [BlockInfo],
    /// No loop header is also a merge block. naga takes the back edge to such a block for a break.
    pub has_preheaders: bool,
}

impl FlowGraph<'_> {
    fn forward_predecessors(&self, node: Node) -> impl Iterator<Item = Node> {
        self.graph.predecessors(node).iter().copied().filter(move |&from| from < node)
    }

    fn is_join(&self, node: Node) -> bool {
        self.forward_predecessors(node).nth(1).is_some()
    }
}

/// Where a block goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// At the one branch to it.
    Inline,
    /// After the selection, switch or loop that lists it as a follower.
    Follower,
    /// At the end of its loop, as the continue target.
    Latch,
    /// In its switch, right after the case that falls through to it.
    FallenInto,
}

/// Blocks in reverse post-order.
pub(super) type Followers = SmallVec<[Node; 2]>;

/// The place of every block.
pub(super) struct Placement {
    pub position: Vec<Position>,
    /// What follows the selection or switch that a block heads.
    pub after_branch: Vec<Followers>,
    /// What follows the loop that a block heads.
    pub after_loop: Vec<Followers>,
    /// For a loop header, the block that serves as continue target, if one can.
    pub latch: Vec<Option<Node>>,
    /// For a case, the next case that it falls through to.
    pub falls_into: Vec<Option<Node>>,
}

/// A loop's main exit may go inside the loop if it is no more than this many blocks on the way to a join.
const SHORT_EXIT: usize = 2;

impl Placement {
    pub(super) fn new(flow: FlowGraph<'_>) -> Self {
        let count = flow.graph.len();
        let no_followers = || flow.graph.nodes().map(|_| Followers::new()).collect();
        let mut placement = Self {
            position: vec![Position::Inline; count],
            after_branch: no_followers(),
            after_loop: no_followers(),
            latch: vec![None; count],
            falls_into: vec![None; count],
        };
        // Whether a block dominates a convergent one.
        let mut convergent: Vec<bool> = flow.info.iter().map(|info| info.convergent).collect();
        for node in flow.graph.nodes().skip(1).rev() {
            convergent[flow.dominators.parent(node)] |= convergent[node];
        }
        for header in flow.graph.nodes().filter(|&node| flow.loops.is_header(node)) {
            placement.choose_latch(flow, header);
        }
        for node in flow.graph.nodes().skip(1) {
            if placement.position[node] == Position::Latch {
                continue;
            }
            let dominator = flow.dominators.parent(node);
            // Invocations that reach one case by different values need not run it together.
            let must_gather = convergent[node] && flow.info[node].shared_case;
            if let Some(header) = flow.loops.left_between(dominator, node) {
                placement.after_loop[header].push(node);
            } else if flow.is_join(node) || must_gather {
                placement.after_branch[dominator].push(node);
            } else {
                continue;
            }
            placement.position[node] = Position::Follower;
        }
        for node in flow.graph.nodes() {
            if placement.after_loop[node].len() > 1 {
                placement.keep_break_arms_inside(flow, node, &convergent);
            }
        }
        for node in flow.graph.nodes() {
            if flow.info[node].switches && placement.after_branch[node].len() > 1 {
                placement.find_fallthrough(flow, node, &convergent);
            }
        }
        placement
    }

    /// A loop's only latch is its continue target if all it does otherwise is leave the loop.
    fn choose_latch(&mut self, flow: FlowGraph<'_>, header: Node) {
        let mut latches = flow.graph.predecessors(header).iter().copied().filter(|&from| from >= header);
        let (Some(latch), None) = (latches.next(), latches.next()) else { return };
        let leaves = |to: Node| to <= header || flow.loops.left_between(latch, to).is_some();
        let fits = flow.loops.innermost(latch) == Some(header)
            && !flow.info[latch].switches
            && flow.graph.successors(latch).iter().all(|&to| leaves(to));
        // Only a merge block is sure to gather invocations, and only a selection with a merge block keeps its hint.
        let should_merge =
            flow.is_join(latch) && (flow.info[latch].convergent || flow.info[flow.dominators.parent(latch)].hinted);
        if fits && latch == header {
            self.latch[header] = Some(header);
        } else if fits && !should_merge {
            self.latch[header] = Some(latch);
            self.position[latch] = Position::Latch;
        }
    }

    /// Of several exits, leaves those inside the loop that read as `if (…) { …; break; }`, which saves a dispatch.
    fn keep_break_arms_inside(&mut self, flow: FlowGraph<'_>, header: Node, convergent: &[bool]) {
        let mut exits = std::mem::take(&mut self.after_loop[header]);
        let main = exits.iter().copied().max_by_key(|&exit| flow.dominators.weight(exit));
        let has_join = exits.iter().any(|&exit| flow.is_join(exit));
        exits.retain(|&mut exit| {
            let source = flow.dominators.parent(exit);
            let from_latch = flow.loops.innermost(source).is_some_and(|inner| self.latch[inner] == Some(source));
            let is_arm = Some(exit) != main || has_join && flow.dominators.weight(exit) <= SHORT_EXIT;
            let inside = is_arm && !flow.is_join(exit) && !from_latch && !convergent[exit];
            if inside {
                self.position[exit] = Position::Inline;
            }
            !inside
        });
        self.after_loop[header] = exits;
    }

    /// Turns followers of a switch back into cases where SPIR-V's fallthrough can express them.
    fn find_fallthrough(&mut self, flow: FlowGraph<'_>, switch: Node, convergent: &[bool]) {
        let mut cases: Vec<Node> = flow.graph.successors(switch).to_vec();
        cases.retain(|&case| case > switch && flow.dominators.parent(case) == switch);
        cases.sort_unstable_by_key(|&case| flow.dominators.place(case));
        let case_holding = |node: Node| {
            let after = cases.partition_point(|&case| flow.dominators.place(case) <= flow.dominators.place(node));
            cases[..after].last().copied().filter(|&case| flow.dominators.dominates(case, node))
        };
        let mut followers = std::mem::take(&mut self.after_branch[switch]);
        let merge = followers.last().copied();
        followers.retain(|&mut node| {
            if Some(node) == merge || convergent[node] || case_holding(node) != Some(node) {
                return true;
            }
            let mut sources = flow.forward_predecessors(node).filter(|&from| from != switch).map(case_holding);
            let Some(Some(source)) = sources.next() else { return true };
            let falls = matches!(self.position[source], Position::Inline | Position::FallenInto)
                && self.falls_into[source].is_none()
                && sources.all(|other| other == Some(source));
            if falls {
                self.falls_into[source] = Some(node);
                self.position[node] = Position::FallenInto;
            }
            !falls
        });
        self.after_branch[switch] = followers;
    }

    /// Makes all that would nest inside `root` follow it in one sequence, so that only loops nest further.
    pub(super) fn flatten(&mut self, flow: FlowGraph<'_>, root: Node) {
        let mut sequence = Followers::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let first_new = sequence.len();
            if node != root && flow.loops.is_header(node) {
                sequence.append(&mut self.after_loop[node]);
            } else {
                sequence.append(&mut self.after_branch[node]);
                let nested =
                    |&&to: &&Node| to > node && matches!(self.position[to], Position::Inline | Position::FallenInto);
                let is_child = |&&to: &&Node| flow.dominators.parent(to) == node;
                sequence.extend(flow.graph.successors(node).iter().filter(nested).filter(is_child).copied());
            }
            for &found in &sequence[first_new..] {
                self.position[found] = Position::Follower;
                self.falls_into[found] = None;
                pending.push(found);
            }
        }
        sequence.sort_unstable();
        self.after_branch[root] = sequence;
    }
}
