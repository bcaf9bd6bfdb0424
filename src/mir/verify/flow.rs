//! Checks a body: its blocks, its phis, and that each definition dominates its uses.

use cranelift_entity::EntityRef;

use super::{Checker, Verdict, at, enumerant, require};
use crate::analysis::{Cfg, Dominators, Node};
use crate::entity::{Block, Inst, Loc};
use crate::error::Result;
use crate::grammar::OperandKind;
use crate::mir::{Body, Stage};
use crate::registry::Operand;
use crate::tables::op;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Flow {
    /// The parameters, and the instructions that have been passed.
    is_passed: Vec<bool>,
    /// For each block, its place in the function.
    places: Vec<Option<usize>>,
    /// For each reachable block, the last phi with an input from it, and that input.
    inputs: Vec<Option<(Inst, Operand)>>,
    trusts_instructions: bool,
}

/// A function of one block with no branch needs none.
struct Dominance {
    cfg: Cfg,
    tree: Dominators,
}

fn refill<T: Clone>(table: &mut Vec<T>, length: usize, value: T) {
    table.clear();
    table.resize(length, value);
}

impl Flow {
    pub(super) fn trusting_instructions() -> Flow {
        Flow { trusts_instructions: true, ..Flow::default() }
    }

    pub(super) fn check(&mut self, checker: &Checker) -> Result<()> {
        let body = checker.body;
        refill(&mut self.is_passed, body.inst_count(), false);
        refill(&mut self.places, body.block_count(), None);
        body.params.iter().for_each(|param| self.is_passed[param.index()] = true);
        body.blocks().enumerate().for_each(|(place, block)| self.places[block.index()] = Some(place));
        let has_branches =
            body.entry() != body.last_block() || body.blocks().any(|block| body.successors(block).next().is_some());
        let dominance = has_branches.then(|| Cfg::new(body)).map(|cfg| Dominance { tree: Dominators::new(&cfg), cfg });
        refill(&mut self.inputs, dominance.as_ref().map_or(0, |dominance| dominance.cfg.len()), None);

        for block in body.blocks() {
            let last_loc = body.last_inst(block).map_or(Loc::UNKNOWN, |last| body[last].loc);
            // Where nothing is reached, dominance says nothing.
            let reached = dominance.as_ref().map(|dominance| Some((dominance, dominance.cfg.node(block)?)));
            self.block(checker, block, reached).map_err(at(last_loc))?;
            for inst in body.insts(block) {
                self.inst(checker, inst, block, reached).map_err(at(body[inst].loc))?;
                self.is_passed[inst.index()] = true;
            }
        }
        Ok(())
    }

    fn block(&self, checker: &Checker, block: Block, reached: Option<Option<(&Dominance, Node)>>) -> Verdict {
        let Checker { body, stage, .. } = *checker;
        let is_closed = body.last_inst(block).is_some_and(|last| body[last].op.is_terminator());
        require!(is_closed, "this block is left open: it must end in a branch or a return");
        match reached {
            Some(None) => {
                // Structured control flow has merge blocks that nothing reaches.
                require!(matches!(stage, Stage::Read | Stage::Legalize | Stage::Select), "nothing reaches this block");
            }
            Some(Some((dominance, node))) if stage > Stage::Read => {
                let dominator = dominance.cfg.block(dominance.tree.parent(node));
                require!(
                    self.places[dominator.index()] <= self.places[block.index()],
                    "this block comes before one that dominates it"
                );
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn inst(
        &mut self,
        checker: &Checker,
        inst: Inst,
        block: Block,
        reached: Option<Option<(&Dominance, Node)>>,
    ) -> Verdict {
        let body = checker.body;
        let (data, operands) = (&body[inst], body.operands(inst));
        for &operand in operands {
            match operand {
                Operand::Reg(def) if !data.op.is_phi() => {
                    let dominates = match (body.block_of(def), reached) {
                        (Some(_), Some(None)) => true,
                        (Some(home), Some(Some((dominance, node)))) if home != block => dominance.covers(home, node),
                        _ => self.is_passed[def.index()],
                    };
                    require!(dominates, "{} uses a value that is not defined on every path to it", data.op);
                }
                Operand::Block(target) => {
                    require!(
                        self.places[target.index()].is_some(),
                        "{} names a block that is not in the function",
                        data.op
                    );
                    require!(
                        data.op.is_phi() || Some(target) != body.entry(),
                        "nothing may branch to a function's first block"
                    );
                }
                _ => {}
            }
        }
        if !self.trusts_instructions {
            checker.inst(data.op, data.ty, operands)?;
        }
        require!(
            !data.op.is_terminator() || body.next_inst(inst).is_none(),
            "{} ends its block, so nothing may follow it",
            data.op
        );
        for decoration in body.decorations(inst) {
            enumerant(OperandKind::Decoration, decoration.kind, &decoration.operands)?;
        }
        if data.op.is_phi() {
            require!(
                body.prev_inst(inst).is_none_or(|previous| body[previous].op.is_phi()),
                "phis come first in their block"
            );
            require!(Some(block) != body.entry(), "a function's first block has no phis");
            reached
                .flatten()
                .map_or(Ok(()), |(dominance, node)| self.phi(body, checker.stage, inst, dominance, node))?;
        }
        Ok(())
    }

    fn phi(&mut self, body: &Body, stage: Stage, phi: Inst, dominance: &Dominance, node: Node) -> Verdict {
        let (predecessors, mut covered) = (dominance.cfg.predecessors(node), 0);
        for (value, from) in body.incoming(phi) {
            let Some(from) = dominance.cfg.node(from) else { continue };
            require!(
                predecessors.binary_search(&from).is_ok(),
                "this phi has an input from a block that does not branch to it"
            );
            let is_defined = value.as_reg().is_none_or(|def| match body.block_of(def) {
                Some(home) => dominance.covers(home, from),
                None => body[def].op == op::G_PARAM,
            });
            require!(is_defined, "an input of this phi is not defined at the end of the block that it comes from");
            match self.inputs[from].replace((phi, value)) {
                Some((earlier, same)) if earlier == phi => {
                    require!(same == value && stage == Stage::Read, "this phi has two inputs from one block");
                }
                _ => covered += 1,
            }
        }
        require!(covered == predecessors.len(), "this phi lacks an input for a block that branches to it");
        Ok(())
    }
}

impl Dominance {
    fn covers(&self, home: Block, node: Node) -> bool {
        self.cfg.node(home).is_some_and(|home| self.tree.dominates(home, node))
    }
}
