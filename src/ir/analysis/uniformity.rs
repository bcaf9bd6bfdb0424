//! Which blocks of a kernel all invocations of a work-group run equally often, and in the same order.
//!
//! ```text
//! for (i = 0; i < n; i++) {       uniform: `n` is an argument
//!   if (local_id < i) { … }       divergent
//!   …                             uniform again
//! }
//! ```
//!
//! A value diverges if an operand does, and so does all that depends on a divergent branch for being run. A path that
//! never returns, as after a trap, does not count. Memory that a work-group shares is taken to be free of races.

use cranelift_entity::{EntityRef, EntitySet};

use super::{Cfg, Dominators, Graph, Lists, Node};
use crate::base::{Block, Inst};
use crate::ir::{Body, ConstData, Flags, Function, Operand, Registry, Space};
use crate::tables::grammar::spv::{BuiltIn, FunctionParameterAttribute};
use crate::tables::{Traits, op};

/// The one exit, in the reversed graph.
const EXIT: Node = 0;

const UNIFORM_BUILTINS: [u32; 7] = [
    BuiltIn::WorkgroupId,
    BuiltIn::WorkgroupSize,
    BuiltIn::EnqueuedWorkgroupSize,
    BuiltIn::NumWorkgroups,
    BuiltIn::GlobalSize,
    BuiltIn::GlobalOffset,
    BuiltIn::WorkDim,
];

/// The uniform blocks of `body`, which is that of the entry point `kernel`.
pub(crate) fn uniform_blocks(kernel: &Function, body: &Body, registry: &Registry) -> EntitySet<Block> {
    let (blocks, reversed) = reversed_graph(body);
    let mut nodes = vec![None; body.block_count()];
    (1..).zip(&blocks).for_each(|(node, block)| nodes[block.index()] = Some(node));
    let post_dominators = Dominators::new(&reversed);
    let uses = |inst| body.operands(inst).iter().filter_map(move |operand| Some((operand.as_reg()?.index(), inst)));
    let uses: Vec<_> = body.all_insts().flat_map(uses).collect();
    let users = Lists::group(body.inst_count(), uses.iter().copied());

    let copies = kernel.params.iter().zip(&body.params).filter(|(param, _)| param.by_value().is_some());
    let written = copies.filter(|(param, _)| !param.has_attribute(FunctionParameterAttribute::NoWrite));
    let mut pending: Vec<Inst> = written.map(|(_, &param)| param).collect();
    pending.extend(body.all_insts().filter(|&inst| diverges_by_itself(body, registry, inst)));
    let mut divergent = EntitySet::new();
    // Leads from a node up the tree to the nearest that is not yet known to diverge.
    let mut uniform_above: Vec<Node> = reversed.nodes().collect();
    let mut is_join = vec![false; reversed.len()];
    while let Some(inst) = pending.pop() {
        if !divergent.insert(inst) {
            continue;
        }
        pending.extend(users.of(inst.index()));
        let branch = body.block_of(inst).filter(|_| body[inst].op.is_terminator()).and_then(|it| nodes[it.index()]);
        let Some(branch) = branch.filter(|&node| reversed.predecessors(node).len() > 1) else { continue };
        let join = post_dominators.parent(branch);
        if join != EXIT && !std::mem::replace(&mut is_join[join], true) {
            pending.extend(body.phis(blocks[join - 1]));
        }
        for &successor in reversed.predecessors(branch) {
            let mut node = find(&mut uniform_above, successor);
            while !post_dominators.dominates(node, join) {
                pending.extend(body.insts(blocks[node - 1]));
                uniform_above[node] = post_dominators.parent(node);
                node = find(&mut uniform_above, node);
            }
        }
    }
    let mut uniform = EntitySet::new();
    uniform.extend((1..).zip(blocks).filter(|&(node, _)| uniform_above[node] == node).map(|(_, block)| block));
    uniform
}

fn find(parents: &mut [Node], mut node: Node) -> Node {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// The blocks that reach a return, and the graph of their edges backwards, in which block n is node n + 1.
fn reversed_graph(body: &Body) -> (Vec<Block>, Graph) {
    let cfg = Cfg::new(body);
    let returns = |&node: &Node| {
        body.last_inst(cfg.block(node)).is_some_and(|last| matches!(body[last].op, op::G_RET | op::OpReturn))
    };
    let mut numbers = vec![None; cfg.len()];
    let mut blocks = Vec::new();
    let mut edges = Vec::new();
    let mut pending: Vec<_> = cfg.nodes().filter(returns).map(|node| (EXIT, node)).collect();
    while let Some((from, node)) = pending.pop() {
        let number = *numbers[node].get_or_insert_with(|| {
            blocks.push(cfg.block(node));
            pending.extend(cfg.predecessors(node).iter().map(|&predecessor| (blocks.len(), predecessor)));
            blocks.len()
        });
        edges.push((from, number));
    }
    let graph = Graph::new(blocks.len() + 1, &edges);
    (blocks, graph)
}

fn diverges_by_itself(body: &Body, registry: &Registry, inst: Inst) -> bool {
    let operands = body.operands(inst);
    let follows_operands = match body[inst].op {
        op::G_BUILTIN => operands[0].as_lit().is_some_and(|builtin| UNIFORM_BUILTINS.contains(&builtin)),
        op::G_LOAD => !body[inst].flags.contains(Flags::VOLATILE),
        opcode => opcode.is_terminator() || opcode.has(Traits::Pure) && !opcode.has(Traits::Convergent),
    };
    !follows_operands || operands.iter().any(|&operand| may_be_own_memory(registry, operand))
}

/// Whether `operand` may be the constant address of what each invocation has for itself.
fn may_be_own_memory(registry: &Registry, operand: Operand) -> bool {
    let Some(constant) = operand.as_const() else { return false };
    let space = registry.const_type(constant).space();
    !matches!(registry.const_data(constant), ConstData::Null | ConstData::Undef)
        && matches!(space, Some(Space::Function | Space::Private | Space::Generic | Space::Input | Space::Output))
}
