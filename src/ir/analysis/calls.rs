//! Which function calls which, before selection and after it.

use std::collections::VecDeque;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::base::{Func, Inst};
use crate::ir::{Body, Module};
use crate::tables::{Opcode, op};

fn is_call(opcode: Opcode) -> bool {
    matches!(opcode, op::G_CALL | op::OpFunctionCall)
}

/// The function that `inst` calls directly.
#[inline]
pub(crate) fn callee(body: &Body, inst: Inst) -> Option<Func> {
    is_call(body[inst].op).then(|| body.operands(inst).first()?.as_func())?
}

/// The direct calls of `body` in order, each with its callee.
pub(crate) fn calls(body: &Body) -> impl Iterator<Item = (Inst, Func)> {
    let may_call = body.may_have(op::G_CALL) || body.may_have(op::OpFunctionCall);
    body.all_insts().take_while(move |_| may_call).filter_map(|inst| Some((inst, callee(body, inst)?)))
}

/// Which way facts travel in [`CallGraph::propagate`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toward {
    Callers,
    Callees,
}

/// The direct calls of a module, with one edge for each call.
pub(crate) struct CallGraph(DiGraph<(), ()>);

impl CallGraph {
    pub(crate) fn new(module: &Module) -> CallGraph {
        CallGraph::of_callees(module, |_| true)
    }

    /// The graph with only the calls of functions that `keep` accepts.
    pub(crate) fn of_callees(module: &Module, keep: impl Fn(Func) -> bool) -> CallGraph {
        let mut graph = DiGraph::with_capacity(module.bodies.len(), module.bodies.len());
        module.bodies.keys().for_each(|_| _ = graph.add_node(()));
        for (caller, body) in module.bodies.iter() {
            let callees = body.find_where(is_call).filter_map(|inst| callee(body, inst));
            graph.extend_with_edges(callees.filter(|&it| keep(it)).map(|it| (caller.as_u32(), it.as_u32())));
        }
        CallGraph(graph)
    }

    /// The callers or the callees of `func`, once for each call.
    pub(crate) fn neighbors(&self, func: Func, toward: Toward) -> impl Iterator<Item = Func> {
        let direction = if toward == Toward::Callers { Direction::Incoming } else { Direction::Outgoing };
        self.0.neighbors_directed(func.as_u32().into(), direction).map(|node| Func::new(node.index()))
    }

    /// `roots` and all that they reach. Each comes after its callees, except where it closes a cycle.
    pub(crate) fn callees_first(&self, roots: impl IntoIterator<Item = Func>) -> Vec<Func> {
        let mut search = DfsPostOrder::empty(&self.0);
        let mut order = Vec::new();
        for root in roots {
            search.move_to(NodeIndex::new(root.index()));
            order.extend(std::iter::from_fn(|| search.next(&self.0)).map(|node| Func::new(node.index())));
        }
        order
    }

    /// The caller and the callee of a call that closes a cycle, if `roots` reach one.
    pub(crate) fn recursion(&self, roots: impl IntoIterator<Item = Func>) -> Option<(Func, Func)> {
        let mut done = EntitySet::new();
        self.callees_first(roots).into_iter().find_map(|caller| {
            let open = self.neighbors(caller, Toward::Callees).find(|&callee| !done.contains(callee));
            done.insert(caller);
            Some((caller, open?))
        })
    }

    /// The groups of functions that call one another or themselves, each sorted.
    pub(crate) fn cycles(&self) -> Vec<Vec<Func>> {
        let is_cycle = |group: &Vec<NodeIndex>| group.len() > 1 || self.0.contains_edge(group[0], group[0]);
        let functions = |mut group: Vec<NodeIndex>| {
            group.sort();
            group.into_iter().map(|node| Func::new(node.index())).collect()
        };
        kosaraju_scc(&self.0).into_iter().filter(is_cycle).map(functions).collect()
    }

    /// Joins the fact of each function into those of its callers, or of its callees, until nothing changes.
    ///
    /// `join(into, from)` tells whether it changed `into`. Without recursion it runs once for each call.
    pub(crate) fn propagate<T: Clone + Default>(
        &self,
        toward: Toward,
        facts: &mut SecondaryMap<Func, T>,
        mut join: impl FnMut(&mut T, &T) -> bool,
    ) {
        let mut order = self.callees_first((0..self.0.node_count()).map(Func::new));
        if toward == Toward::Callees {
            order.reverse();
        }
        let mut pending = VecDeque::from(order);
        let mut settled = EntitySet::new();
        while let Some(func) = pending.pop_front() {
            settled.insert(func);
            let fact = std::mem::take(&mut facts[func]);
            for other in self.neighbors(func, toward).filter(|&other| other != func) {
                if join(&mut facts[other], &fact) && settled.remove(other) {
                    pending.push_back(other);
                }
            }
            facts[func] = fact;
        }
    }
}
