//! Keeps a body's blocks as SPIR-V wants them.
//!
//! ```text
//! entry: G_BR b;  dead: …;  c: …;  b: G_BR c    =>    entry: G_BR b;  b: G_BR c;  c: …
//! ```

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::base::{Block, Inst, Result};
use crate::ir::analysis::Cfg;
use crate::ir::{Body, Module, Operands, Settings};
use crate::tables::op;

/// The hints that belong to the terminator of `block`, the last one first.
pub(crate) fn hints(body: &Body, block: Block) -> impl Iterator<Item = Inst> {
    let backwards = std::iter::successors(body.last_inst(block), |&inst| body.prev_inst(inst));
    backwards.skip(1).take_while(|&inst| matches!(body[inst].op, op::G_LOOP_HINT | op::G_BRANCH_HINT))
}

/// Before the terminator of `block` and its hints.
pub(crate) fn end_of_block(body: &Body, block: Block) -> Option<Inst> {
    hints(body, block).last().or(body.last_inst(block))
}

/// The instruction before which to compute an operand of `inst`. For a phi, that ends the block that it comes from.
pub(crate) fn place_for_operand(body: &Body, inst: Inst, slot: usize) -> Inst {
    let edge = body.operands(inst).get(slot + 1).and_then(|from| from.as_block()).filter(|_| body[inst].op.is_phi());
    edge.and_then(|from| end_of_block(body, from)).unwrap_or(inst)
}

/// The instruction before which to prepare the arguments of `call`. A convergence marker stays next to its call.
pub(crate) fn before_call(body: &Body, call: Inst) -> Inst {
    body.prev_inst(call).filter(|&inst| body[inst].op == op::G_CONVERGED).unwrap_or(call)
}

/// [`order_blocks`] for every function.
pub(crate) fn order_all_blocks(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), _, _, body| {
        order_blocks(body);
        Ok(())
    })
}

/// Drops unreachable blocks, puts each block after its dominators, and leaves each phi one input per predecessor.
///
/// A body that is in order already keeps its order, and costs one look at each terminator and phi.
pub(crate) fn order_blocks(body: &mut Body) {
    if body.entry() == body.last_block() {
        return;
    }
    let (in_order, phis_match) = inspect(body);
    if in_order && phis_match {
        return;
    }
    let cfg = Cfg::new(body);
    if !in_order {
        let dead: Vec<_> = body.blocks().filter(|&block| cfg.node(block).is_none()).collect();
        for block in dead {
            body.remove_block(block);
            while let Some(inst) = body.first_inst(block) {
                body.remove(inst);
            }
        }
        if !inspect(body).0 {
            body.set_block_order(cfg.blocks().iter().copied());
        }
    }
    prune_phis(body, &cfg);
}

/// Whether the blocks are in order, and whether each phi has one input per predecessor.
fn inspect(body: &Body) -> (bool, bool) {
    // For each block, how many predecessors have been seen, and the latest.
    let mut seen = SmallVec::<[(u32, u32); 64]>::from_elem((0, u32::MAX), body.block_count());
    let seen = &mut seen[..];
    let mut in_order = true;
    for block in body.blocks() {
        // A path to the block through earlier ones holds all of its dominators.
        in_order &= seen[block.index()].0 > 0 || Some(block) == body.entry();
        for successor in body.successors(block) {
            let (count, latest) = &mut seen[successor.index()];
            *count += u32::from(std::mem::replace(latest, block.as_u32()) != block.as_u32());
        }
    }
    let phis_match = (body.blocks())
        .all(|block| body.phis(block).all(|phi| body.operands(phi).len() == 2 * seen[block.index()].0 as usize));
    (in_order, phis_match)
}

fn prune_phis(body: &mut Body, cfg: &Cfg) {
    let mut taken_by = vec![None; cfg.len()];
    let mut kept = Operands::new();
    for node in cfg.nodes() {
        let predecessors = cfg.predecessors(node);
        let mut next = body.first_inst(cfg.block(node));
        while let Some(phi) = next.filter(|&inst| body[inst].op.is_phi()) {
            next = body.next_inst(phi);
            kept.clear();
            for (value, block) in body.incoming(phi) {
                let source = cfg.node(block).filter(|source| predecessors.binary_search(source).is_ok());
                if source.is_some_and(|source| taken_by[source].replace(phi) != Some(phi)) {
                    kept.extend([value, block.into()]);
                }
            }
            match kept[..] {
                [only, _] if only != phi.into() => body.replace(phi, only),
                _ => body.set_operands(phi, &kept),
            }
        }
    }
    body.commit();
}
