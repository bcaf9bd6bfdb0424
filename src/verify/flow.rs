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
    /// For each parameter, and each instruction that has been passed, where its value is known.
    defined: Vec<Subtree>,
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
    subtree: Subtree,
}

/// The blocks that one dominates: a run of a walk of the dominator tree. It is empty if nothing reaches that block.
#[derive(Clone, Copy, Default)]
struct Subtree {
    root: u32,
    weight: u32,
}

impl Subtree {
    const EVERYWHERE: Subtree = Subtree { root: 0, weight: u32::MAX };

    #[inline]
    fn dominates(self, other: Subtree) -> bool {
        other.root.wrapping_sub(self.root) < self.weight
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
        refill(&mut self.defined, body.inst_count(), Subtree::default());
        refill(&mut self.positions, body.block_count(), Position::default());
        body.params.iter().for_each(|param| self.defined[param.index()] = Subtree::EVERYWHERE);
        body.blocks().zip(0..).for_each(|(block, place)| self.positions[block.index()].in_function = Some(place));
        let has_branches =
            body.entry() != body.last_block() || body.blocks().any(|block| body.successors(block).next().is_some());
        let dominance = has_branches.then(|| Cfg::new(body)).map(|cfg| Dominance { tree: Dominators::new(&cfg), cfg });
        refill(&mut self.inputs, dominance.as_ref().map_or(0, |dominance| dominance.cfg.len()), None);
        match &dominance {
            Some(Dominance { cfg, tree }) => cfg.nodes().for_each(|node| {
                let subtree = Subtree { root: tree.place(node) as u32, weight: tree.weight(node) as u32 };
                self.positions[cfg.block(node).index()].subtree = subtree;
            }),
            None => body.blocks().for_each(|block| self.positions[block.index()].subtree.weight = 1),
        }

        for block in body.blocks() {
            let last_loc = body.last_inst(block).map_or(Loc::UNKNOWN, |last| body[last].loc);
            let reached = dominance.as_ref().map(|dominance| Some((dominance, dominance.cfg.node(block)?)));
            self.block(checker, block, reached).map_err(at(last_loc))?;
            let mut next = body.first_inst(block);
            while let Some(inst) = self.skip_plain(body, block, next) {
                let data = &body[inst];
                self.operands(body, data, block)
                    .and_then(|()| self.inst(checker, inst, reached))
                    .map_err(at(data.loc))?;
                self.defined[inst.index()] = self.positions[block.index()].subtree;
                next = data.next();
            }
        }
        Ok(())
    }

    /// The first instruction from `next` on that is not just a trusted operation on values that have been passed.
    #[inline(never)]
    fn skip_plain(&mut self, body: &Body, block: Block, mut next: Option<Inst>) -> Option<Inst> {
        if body.has_decorations() {
            return next;
        }
        let here = self.positions[block.index()].subtree;
        let Flow { trusts_instructions, is_input, .. } = *self;
        let defined = &mut self.defined[..];
        loop {
            let inst = next?;
            let data = &body[inst];
            let is_plain = |operand: &Operand| match operand {
                Operand::Reg(def) => defined[def.index()].dominates(here),
                other => other.as_block().is_none(),
            };
            if !(trusts_instructions || (data.is_checked && is_input))
                || data.op.has(Traits::Terminator | Traits::Phi)
                || !body.operands_of(data).iter().all(is_plain)
            {
                return next;
            }
            defined[inst.index()] = here;
            next = data.next();
        }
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

    fn operands(&self, body: &Body, data: &InstData, block: Block) -> Verdict {
        let here = self.positions[block.index()].subtree;
        for &operand in body.operands_of(data) {
            match operand {
                Operand::Reg(def) => {
                    let dominates = match body.block_of(def) {
                        Some(home) if home != block => self.positions[home.index()].subtree.dominates(here),
                        _ => self.defined[def.index()].dominates(here),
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

    fn inst(&mut self, checker: &Checker, inst: Inst, reached: Option<Option<(&Dominance, Node)>>) -> Verdict {
        let body = checker.body;
        let data = &body[inst];
        let operands = body.operands(inst);
        if !(self.trusts_instructions || (data.is_checked && self.is_input)) {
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
        let subtree = |block: Block| self.positions[block.index()].subtree;
        let mut covered = 0;
        for (value, from) in body.incoming(phi) {
            let Some(from) = dominance.cfg.node(from) else { continue };
            require!(
                predecessors.binary_search(&from).is_ok(),
                "this phi has an input from a block that does not branch to it"
            );
            let is_defined = value.as_reg().is_none_or(|def| match body.block_of(def) {
                Some(home) => subtree(home).dominates(subtree(dominance.cfg.block(from))),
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
