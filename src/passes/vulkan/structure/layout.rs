//! Walks the placed blocks in their final order, opening and closing constructs, and so makes the [`Plan`].

use std::mem::take;

use smallvec::SmallVec;

use super::placement::{Flow, Place, Placement};
use super::plan::{Arrivals, Carried, Edges, Exit, Merge, Plan, Selector, Spot, Step};
use super::tickets::{Ticket, Tickets};
use crate::base::limits::CONTROL_FLOW_NESTING;
use crate::ir::analysis::Node;

/// In a function that would pass [`CONTROL_FLOW_NESTING`], selections stop nesting at this depth.
const FLAT_NESTING: usize = 16;

/// The structured form of `flow`, or `None` if its loops nest too deeply.
pub(super) fn lay_out(flow: Flow<'_>) -> Option<Plan> {
    [usize::MAX, FLAT_NESTING].into_iter().find_map(|flat_from| Layout::new(flow, flat_from).run())
}

/// An index into [`Layout::gates`].
type GateId = usize;

/// The end of a construct.
struct Gate {
    spot: Spot,
    /// The ticket for `target`. A gate with no target has the rank of the one that it leads to.
    rank: Ticket,
    target: Option<Node>,
    tickets: Option<Tickets>,
    arrivals: Arrivals,
}

/// Where a block may branch to.
#[derive(Clone, Copy)]
struct Scope {
    /// The gates that any depth of selections can reach, farthest first: break from the loop, continue it, break
    /// from the switch.
    shortcuts: [Option<GateId>; 3],
    /// The end of the innermost construct.
    end: GateId,
    nesting: usize,
}

impl Scope {
    fn inside(self, end: GateId) -> Self {
        Self { end, nesting: self.nesting + 1, ..self }
    }
}

enum Task {
    Visit(Node),
    /// Emits a gate and then its target. `next` is the gate of the follower after it.
    Close {
        gate: GateId,
        next: Option<GateId>,
    },
    /// Emits the larger arm of a selection: after it if the other arm never reaches `gate`, else as its `else`.
    SecondArm {
        gate: GateId,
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
    Leaves(GateId, Ticket),
}

struct Layout<'a> {
    flow: Flow<'a>,
    placement: Placement,
    flat_from: usize,
    plan: Plan,
    gates: Vec<Gate>,
    /// The ticket that leads to a node from before it.
    ticket: Vec<Ticket>,
    /// The ticket that leads to a loop header from inside its loop.
    back_ticket: Vec<Ticket>,
    tasks: Vec<(Task, Scope)>,
}

impl<'a> Layout<'a> {
    fn new(flow: Flow<'a>, flat_from: usize) -> Self {
        let count = flow.graph.len();
        Self {
            flow,
            placement: Placement::new(flow),
            flat_from,
            plan: Plan { steps: Vec::with_capacity(count), resolved: flow.graph.nodes().collect() },
            gates: Vec::new(),
            ticket: vec![0; count],
            back_ticket: vec![0; count],
            tasks: Vec::new(),
        }
    }

    fn run(mut self) -> Option<Plan> {
        let end = self.new_gate(0, None);
        self.tasks.push((Task::Visit(0), Scope { shortcuts: [None; 3], end, nesting: 0 }));
        while let Some((task, scope)) = self.tasks.pop() {
            // A task may open a loop and a selection in it.
            if scope.nesting + 2 > CONTROL_FLOW_NESTING {
                return None;
            }
            match task {
                Task::Visit(node) => self.visit(node, scope),
                Task::Close { gate, next } => self.close(gate, next, scope),
                Task::SecondArm { gate, node } if self.gates[gate].tickets.is_none() => self.elide(gate, node, scope),
                Task::SecondArm { gate, node } => {
                    self.tasks.push((Task::Close { gate, next: None }, scope));
                    self.tasks.push((Task::Visit(node), scope.inside(gate)));
                }
                Task::Continue(header) => match self.placement.latch[header] {
                    Some(latch) if latch == header => self.plan.resolved[self.gates[scope.end].spot] = header,
                    Some(latch) => self.elide(scope.end, latch, scope),
                    None => self.emit(self.gates[scope.end].spot, None, Exit::Jump(header)),
                },
            }
        }
        Some(self.plan)
    }

    fn new_spot(&mut self) -> Spot {
        let spot = self.plan.resolved.len();
        self.plan.resolved.push(spot);
        spot
    }

    fn new_gate(&mut self, rank: Ticket, target: Option<Node>) -> GateId {
        let spot = self.new_spot();
        if let Some(target) = target {
            self.ticket[target] = rank;
        }
        self.gates.push(Gate { spot, rank, target, tickets: None, arrivals: Arrivals::new() });
        self.gates.len() - 1
    }

    /// Makes the gates at the end of a construct, one for each follower or one that only leads on. Returns the first.
    fn open_gates(&mut self, followers: &[Node], scope: Scope) -> GateId {
        let mut next = None;
        for &follower in followers.iter().rev() {
            let gate = self.new_gate(self.gates[next.unwrap_or(scope.end)].rank + 1, Some(follower));
            self.tasks.push((Task::Close { gate, next }, scope));
            next = Some(gate);
        }
        next.unwrap_or_else(|| {
            let gate = self.new_gate(self.gates[scope.end].rank, None);
            self.tasks.push((Task::Close { gate, next: None }, scope));
            gate
        })
    }

    /// Lets `node` itself be the block of `gate`.
    fn elide(&mut self, gate: GateId, node: Node, scope: Scope) {
        self.plan.resolved[self.gates[gate].spot] = node;
        self.tasks.push((Task::Visit(node), scope));
    }

    fn emit(&mut self, spot: Spot, merge: Option<Merge>, exit: Exit) {
        self.plan.steps.push(Step { spot, selector: None, merge, exit });
    }

    /// Records an edge from `from` into `gate`, and returns the block to branch to.
    fn arrive(&mut self, from: Spot, gate: GateId, tickets: Tickets, carried: Carried) -> Spot {
        let gate = &mut self.gates[gate];
        gate.tickets = Some(gate.tickets.map_or(tickets, |earlier| earlier.union(tickets)));
        gate.arrivals.push((from, tickets.single().map_or(carried, Carried::Known)));
        gate.spot
    }

    fn arm(&self, from: Node, to: Node, scope: Scope) -> Arm {
        let ticket = if to > from {
            if matches!(self.placement.place[to], Place::Inline) {
                return Arm::Nested(to);
            }
            self.ticket[to]
        } else if self.placement.latch[to] == Some(from) {
            return Arm::Back(to);
        } else {
            self.back_ticket[to]
        };
        let shortcut = scope.shortcuts.into_iter().flatten().find(|&gate| ticket <= self.gates[gate].rank);
        Arm::Leaves(shortcut.unwrap_or(scope.end), ticket)
    }

    /// The block that `from` branches to for `arm`.
    fn enter(&mut self, from: Spot, arm: Arm) -> Spot {
        match arm {
            Arm::Nested(node) | Arm::Back(node) => node,
            Arm::Leaves(gate, ticket) => self.arrive(from, gate, Tickets::one(ticket), Carried::Known(ticket)),
        }
    }

    fn visit(&mut self, node: Node, mut scope: Scope) {
        let mut loop_merge = None;
        if self.flow.loops.is_header(node) {
            let followers = take(&mut self.placement.after_loop[node]);
            let exit = self.open_gates(&followers, scope);
            let rank = self.gates[exit].rank + 1;
            let end = self.new_gate(rank, self.placement.latch[node].filter(|&latch| latch != node));
            self.back_ticket[node] = rank;
            scope = Scope { shortcuts: [Some(exit), Some(end), None], ..scope.inside(end) };
            self.tasks.push((Task::Continue(node), scope));
            loop_merge = Some(Merge::Loop { merge: self.gates[exit].spot, continue_target: self.gates[end].spot });
        }
        let successors = self.flow.graph.successors(node);
        if successors.len() > 1 && scope.nesting >= self.flat_from {
            self.placement.flatten(self.flow, node);
        }
        match *successors {
            _ if self.flow.traits[node].switches => self.switch(node, loop_merge, scope),
            [first, second] => self.two_way(node, [first, second], loop_merge, scope),
            _ => self.plain_branch(node, loop_merge, scope),
        }
    }

    /// The block for the selection merge of `node`. A loop header has a merge instruction already, and so is split.
    fn selection_header(&mut self, node: Node, loop_merge: Option<Merge>) -> Spot {
        if loop_merge.is_none() {
            return node;
        }
        let tail = self.new_spot();
        self.emit(node, loop_merge, Exit::Jump(tail));
        tail
    }

    /// A terminator that leaves at most one way to go on in this construct.
    fn plain_branch(&mut self, node: Node, loop_merge: Option<Merge>, scope: Scope) {
        let mut edges = Edges::new();
        for &to in self.flow.graph.successors(node) {
            let arm = self.arm(node, to, scope);
            edges.push((to, self.enter(node, arm)));
            if let Arm::Nested(_) = arm {
                self.tasks.push((Task::Visit(to), scope));
            }
        }
        self.emit(node, loop_merge, Exit::Original(node, edges));
    }

    fn two_way(&mut self, node: Node, successors: [Node; 2], loop_merge: Option<Merge>, scope: Scope) {
        let followers = take(&mut self.placement.after_branch[node]);
        let opened = (!followers.is_empty()).then(|| self.open_gates(&followers, scope));
        let arms = successors.map(|to| self.arm(node, to, opened.map_or(scope, |gate| scope.inside(gate))));
        if let [Arm::Leaves(gate, first), Arm::Leaves(other, second)] = arms
            && gate == other
        {
            let tickets = Tickets::one(first).union(Tickets::one(second));
            let spot = self.arrive(node, gate, tickets, Carried::Chosen(node, [first, second]));
            return self.emit(node, loop_merge, Exit::Original(node, successors.map(|to| (to, spot)).into()));
        }
        let nested = |arm: Arm| if let Arm::Nested(to) = arm { Some(to) } else { None };
        let larger = arms.into_iter().filter_map(nested).max_by_key(|&to| self.flow.dominators.weight(to));
        let is_shortcut = |arm: Arm| matches!(arm, Arm::Leaves(gate, _) if scope.shortcuts.contains(&Some(gate)));
        let selects = self.flow.traits[node].hinted || !arms.into_iter().any(is_shortcut);
        let (gate, deferred) = match (opened, larger) {
            (Some(gate), _) => (gate, None),
            (None, Some(larger)) if selects => {
                let gate = self.new_gate(self.gates[scope.end].rank, None);
                self.tasks.push((Task::SecondArm { gate, node: larger }, scope));
                (gate, Some(larger))
            }
            (None, _) => return self.plain_branch(node, loop_merge, scope),
        };
        let inner = scope.inside(gate);
        let header = self.selection_header(node, loop_merge);
        let edges = successors.map(|to| (to, self.enter(header, self.arm(node, to, inner))));
        self.emit(header, Some(Merge::Selection { merge: self.gates[gate].spot }), Exit::Original(node, edges.into()));
        let now = arms.into_iter().rev().filter_map(nested).filter(|&to| Some(to) != deferred);
        self.tasks.extend(now.map(|to| (Task::Visit(to), inner)));
    }

    fn switch(&mut self, node: Node, loop_merge: Option<Merge>, scope: Scope) {
        let followers = take(&mut self.placement.after_branch[node]);
        let gate = self.open_gates(&followers, scope);
        let mut inner = scope.inside(gate);
        inner.shortcuts[2] = Some(gate);
        let header = self.selection_header(node, loop_merge);
        let header_step = self.plan.steps.len();
        self.emit(header, Some(Merge::Selection { merge: self.gates[gate].spot }), Exit::Unreachable);

        let mut edges = Edges::new();
        let first_case = self.tasks.len();
        let mut merge_is_taken = false;
        for &to in self.flow.graph.successors(node) {
            if to > node && self.placement.place[to] == Place::FallenInto && self.flow.dominators.parent(to) == node {
                continue;
            }
            match self.arm(node, to, inner) {
                Arm::Nested(_) => self.cases(to, inner, &mut edges),
                arm @ Arm::Leaves(end, _) if end == gate && !merge_is_taken => {
                    merge_is_taken = true;
                    edges.push((to, self.enter(header, arm)));
                }
                // A switch branches only to its cases and its merge block, and a phi cannot tell two edges apart.
                arm => {
                    let case = self.new_spot();
                    let next = self.enter(case, arm);
                    self.emit(case, None, Exit::Jump(next));
                    edges.push((to, case));
                }
            }
        }
        self.tasks[first_case..].reverse();
        self.plan.steps[header_step].exit = Exit::Original(node, edges);
    }

    /// Queues the case `first` and those that it falls through to.
    fn cases(&mut self, first: Node, scope: Scope, edges: &mut Edges) {
        let mut case = first;
        while let Some(next) = self.placement.falls_into[case] {
            let end = self.new_gate(self.gates[scope.end].rank + 1, Some(next));
            self.plan.resolved[self.gates[end].spot] = next;
            self.tasks.push((Task::Visit(case), Scope { end, ..scope }));
            edges.push((case, case));
            case = next;
        }
        self.tasks.push((Task::Visit(case), scope));
        edges.push((case, case));
    }

    fn close(&mut self, gate: GateId, next: Option<GateId>, scope: Scope) {
        let Gate { spot, rank, target, tickets, .. } = self.gates[gate];
        let Some(tickets) = tickets else { return self.emit(spot, None, Exit::Unreachable) };
        let onward = Scope { end: next.unwrap_or(scope.end), ..scope };
        if let (Some(target), Some(_)) = (target, tickets.single()) {
            return self.elide(gate, target, onward);
        }

        // Sorts the tickets by the gate that they go on to, farthest first. What is left is for `target`.
        let mut ways = SmallVec::<[(GateId, Tickets); 4]>::new();
        let mut rest = Some(tickets);
        for way in scope.shortcuts.into_iter().flatten().chain([onward.end]) {
            let Some(tickets) = rest else { break };
            let far;
            (far, rest) = tickets.split(self.gates[way].rank);
            ways.extend(far.map(|far| (way, far)));
        }

        let first_step = self.plan.steps.len();
        match target {
            Some(target) => self.dispatch(spot, &ways, target, next, onward),
            None => self.forward(spot, &ways),
        }
        if tickets.single().is_none() {
            let arrivals = take(&mut self.gates[gate].arrivals);
            let is_flag = target.is_some()
                && tickets.is_pair()
                && !arrivals.iter().any(|(_, carried)| matches!(carried, Carried::Selector(_)));
            self.plan.steps[first_step].selector = Some(Selector { arrivals, flag: is_flag.then_some(rank) });
        }
    }

    /// Emits a block that sends `tickets` to `gate`, and the others to `nearer`.
    fn test(
        &mut self,
        selector: Spot,
        at: Spot,
        (gate, tickets): (GateId, Tickets),
        nearer: Spot,
        merge: Option<Merge>,
    ) {
        let farther = self.arrive(at, gate, tickets, Carried::Selector(selector));
        self.emit(at, merge, Exit::Test { selector, last: tickets.nearest, nearer, farther });
    }

    /// Emits a gate that no block follows.
    fn forward(&mut self, selector: Spot, mut ways: &[(GateId, Tickets)]) {
        let mut at = selector;
        while let [way, rest @ ..] = ways {
            match *rest {
                [] => {
                    let next = self.arrive(at, way.0, way.1, Carried::Selector(selector));
                    return self.emit(at, None, Exit::Jump(next));
                }
                [(gate, tickets)] => {
                    let nearer = self.arrive(at, gate, tickets, Carried::Selector(selector));
                    return self.test(selector, at, *way, nearer, None);
                }
                _ => {
                    let nearer = self.new_spot();
                    self.test(selector, at, *way, nearer, None);
                    (at, ways) = (nearer, rest);
                }
            }
        }
    }

    /// Emits a gate that some tickets pass by and the others take to `target`.
    fn dispatch(
        &mut self,
        selector: Spot,
        ways: &[(GateId, Tickets)],
        target: Node,
        next: Option<GateId>,
        mut scope: Scope,
    ) {
        let mut at = selector;
        for (index, &(gate, tickets)) in ways.iter().enumerate() {
            let nearer = if index + 1 == ways.len() { target } else { self.new_spot() };
            if scope.shortcuts.contains(&Some(gate)) {
                self.test(selector, at, (gate, tickets), nearer, None);
            } else {
                // The target is skipped by a selection, which needs a merge block of its own.
                let end = next.unwrap_or_else(|| self.open_gates(&[], scope));
                self.test(selector, at, (end, tickets), nearer, Some(Merge::Selection { merge: self.gates[end].spot }));
                scope = scope.inside(end);
            }
            at = nearer;
        }
        self.tasks.push((Task::Visit(target), scope));
    }
}
