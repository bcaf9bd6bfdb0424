//! Walks the placed blocks in their final order, opening and closing constructs, and so makes the [`Plan`].

use std::mem::take;

use smallvec::SmallVec;

use super::labels::{Label, LabelSet};
use super::placement::{FlowGraph, Placement, Position};
use super::plan::{BlockId, EdgeLabel, Edges, Incoming, Merge, Plan, PlannedBlock, Selector, Terminator};
use crate::base::limits::CONTROL_FLOW_NESTING;
use crate::ir::analysis::Node;

/// lavapipe ignores the conditions past a [`Scope::depth`] of 80. The rest is left for callers and for switches.
const DEEPEST: usize = 32;

/// In a function that would pass [`DEEPEST`], selections stop nesting at this depth.
const FLAT_DEPTH: usize = 16;

/// The structured form of `flow`, or `None` if its loops nest too deeply.
pub(super) fn lay_out(flow: FlowGraph<'_>) -> Option<Plan> {
    [None, Some(FLAT_DEPTH)].into_iter().find_map(|flat_from| Layout::new(flow, flat_from).run())
}

/// An index into [`Layout::exits`].
type ExitId = usize;

/// Some labels, and the exit that they go on to.
type Route = (ExitId, LabelSet);

/// The end of a construct.
struct Exit {
    id: BlockId,
    /// The label for `target`. An exit with no target has the rank of the one that it leads to.
    rank: Label,
    target: Option<Node>,
    labels: Option<LabelSet>,
    incoming: Incoming,
}

/// Where a block may branch to.
#[derive(Clone, Copy)]
struct Scope {
    /// The exits that any depth of selections can reach, farthest first: break from the loop, continue it, break
    /// from the switch.
    break_targets: [Option<ExitId>; 3],
    /// The end of the innermost construct.
    end: ExitId,
    nesting: usize,
    /// The nesting in Mesa, which makes what follows `if (…) return;` or `if (…) continue;` the `else` of it.
    depth: usize,
}

impl Scope {
    fn inside(self, end: ExitId) -> Self {
        Self { end, nesting: self.nesting + 1, depth: self.depth + 1, ..self }
    }

    /// The scope of what follows a conditional branch to `exit`.
    fn past(self, exit: ExitId) -> Self {
        Self { depth: self.depth + usize::from(self.break_targets[0] != Some(exit)), ..self }
    }
}

enum Task {
    Visit(Node),
    /// Emits an exit and then its target. `next` is the exit of the follower after it.
    Close {
        exit: ExitId,
        next: Option<ExitId>,
    },
    /// Emits the larger arm of a selection: after it if the other arm never reaches `exit`, else as its `else`.
    SecondArm {
        exit: ExitId,
        node: Node,
    },
    /// Emits the continue target of a loop.
    Continue(Node),
}

/// Where one edge of a branch goes.
#[derive(Clone, Copy)]
enum Arm {
    /// To a block that is emitted right there.
    Nested(Node),
    /// From a continue target to its header.
    Back(Node),
    Leaves(ExitId, Label),
}

struct Layout<'a> {
    flow: FlowGraph<'a>,
    placement: Placement,
    flat_from: Option<usize>,
    plan: Plan,
    exits: Vec<Exit>,
    /// The label that leads to a node from before it.
    label: Vec<Label>,
    /// The label that leads to a loop header from inside its loop.
    back_label: Vec<Label>,
    tasks: Vec<(Task, Scope)>,
}

impl<'a> Layout<'a> {
    fn new(flow: FlowGraph<'a>, flat_from: Option<usize>) -> Self {
        let count = flow.graph.len();
        // About every other block heads a construct, whose exit may need a block.
        let most_blocks = count + count / 2 + 1;
        let mut resolved = Vec::with_capacity(2 * count);
        resolved.extend(flow.graph.nodes());
        Self {
            flow,
            placement: Placement::new(flow),
            flat_from,
            plan: Plan { blocks: Vec::with_capacity(most_blocks), resolved },
            exits: Vec::with_capacity(count),
            label: vec![0; count],
            back_label: vec![0; count],
            tasks: Vec::with_capacity(FLAT_DEPTH),
        }
    }

    fn run(mut self) -> Option<Plan> {
        let end = self.new_exit(0, None);
        self.tasks.push((Task::Visit(0), Scope { break_targets: [None; 3], end, nesting: 0, depth: 0 }));
        while let Some((task, scope)) = self.tasks.pop() {
            // A task may open a loop and a selection in it.
            if scope.nesting + 2 > CONTROL_FLOW_NESTING || self.flat_from.is_none() && scope.depth > DEEPEST {
                return None;
            }
            match task {
                Task::Visit(node) => self.visit(node, scope),
                Task::Close { exit, next } => self.close(exit, next, scope),
                Task::SecondArm { exit, node } if self.exits[exit].labels.is_none() && !self.needs_preheader(node) => {
                    self.elide(exit, node, scope.past(exit))
                }
                Task::SecondArm { exit, node } => {
                    self.tasks.push((Task::Close { exit, next: None }, scope));
                    self.tasks.push((Task::Visit(node), scope.inside(exit)));
                }
                Task::Continue(header) => match self.placement.latch[header] {
                    Some(latch) if latch == header => self.plan.resolved[self.exits[scope.end].id] = header,
                    Some(latch) => self.elide(scope.end, latch, scope),
                    None => self.emit(self.exits[scope.end].id, None, Terminator::Jump(header)),
                },
            }
        }
        Some(self.plan)
    }

    fn new_block(&mut self) -> BlockId {
        let id = self.plan.resolved.len();
        self.plan.resolved.push(id);
        id
    }

    fn new_exit(&mut self, rank: Label, target: Option<Node>) -> ExitId {
        let id = self.new_block();
        if let Some(target) = target {
            self.label[target] = rank;
        }
        self.exits.push(Exit { id, rank, target, labels: None, incoming: Incoming::new() });
        self.exits.len() - 1
    }

    /// Makes the exits at the end of a construct, one for each follower or one that only leads on. Returns the first.
    fn open_exits(&mut self, followers: &[Node], mut scope: Scope) -> ExitId {
        let mut next = None;
        for &follower in followers.iter().rev() {
            let exit = self.new_exit(self.exits[next.unwrap_or(scope.end)].rank + 1, Some(follower));
            self.tasks.push((Task::Close { exit, next }, scope));
            next = Some(exit);
            if self.is_flat(scope) {
                // The jumps that would add to the depth wait, as labels, for the last exit.
                scope.break_targets[1..].fill(None);
            }
        }
        next.unwrap_or_else(|| {
            let exit = self.new_exit(self.exits[scope.end].rank, None);
            self.tasks.push((Task::Close { exit, next: None }, scope));
            exit
        })
    }

    fn is_flat(&self, scope: Scope) -> bool {
        self.flat_from.is_some_and(|depth| scope.depth >= depth)
    }

    fn needs_preheader(&self, node: Node) -> bool {
        self.flow.has_preheaders && self.flow.loops.is_header(node)
    }

    /// Lets `node` itself be the block of `exit`.
    fn elide(&mut self, exit: ExitId, node: Node, scope: Scope) {
        if self.needs_preheader(node) {
            self.emit(self.exits[exit].id, None, Terminator::Jump(node));
        } else {
            self.plan.resolved[self.exits[exit].id] = node;
        }
        self.tasks.push((Task::Visit(node), scope));
    }

    fn emit(&mut self, id: BlockId, merge: Option<Merge>, terminator: Terminator) {
        self.plan.blocks.push(PlannedBlock { id, selector: None, merge, terminator });
    }

    /// Records an edge from `from` into `exit`, and returns the block to branch to.
    fn add_edge(&mut self, from: BlockId, exit: ExitId, labels: LabelSet, label: EdgeLabel) -> BlockId {
        let exit = &mut self.exits[exit];
        exit.labels = Some(exit.labels.map_or(labels, |earlier| earlier.union(labels)));
        exit.incoming.push((from, labels.single().map_or(label, EdgeLabel::Known)));
        exit.id
    }

    fn arm(&self, from: Node, to: Node, scope: Scope) -> Arm {
        let label = if to > from {
            if matches!(self.placement.position[to], Position::Inline) {
                return Arm::Nested(to);
            }
            self.label[to]
        } else if self.placement.latch[to] == Some(from) {
            return Arm::Back(to);
        } else {
            self.back_label[to]
        };
        let break_target = scope.break_targets.into_iter().flatten().find(|&exit| label <= self.exits[exit].rank);
        Arm::Leaves(break_target.unwrap_or(scope.end), label)
    }

    /// The block that `from` branches to for `arm`.
    fn enter(&mut self, from: BlockId, arm: Arm) -> BlockId {
        match arm {
            Arm::Nested(node) | Arm::Back(node) => node,
            Arm::Leaves(exit, label) => self.add_edge(from, exit, LabelSet::one(label), EdgeLabel::Known(label)),
        }
    }

    fn visit(&mut self, node: Node, mut scope: Scope) {
        let mut loop_merge = None;
        if self.flow.loops.is_header(node) {
            let followers = take(&mut self.placement.after_loop[node]);
            let merge = self.open_exits(&followers, scope);
            let rank = self.exits[merge].rank + 1;
            let end = self.new_exit(rank, self.placement.latch[node].filter(|&latch| latch != node));
            self.back_label[node] = rank;
            scope = Scope { break_targets: [Some(merge), Some(end), None], ..scope.inside(end) };
            self.tasks.push((Task::Continue(node), scope));
            loop_merge = Some(Merge::Loop { merge: self.exits[merge].id, continue_target: self.exits[end].id });
        }
        let successors = self.flow.graph.successors(node);
        if successors.len() > 1 && self.is_flat(scope) {
            self.placement.flatten(self.flow, node);
        }
        match *successors {
            _ if self.flow.info[node].switches => self.switch(node, loop_merge, scope),
            [first, second] => self.two_way(node, [first, second], loop_merge, scope),
            _ => self.plain_branch(node, loop_merge, scope),
        }
    }

    /// The block for the selection merge of `node`. A loop header has a merge instruction already, and so is split.
    fn selection_header(&mut self, node: Node, loop_merge: Option<Merge>) -> BlockId {
        if loop_merge.is_none() {
            return node;
        }
        let tail = self.new_block();
        self.emit(node, loop_merge, Terminator::Jump(tail));
        tail
    }

    /// A terminator that leaves at most one way to go on in this construct.
    fn plain_branch(&mut self, node: Node, loop_merge: Option<Merge>, scope: Scope) {
        let mut edges = Edges::new();
        let (mut nested, mut onward) = (None, scope);
        for &to in self.flow.graph.successors(node) {
            let arm = self.arm(node, to, scope);
            edges.push((to, self.enter(node, arm)));
            match arm {
                Arm::Nested(_) => nested = Some(to),
                Arm::Leaves(exit, _) => onward = scope.past(exit),
                Arm::Back(_) => {}
            }
        }
        self.tasks.extend(nested.map(|to| (Task::Visit(to), onward)));
        self.emit(node, loop_merge, Terminator::Original(node, edges));
    }

    fn two_way(&mut self, node: Node, successors: [Node; 2], loop_merge: Option<Merge>, scope: Scope) {
        let followers = take(&mut self.placement.after_branch[node]);
        let opened = (!followers.is_empty()).then(|| self.open_exits(&followers, scope));
        let arms = successors.map(|to| self.arm(node, to, opened.map_or(scope, |exit| scope.inside(exit))));
        if let [Arm::Leaves(exit, first), Arm::Leaves(other, second)] = arms
            && exit == other
        {
            let labels = LabelSet::one(first).union(LabelSet::one(second));
            let id = self.add_edge(node, exit, labels, EdgeLabel::Chosen(node, [first, second]));
            return self.emit(node, loop_merge, Terminator::Original(node, successors.map(|to| (to, id)).into()));
        }
        let nested = |arm: Arm| if let Arm::Nested(to) = arm { Some(to) } else { None };
        let larger = arms.into_iter().filter_map(nested).max_by_key(|&to| self.flow.dominators.weight(to));
        let is_break = |arm: Arm| matches!(arm, Arm::Leaves(exit, _) if scope.break_targets.contains(&Some(exit)));
        let selects = self.flow.info[node].hinted || !arms.into_iter().any(is_break);
        let (exit, deferred) = match (opened, larger) {
            (Some(exit), _) => (exit, None),
            (None, Some(larger)) if selects => {
                let exit = self.new_exit(self.exits[scope.end].rank, None);
                self.tasks.push((Task::SecondArm { exit, node: larger }, scope));
                (exit, Some(larger))
            }
            (None, _) => return self.plain_branch(node, loop_merge, scope),
        };
        let inner = scope.inside(exit);
        let header = self.selection_header(node, loop_merge);
        let edges = successors.map(|to| (to, self.enter(header, self.arm(node, to, inner))));
        self.emit(
            header,
            Some(Merge::Selection { merge: self.exits[exit].id }),
            Terminator::Original(node, edges.into()),
        );
        let now = arms.into_iter().rev().filter_map(nested).filter(|&to| Some(to) != deferred);
        self.tasks.extend(now.map(|to| (Task::Visit(to), inner)));
    }

    fn switch(&mut self, node: Node, loop_merge: Option<Merge>, scope: Scope) {
        let followers = take(&mut self.placement.after_branch[node]);
        let exit = self.open_exits(&followers, scope);
        let mut inner = scope.inside(exit);
        inner.break_targets[2] = Some(exit);
        let header = self.selection_header(node, loop_merge);
        let header_index = self.plan.blocks.len();
        self.emit(header, Some(Merge::Selection { merge: self.exits[exit].id }), Terminator::Unreachable);

        let mut edges = Edges::new();
        let first_case = self.tasks.len();
        let mut merge_is_taken = false;
        for &to in self.flow.graph.successors(node) {
            if to > node
                && self.placement.position[to] == Position::FallenInto
                && self.flow.dominators.parent(to) == node
            {
                continue;
            }
            match self.arm(node, to, inner) {
                Arm::Nested(_) => self.cases(to, inner, &mut edges),
                arm @ Arm::Leaves(end, _) if end == exit && !merge_is_taken => {
                    merge_is_taken = true;
                    edges.push((to, self.enter(header, arm)));
                }
                // A switch branches only to its cases and its merge block, and a phi cannot tell two edges apart.
                arm => {
                    let case = self.new_block();
                    let next = self.enter(case, arm);
                    self.emit(case, None, Terminator::Jump(next));
                    edges.push((to, case));
                }
            }
        }
        self.tasks[first_case..].reverse();
        self.plan.blocks[header_index].terminator = Terminator::Original(node, edges);
    }

    /// Queues the case `first` and those that it falls through to.
    fn cases(&mut self, first: Node, scope: Scope, edges: &mut Edges) {
        let mut case = first;
        while let Some(next) = self.placement.falls_into[case] {
            let end = self.new_exit(self.exits[scope.end].rank + 1, Some(next));
            self.plan.resolved[self.exits[end].id] = next;
            self.tasks.push((Task::Visit(case), Scope { end, ..scope }));
            edges.push((case, case));
            case = next;
        }
        self.tasks.push((Task::Visit(case), scope));
        edges.push((case, case));
    }

    fn close(&mut self, exit: ExitId, next: Option<ExitId>, scope: Scope) {
        let Exit { id, rank, target, labels, .. } = self.exits[exit];
        let Some(labels) = labels else { return self.emit(id, None, Terminator::Unreachable) };
        let onward = Scope { end: next.unwrap_or(scope.end), ..scope };
        if let (Some(target), Some(_)) = (target, labels.single()) {
            return self.elide(exit, target, onward);
        }

        // Sorts the labels by the exit that they go on to, farthest first. What is left is for `target`.
        let mut routes = SmallVec::<[Route; 4]>::new();
        let mut rest = Some(labels);
        for route in scope.break_targets.into_iter().flatten().chain([onward.end]) {
            let Some(labels) = rest else { break };
            let far;
            (far, rest) = labels.split(self.exits[route].rank);
            routes.extend(far.map(|far| (route, far)));
        }

        let first_block = self.plan.blocks.len();
        match target {
            Some(target) => self.dispatch(id, &routes, target, next, onward),
            None => self.forward(id, &routes),
        }
        if labels.single().is_none() {
            let incoming = take(&mut self.exits[exit].incoming);
            let is_flag = target.is_some()
                && labels.is_pair()
                && !incoming.iter().any(|(_, label)| matches!(label, EdgeLabel::Selector(_)));
            self.plan.blocks[first_block].selector = Some(Selector { incoming, flag: is_flag.then_some(rank) });
        }
    }

    /// Emits a block that sends `labels` to `exit`, and the others to `nearer`.
    fn test(&mut self, selector: BlockId, at: BlockId, (exit, labels): Route, nearer: BlockId, merge: Option<Merge>) {
        let farther = self.add_edge(at, exit, labels, EdgeLabel::Selector(selector));
        self.emit(at, merge, Terminator::Test { selector, last: labels.nearest, nearer, farther });
    }

    /// Emits an exit that no block follows.
    fn forward(&mut self, selector: BlockId, mut routes: &[Route]) {
        let mut at = selector;
        while let [route, rest @ ..] = routes {
            match *rest {
                [] => {
                    let next = self.add_edge(at, route.0, route.1, EdgeLabel::Selector(selector));
                    return self.emit(at, None, Terminator::Jump(next));
                }
                [(exit, labels)] => {
                    let nearer = self.add_edge(at, exit, labels, EdgeLabel::Selector(selector));
                    return self.test(selector, at, *route, nearer, None);
                }
                _ => {
                    let nearer = self.new_block();
                    self.test(selector, at, *route, nearer, None);
                    (at, routes) = (nearer, rest);
                }
            }
        }
    }

    /// Emits an exit that some labels pass by and the others take to `target`.
    fn dispatch(&mut self, selector: BlockId, routes: &[Route], target: Node, next: Option<ExitId>, mut scope: Scope) {
        let mut at = selector;
        for (index, &(exit, labels)) in routes.iter().enumerate() {
            let nearer = if index + 1 == routes.len() { target } else { self.new_block() };
            if scope.break_targets.contains(&Some(exit)) {
                self.test(selector, at, (exit, labels), nearer, None);
                scope = scope.past(exit);
            } else {
                // The target is skipped by a selection, which needs a merge block of its own.
                let end = next.unwrap_or_else(|| self.open_exits(&[], scope));
                self.test(selector, at, (end, labels), nearer, Some(Merge::Selection { merge: self.exits[end].id }));
                scope = scope.inside(end);
            }
            at = nearer;
        }
        self.tasks.push((Task::Visit(target), scope));
    }
}
