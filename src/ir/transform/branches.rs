//! Removes the branches that decide nothing.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::blocks::{hints, order_blocks};
use crate::base::{Block, Inst};
use crate::ir::{Body, Operand, Registry};
use crate::tables::op;

/// Makes a jump of each branch on a constant, and joins each block to its only predecessor if that just jumps to it.
///
/// The body must be in order, and stays so.
pub(crate) fn simplify_branches(body: &mut Body, registry: &Registry) {
    if body.entry() == body.last_block() {
        return;
    }
    let mut has_folded = false;
    let mut has_jump = false;
    let mut next = body.entry();
    while let Some(block) = next {
        next = body.next_block(block);
        let Some(branch) = body.last_inst(block) else { continue };
        if let Some(target) = known_target(body, registry, branch) {
            body.record_pass(branch, body.inst_count(), "fold");
            body.mutate(branch, op::G_BR, &[target]);
            has_folded = true;
        }
        has_jump |= body[branch].op == op::G_BR;
    }
    if has_folded {
        order_blocks(body);
    }
    if has_jump {
        join_blocks(body);
    }
}

fn known_target(body: &Body, registry: &Registry, branch: Inst) -> Option<Operand> {
    let value = || registry.as_bits(body.operand(branch, 0));
    match (body[branch].op, body.operands(branch)) {
        (op::G_BRCOND, &[_, if_true, if_false]) => Some(if value()? == 0 { if_false } else { if_true }),
        (op::G_SWITCH, &[_, default, ref cases @ ..]) => {
            let value = value();
            let taken = value.map(|_| cases.chunks_exact(2).find(|case| registry.as_bits(case[0]) == value))?;
            Some(taken.map_or(default, |case| case[1]))
        }
        _ => None,
    }
}

fn join_blocks(body: &mut Body) {
    let mut edges_in = SmallVec::<[u32; 128]>::from_elem(0, body.block_count());
    body.blocks().flat_map(|block| body.successors(block)).for_each(|successor| edges_in[successor.index()] += 1);
    let mut joined_to: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
    let mut next = body.entry();
    while let Some(block) = next {
        while let Some(jump) = body.last_inst(block).filter(|&last| body[last].op == op::G_BR)
            && let Some(tail) =
                body.operands(jump)[0].as_block().filter(|&tail| edges_in[tail.index()] == 1 && tail != block)
        {
            hints(body, block).collect::<SmallVec<[Inst; 2]>>().into_iter().for_each(|hint| body.remove(hint));
            body.remove(jump);
            while let Some(inst) = body.first_inst(tail) {
                if body[inst].op.is_phi() {
                    body.replace(inst, body.operands(inst)[0]);
                } else {
                    body.remove(inst);
                    body.append(inst, block);
                }
            }
            body.remove_block(tail);
            joined_to[tail] = block.into();
        }
        next = body.next_block(block);
    }
    if joined_to.is_empty() {
        return;
    }
    let phis: Vec<Inst> = body.blocks().flat_map(|block| body.phis(block)).collect();
    for phi in phis {
        for operand in body.operands_mut(phi) {
            *operand = operand.as_block().and_then(|from| joined_to[from].expand()).map_or(*operand, Operand::Block);
        }
    }
    body.commit();
}
