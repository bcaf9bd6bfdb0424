//! Carries out a [`Plan`] on the body that it was made for.

use super::annotations::Annotations;
use super::labels::Label;
use super::plan::{BlockId, EdgeLabel, Edges, Merge, Plan, PlannedBlock, Selector, Terminator};
use crate::base::{Block, Inst, Loc};
use crate::ir::analysis::{Cfg, Node};
use crate::ir::transform::Repair;
use crate::ir::{Body, Cursor, Operand, Operands, Registry, Type};
use crate::tables::op;

/// Makes the blocks and branches of `plan`. Returns the merge instructions with their blocks, not yet inserted: they
/// must come last before their terminators, and `repair` has still to add code.
pub(super) fn rewire(
    body: &mut Body,
    registry: &Registry,
    cfg: &Cfg,
    plan: &Plan,
    annotations: &Annotations,
    repair: &mut Repair,
) -> Vec<(Inst, Block)> {
    let mut blocks = Vec::with_capacity(plan.resolved.len());
    blocks.extend_from_slice(cfg.blocks());
    for (id, &resolved) in plan.resolved.iter().enumerate().skip(cfg.len()) {
        blocks.push(if resolved == id { body.create_block() } else { blocks[resolved] });
    }
    // A phi has no input for a new block that branches to it.
    for planned in &plan.blocks {
        let targets = match planned.terminator {
            Terminator::Jump(to) => [to, to],
            Terminator::Test { nearer, farther, .. } => [nearer, farther],
            Terminator::Original(..) | Terminator::Unreachable => continue,
        };
        for to in targets.into_iter().filter(|&to| plan.resolved[to] < cfg.len()) {
            repair.demote_phis(body, registry, blocks[to]);
        }
    }
    let mut rewiring = Rewiring {
        body,
        registry,
        cfg,
        conditions: vec![None; blocks.len()],
        edge_to: vec![0; cfg.len()],
        blocks,
        loc: Loc::UNKNOWN,
    };
    let mut merges = Vec::with_capacity(cfg.len());
    for planned in &plan.blocks {
        rewiring.fill(planned, repair);
        let block = rewiring.blocks[planned.id];
        merges.extend(planned.merge.map(|merge| (rewiring.merge(planned, merge, annotations), block)));
    }
    rewiring.body.set_block_order(plan.blocks.iter().map(|planned| rewiring.blocks[planned.id]));
    merges
}

struct Rewiring<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    cfg: &'a Cfg,
    /// The block of each id.
    blocks: Vec<Block>,
    /// For an exit its selector, and for a node whose branch has become a jump its condition.
    conditions: Vec<Option<Operand>>,
    /// Scratch: the index of the edge to each successor of the branch at hand.
    edge_to: Vec<usize>,
    /// New instructions get the place of the latest original branch.
    loc: Loc,
}

impl Rewiring<'_> {
    fn at_end(&mut self, id: BlockId) -> Cursor<'_> {
        Cursor::at_end(self.body, self.registry, self.blocks[id], self.loc)
    }

    fn target(&self, id: BlockId) -> Operand {
        self.blocks[id].into()
    }

    fn condition_at(&self, id: BlockId) -> Operand {
        // Exits lie ahead of all that leads to them, so the value has been made.
        self.conditions[id].unwrap_or_else(|| self.registry.undef(Type::I32).into())
    }

    fn fill(&mut self, planned: &PlannedBlock, repair: &mut Repair) {
        if let Some(selector) = &planned.selector {
            self.conditions[planned.id] = Some(self.selector(planned.id, selector));
            repair.note_dispatch();
        }
        match planned.terminator {
            Terminator::Original(node, ref edges) => self.retarget(planned.id, node, edges),
            Terminator::Jump(to) => {
                let to = self.target(to);
                // A loop header that is split still has its terminator, which the next planned moves.
                let old = self.body.last_inst(self.blocks[planned.id]).filter(|_| planned.id < self.cfg.len());
                let mut cursor = self.at_end(planned.id);
                cursor.move_to(cursor.block(), old);
                cursor.insert(op::G_BR, Type::VOID, &[to]);
            }
            Terminator::Test { selector, last, nearer, farther } => {
                let mut condition = self.condition_at(selector);
                let nearer = self.target(nearer);
                let farther = self.target(farther);
                let mut cursor = self.at_end(planned.id);
                if cursor.type_of(condition) != Type::BOOL {
                    condition = cursor.insert(op::G_ICMP_UGT, Type::BOOL, &[condition, cursor.u32(last)]).into();
                }
                cursor.insert(op::G_BRCOND, Type::VOID, &[condition, nearer, farther]);
            }
            Terminator::Unreachable => {
                self.at_end(planned.id).insert(op::G_UNREACHABLE, Type::VOID, &[]);
            }
        }
    }

    fn selector(&mut self, id: BlockId, selector: &Selector) -> Operand {
        let mut inputs = Operands::new();
        for &(from, label) in &selector.incoming {
            inputs.extend([self.label(from, label, selector.flag), self.target(from)]);
        }
        match inputs[..] {
            [only, _] => only,
            _ => {
                let ty = if selector.flag.is_some() { Type::BOOL } else { Type::I32 };
                self.at_end(id).insert(op::G_PHI, ty, &inputs).into()
            }
        }
    }

    /// The value of the label on an edge from `from`; with a `flag`, whether it is that one.
    fn label(&mut self, from: BlockId, label: EdgeLabel, flag: Option<Label>) -> Operand {
        let registry = self.registry;
        let constant = |label| flag.map_or_else(|| registry.u32(label), |flag| registry.bool(label == flag));
        match label {
            EdgeLabel::Known(label) => constant(label).into(),
            EdgeLabel::Selector(exit) => self.condition_at(exit),
            EdgeLabel::Chosen(node, [first, _]) if flag == Some(first) => self.condition_at(node),
            EdgeLabel::Chosen(node, labels) => {
                let [first, second] = labels.map(constant);
                let operands = [self.condition_at(node), first.into(), second.into()];
                let terminator = self.body.last_inst(self.blocks[from]);
                let mut cursor = self.at_end(from);
                cursor.move_to(cursor.block(), terminator);
                cursor.insert(op::G_SELECT, registry.const_type(first), &operands).into()
            }
        }
    }

    /// Ends `id` with the terminator of `node`, and points that along `edges`.
    fn retarget(&mut self, id: BlockId, node: Node, edges: &Edges) {
        let old_block = self.blocks[node];
        let block = self.blocks[id];
        let Some(terminator) = self.body.last_inst(old_block) else { return };
        self.loc = self.body[terminator].loc;
        if block != old_block {
            self.body.remove(terminator);
            self.body.append(terminator, block);
            edges.iter().for_each(|&(to, _)| self.body.rename_predecessor(self.blocks[to], old_block, block));
        }
        if let [(_, first), (_, second)] = edges[..]
            && first == second
        {
            self.conditions[node] = Some(self.body.operand(terminator, 0));
            let exit = self.target(first);
            return self.body.mutate(terminator, op::G_BR, &[exit]);
        }
        edges.iter().enumerate().for_each(|(index, &(to, _))| self.edge_to[to] = index);
        let edge = |operand: Operand| Some(self.edge_to[self.cfg.node(operand.as_block()?)?]);
        let is_switch = self.body[terminator].op == op::G_SWITCH;
        let operands = self.body.operands_mut(terminator);
        if is_switch {
            // A case must come right before the one that it falls through to.
            operands[2..].as_chunks_mut::<2>().0.sort_by_key(|&[_, target]| edge(target));
        }
        for operand in operands {
            if let Some(edge) = edge(*operand) {
                *operand = self.blocks[edges[edge].1].into();
            }
        }
    }

    fn merge(&mut self, planned: &PlannedBlock, merge: Merge, annotations: &Annotations) -> Inst {
        match merge {
            Merge::Selection { merge } => {
                let control = match planned.terminator {
                    Terminator::Original(node, _) => annotations.selection_control(self.body, self.blocks[node]),
                    _ => Operand::Lit(0),
                };
                let operands = [self.target(merge), control];
                self.body.create(op::OpSelectionMerge, Type::VOID, &operands, self.loc)
            }
            Merge::Loop { merge, continue_target } => {
                let mut operands = annotations.loop_control(self.body, self.cfg, planned.id);
                operands.insert_from_slice(0, &[self.target(merge), self.target(continue_target)]);
                self.body.create(op::OpLoopMerge, Type::VOID, &operands, self.loc)
            }
        }
    }
}
