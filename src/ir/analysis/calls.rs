//! Which function calls which.

use cranelift_entity::EntityRef;
use petgraph::visit::DfsPostOrder;

use super::graph::Graph;
use crate::base::{Func, Inst};
use crate::ir::{Body, Module};
use crate::tables::op;

/// The direct calls of `body`, each with its callee.
pub(crate) fn calls(body: &Body) -> impl Iterator<Item = (Inst, Func)> {
    let is_call = |inst: &Inst| body[*inst].op == op::G_CALL;
    body.all_insts().filter(is_call).filter_map(|inst| Some((inst, body.operands(inst).first()?.as_func()?)))
}

/// The direct calls of a module, with one edge for each call.
pub(crate) struct CallGraph(Graph);

impl CallGraph {
    pub(crate) fn new(module: &Module) -> CallGraph {
        let edges: Vec<_> = (module.bodies.iter())
            .flat_map(|(caller, body)| calls(body).map(move |(_, callee)| (caller.index(), callee.index())))
            .collect();
        CallGraph(Graph::new(module.bodies.len(), &edges))
    }

    /// The graph with only the calls of functions that `keep` accepts.
    pub(crate) fn filtered(&self, keep: impl Fn(Func) -> bool) -> CallGraph {
        let edges: Vec<_> = self.0.edges().filter(|&(_, callee)| keep(Func::new(callee))).collect();
        CallGraph(Graph::new(self.0.len(), &edges))
    }

    /// What `caller` calls, once for each call.
    pub(crate) fn callees(&self, caller: Func) -> impl Iterator<Item = Func> {
        self.0.successors(caller.index()).iter().map(|&callee| Func::new(callee))
    }

    /// `roots` and all that they reach. Each comes after its callees, except where it closes a cycle.
    pub(crate) fn callees_first(&self, roots: impl IntoIterator<Item = Func>) -> Vec<Func> {
        let mut search = DfsPostOrder::empty(&self.0);
        let mut order = Vec::new();
        for root in roots {
            search.move_to(root.index());
            order.extend(std::iter::from_fn(|| search.next(&self.0)).map(Func::new));
        }
        order
    }
}
