//! What a body says about its control flow besides the edges: convergence tokens and hints.

use cranelift_entity::SecondaryMap;

use super::placement::BlockInfo;
use crate::base::{Block, Inst};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};
use crate::ir::{Body, Operand, Operands, Type};
use crate::passes::loop_control::usable_loop_control;
use crate::tables::{Opcode, Traits, op};
use crate::target::Device;

#[derive(Clone, Copy, Default)]
struct BlockAnnotations {
    convergent: bool,
    /// The instructions are out of the body, and only keep their operands.
    branch_hint: Option<Inst>,
    loop_hint: Option<Inst>,
}

#[derive(Default)]
pub(super) struct Annotations {
    blocks: SecondaryMap<Block, BlockAnnotations>,
    /// For each use of a token, the block that defines it and the block that uses it.
    tokens: Vec<(Block, Block)>,
}

impl Annotations {
    /// Takes the tokens, hints and any stale merge instructions out of `body`, and drops branches that decide nothing.
    pub(super) fn take_from(body: &mut Body, device: &Device) -> Annotations {
        let mut next = body.entry();
        while let Some(block) = next {
            next = body.next_block(block);
            if let Some(branch) = body.last_inst(block).filter(|&it| matches!(body[it].op, op::G_BRCOND | op::G_SWITCH))
            {
                simplify_branch(body, branch);
            }
        }
        let is_wanted = |opcode| is_annotation(opcode) || is_convergent(opcode);
        if !body.may_have_any(is_wanted) {
            return Annotations::default();
        }
        let found: Vec<Inst> = body.all_insts().filter(|&inst| is_wanted(body[inst].op)).collect();
        split_where_loop_tokens_end(body, &found);
        let mut annotations = Annotations::default();
        annotations.blocks.resize(body.block_count());
        for &inst in &found {
            let Some(block) = body.block_of(inst) else { continue };
            match body[inst].op {
                op::G_CONVERGED | op::G_CONVERGENCE_LOOP => {
                    let definition = body.operand(inst, 0).as_reg().and_then(|token| body.block_of(token));
                    annotations.tokens.extend(definition.map(|definition| (definition, block)));
                }
                op::G_BRANCH_HINT => annotations.blocks[block].branch_hint = Some(inst),
                op::G_LOOP_HINT => {
                    body.set_operands(inst, &usable_loop_control(body.operands(inst), device));
                    annotations.blocks[block].loop_hint = Some(inst);
                }
                opcode => annotations.blocks[block].convergent |= is_convergent(opcode),
            }
        }
        for inst in found {
            if is_annotation(body[inst].op) {
                body.remove(inst);
            }
        }
        annotations
    }

    /// The nodes that tokens tie to each loop, as [`Loops::extended`] takes them.
    pub(super) fn token_uses(&self, cfg: &Cfg, dominators: &Dominators) -> Vec<(Node, Node)> {
        if self.tokens.iter().all(|&(definition, _)| cfg.node(definition) == Some(0)) {
            return Vec::new();
        }
        let loops = Loops::new(cfg, dominators);
        let tie = |&(definition, user): &(Block, Block)| Some((cfg.node(definition)?, cfg.node(user)?));
        let mut uses: Vec<_> = self.tokens.iter().filter_map(tie).collect();
        uses.sort_unstable_by_key(|&(_, user)| user);
        // The token of a loop that was optimized away passes on the loop of its parent.
        let mut tied_to: Vec<_> = cfg.nodes().map(|node| loops.innermost(node)).collect();
        let mut pairs = Vec::new();
        for (definition, user) in uses {
            if let Some(header) = tied_to[definition] {
                tied_to[user] = tied_to[user].max(Some(header));
                pairs.push((header, user));
            }
        }
        pairs
    }

    pub(super) fn info(&self, body: &Body, cfg: &Cfg) -> Vec<BlockInfo> {
        let mut info = vec![BlockInfo::default(); cfg.len()];
        let mut reached_from = vec![None; cfg.len()];
        for (node, &block) in cfg.blocks().iter().enumerate() {
            let annotations = self.blocks[block];
            info[node].convergent = annotations.convergent;
            info[node].hinted = annotations.branch_hint.is_some();
            info[node].switches = body.last_inst(block).is_some_and(|last| body[last].op == op::G_SWITCH);
            if info[node].switches {
                let cases = body.successors(block).filter_map(|case| cfg.node(case)).enumerate();
                for (index, case) in cases.filter(|&(_, case)| case > node) {
                    info[case].shared_case |= (reached_from[case].replace(node) == Some(node)) || index == 0;
                }
            }
        }
        info
    }

    /// The selection control for the branch of `block`.
    pub(super) fn selection_control(&self, body: &Body, block: Block) -> Operand {
        self.blocks[block].branch_hint.map_or(Operand::Lit(0), |hint| body.operand(hint, 0))
    }

    /// The loop control, with its literals, from a latch of the loop at `header`.
    pub(super) fn loop_control(&self, body: &Body, cfg: &Cfg, header: Node) -> Operands {
        // A block that closes two loops has the hint of the inner one.
        let closes = |latch: Node| cfg.successors(latch).iter().filter(|&&to| to <= latch).max() == Some(&header);
        let hints = cfg.predecessors(header).iter().map(|&latch| (latch, self.blocks[cfg.block(latch)].loop_hint));
        let hint = hints.filter_map(|(latch, hint)| hint.filter(|_| closes(latch))).next();
        hint.map_or_else(|| Operands::from_slice(&[Operand::Lit(0)]), |hint| body.resolved_operands(hint))
    }
}

/// Whether `opcode` only says something about control flow.
fn is_annotation(opcode: Opcode) -> bool {
    use op::*;
    matches!(opcode, G_CONVERGED | G_CONVERGENCE_ENTRY | G_CONVERGENCE_ANCHOR | G_CONVERGENCE_LOOP)
        || matches!(opcode, G_BRANCH_HINT | G_LOOP_HINT | op::OpLoopMerge | op::OpSelectionMerge)
}

fn is_convergent(opcode: Opcode) -> bool {
    opcode.has(Traits::Convergent) || opcode == op::G_CALL
}

/// A block is inside a loop or after it as a whole, but one that leaves a loop may use its token and then an outer one.
fn split_where_loop_tokens_end(body: &mut Body, found: &[Inst]) {
    let markers: Vec<Inst> = found.iter().copied().filter(|&inst| body[inst].op == op::G_CONVERGED).collect();
    for pair in markers.windows(2).rev() {
        let token = body.operand(pair[0], 0);
        if token != body.operand(pair[1], 0)
            && body.defined_by(token, op::G_CONVERGENCE_LOOP).is_some()
            && let Some(block) = body.block_of(pair[0]).filter(|&block| body.block_of(pair[1]) == Some(block))
        {
            let tail = body.split_block(block, pair[1]);
            let jump = body.create(op::G_BR, Type::VOID, &[tail.into()], body[pair[1]].loc);
            body.append(jump, block);
        }
    }
}

/// Drops the cases that go where the default does, and makes a jump of a branch with one target.
fn simplify_branch(body: &mut Body, branch: Inst) {
    let operands = body.operands(branch);
    let first = operands[1];
    if !operands[2..].contains(&first) && operands.len() > 2 {
        return;
    }
    let cases = operands[2..].chunks_exact(2).filter(|case| case[1] != first).flatten();
    let kept: Operands = operands[..2].iter().chain(cases).copied().collect();
    if kept.len() == 2 { body.mutate(branch, op::G_BR, &[first]) } else { body.set_operands(branch, &kept) }
}
