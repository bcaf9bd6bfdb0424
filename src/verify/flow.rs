//! Checks a body: its blocks, its phis, and that each definition dominates its uses.

use cranelift_entity::EntityRef;

use super::{Checker, Passed, Verdict, at, enumerant, require};
use crate::base::{Block, Inst, Loc, Result};
use crate::ir::analysis::{Cfg, Dominators, Node};
use crate::ir::{Body, InstData, Operand, Stage};
use crate::tables::grammar::OperandKind;
use crate::tables::{Traits, op};

/// Scratch memory.
#[derive(Default)]
pub(super) struct Flow {
    /// The parameters, and the instructions that have been passed.
    is_passed: Vec<bool>,
    positions: Vec<Position>,
    /// For each reachable block, the last phi with an input from it, and that input.
    inputs: Vec<Option<(Inst, Operand)>>,
    passed: Passed,
    trusts_instructions: bool,
    /// No pass has run, so what a reader has had checked is as it was then.
    pub is_input: bool,
}

/// Where a block is.
#[derive(Clone, Copy, Default)]
struct Position {
    in_function: Option<u32>,
    /// In a walk of the dominator tree, where the next `weight` are those that it dominates.
    in_tree: u32,
    /// 0 if nothing reaches it.
    weight: u32,
}

impl Position {
    #[inline]
    fn dominates(self, other: Position) -> bool {
        other.in_tree.wrapping_sub(self.in_tree) < self.weight
    }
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
        refill(&mut self.positions, body.block_count(), Position::default());
        body.params.iter().for_each(|param| self.is_passed[param.index()] = true);
        body.blocks().zip(0..).for_each(|(block, place)| self.positions[block.index()].in_function = Some(place));
        let has_branches =
            body.entry() != body.last_block() || body.blocks().any(|block| body.successors(block).next().is_some());
        let dominance = has_branches.then(|| Cfg::new(body)).map(|cfg| Dominance { tree: Dominators::new(&cfg), cfg });
        refill(&mut self.inputs, dominance.as_ref().map_or(0, |dominance| dominance.cfg.len()), None);
        match &dominance {
            Some(Dominance { cfg, tree }) => cfg.nodes().for_each(|node| {
                let place = &mut self.positions[cfg.block(node).index()];
                (place.in_tree, place.weight) = (tree.place(node) as u32, tree.weight(node) as u32);
            }),
            None => body.blocks().for_each(|block| self.positions[block.index()].weight = 1),
        }

        for block in body.blocks() {
            let last_loc = body.last_inst(block).map_or(Loc::UNKNOWN, |last| body[last].loc);
            let reached = dominance.as_ref().map(|dominance| Some((dominance, dominance.cfg.node(block)?)));
            self.block(checker, block, reached).map_err(at(last_loc))?;
            let here = self.positions[block.index()];
            for inst in body.insts(block) {
                let data = &body[inst];
                self.operands(body, data, block, here).map_err(at(data.loc))?;
                let is_trusted = self.trusts_instructions || (data.is_checked && self.is_input);
                if !is_trusted || data.op.has(Traits::Terminator | Traits::Phi) || body.has_decorations() {
                    self.inst(checker, inst, is_trusted, reached).map_err(at(data.loc))?;
                }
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
                    self.positions[dominator.index()].in_function <= self.positions[block.index()].in_function,
                    "this block comes before one that dominates it"
                );
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn operands(&self, body: &Body, data: &InstData, block: Block, here: Position) -> Verdict {
        for &operand in body.operands_of(data) {
            match operand {
                Operand::Reg(def) => {
                    let dominates = match body.block_of(def) {
                        Some(home) if home != block => self.positions[home.index()].dominates(here),
                        _ => self.is_passed[def.index()],
                    };
                    // Where nothing is reached, dominance says nothing.
                    let dominates = dominates || data.op.is_phi() || (here.weight == 0 && body.block_of(def).is_some());
                    require!(dominates, "{} uses a value that is not defined on every path to it", data.op);
                }
                Operand::Block(target) => {
                    require!(
                        self.positions[target.index()].in_function.is_some(),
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
        Ok(())
    }

    #[inline(never)]
    fn inst(
        &mut self,
        checker: &Checker,
        inst: Inst,
        is_trusted: bool,
        reached: Option<Option<(&Dominance, Node)>>,
    ) -> Verdict {
        let body = checker.body;
        let data = &body[inst];
        let operands = body.operands(inst);
        if !is_trusted {
            checker.inst_once(&mut self.passed, data.op, data.ty, operands)?;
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
            require!(body.block_of(inst) != body.entry(), "a function's first block has no phis");
            reached
                .flatten()
                .map_or(Ok(()), |(dominance, node)| self.phi(body, checker.stage, inst, dominance, node))?;
        }
        Ok(())
    }

    fn phi(&mut self, body: &Body, stage: Stage, phi: Inst, dominance: &Dominance, node: Node) -> Verdict {
        let predecessors = dominance.cfg.predecessors(node);
        let mut covered = 0;
        for (value, from) in body.incoming(phi) {
            let Some(from) = dominance.cfg.node(from) else { continue };
            require!(
                predecessors.binary_search(&from).is_ok(),
                "this phi has an input from a block that does not branch to it"
            );
            let is_defined = value.as_reg().is_none_or(|def| match body.block_of(def) {
                Some(home) => self.positions[home.index()].dominates(self.positions[dominance.cfg.block(from).index()]),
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
