//! Carries out a [`Plan`] on the body that it was made for.

use super::notes::Notes;
use super::plan::{Carried, Edges, Exit, Merge, Plan, Selector, Spot, Step};
use super::repair::Repair;
use super::tickets::Ticket;
use crate::base::{Block, Inst, Loc};
use crate::ir::analysis::{Cfg, Node};
use crate::ir::{Body, Cursor, Operand, Operands, Registry, Type};
use crate::tables::op;

/// Makes the blocks and branches of `plan`. Returns the merge instructions with their blocks, not yet inserted: they
/// must come last before their terminators, and `repair` has still to add code.
pub(super) fn rewire(
    body: &mut Body,
    registry: &Registry,
    cfg: &Cfg,
    plan: &Plan,
    notes: &Notes,
    repair: &mut Repair,
) -> Vec<(Inst, Block)> {
    let mut blocks = cfg.blocks().to_vec();
    for (spot, &resolved) in plan.resolved.iter().enumerate().skip(cfg.len()) {
        blocks.push(if resolved == spot { body.create_block() } else { blocks[resolved] });
    }
    // A phi has no input for a new block that branches to it.
    for step in &plan.steps {
        let targets = match step.exit {
            Exit::Jump(to) => [to, to],
            Exit::Test { nearer, farther, .. } => [nearer, farther],
            Exit::Original(..) | Exit::Unreachable => continue,
        };
        for to in targets.into_iter().filter(|&to| plan.resolved[to] < cfg.len()) {
            repair.demote_phis(body, registry, blocks[to]);
        }
    }
    let mut rewiring = Rewiring {
        body,
        registry,
        cfg,
        decided_by: vec![None; blocks.len()],
        edge_to: vec![0; cfg.len()],
        blocks,
        loc: Loc::UNKNOWN,
    };
    let mut merges = Vec::new();
    for step in &plan.steps {
        rewiring.step(step, repair);
        merges.extend(step.merge.map(|merge| (rewiring.merge(step, merge, notes), rewiring.blocks[step.spot])));
    }
    rewiring.body.set_block_order(plan.steps.iter().map(|step| rewiring.blocks[step.spot]));
    merges
}

struct Rewiring<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    cfg: &'a Cfg,
    /// The block of each spot.
    blocks: Vec<Block>,
    /// For a gate its selector, and for a node whose branch has become a jump its condition.
    decided_by: Vec<Option<Operand>>,
    /// Scratch: the index of the edge to each successor of the branch at hand.
    edge_to: Vec<usize>,
    /// New instructions get the place of the latest original branch.
    loc: Loc,
}

impl Rewiring<'_> {
    fn at_end(&mut self, spot: Spot) -> Cursor<'_> {
        Cursor::at_end(self.body, self.registry, self.blocks[spot], self.loc)
    }

    fn label(&self, spot: Spot) -> Operand {
        self.blocks[spot].into()
    }

    fn decider(&self, spot: Spot) -> Operand {
        // Gates lie ahead of all that leads to them, so the value has been made.
        self.decided_by[spot].unwrap_or_else(|| self.registry.undef(Type::I32).into())
    }

    fn step(&mut self, step: &Step, repair: &mut Repair) {
        if let Some(selector) = &step.selector {
            self.decided_by[step.spot] = Some(self.selector(step.spot, selector));
            repair.note_dispatch();
        }
        match step.exit {
            Exit::Original(node, ref edges) => self.retarget(step.spot, node, edges),
            Exit::Jump(to) => {
                let to = self.label(to);
                // A loop header that is split still has its terminator, which the next step moves.
                let old = self.body.last_inst(self.blocks[step.spot]).filter(|_| step.spot < self.cfg.len());
                let mut cursor = self.at_end(step.spot);
                cursor.move_to(cursor.block(), old);
                cursor.insert(op::G_BR, Type::VOID, &[to]);
            }
            Exit::Test { selector, last, nearer, farther } => {
                let mut condition = self.decider(selector);
                let nearer = self.label(nearer);
                let farther = self.label(farther);
                let mut cursor = self.at_end(step.spot);
                if cursor.type_of(condition) != Type::BOOL {
                    condition = cursor.insert(op::G_ICMP_UGT, Type::BOOL, &[condition, cursor.u32(last)]).into();
                }
                cursor.insert(op::G_BRCOND, Type::VOID, &[condition, nearer, farther]);
            }
            Exit::Unreachable => {
                self.at_end(step.spot).insert(op::G_UNREACHABLE, Type::VOID, &[]);
            }
        }
    }

    fn selector(&mut self, spot: Spot, selector: &Selector) -> Operand {
        let mut inputs = Operands::new();
        for &(from, carried) in &selector.arrivals {
            inputs.extend([self.ticket(from, carried, selector.flag), self.label(from)]);
        }
        match inputs[..] {
            [only, _] => only,
            _ => {
                let ty = if selector.flag.is_some() { Type::BOOL } else { Type::I32 };
                self.at_end(spot).insert(op::G_PHI, ty, &inputs).into()
            }
        }
    }

    /// The value of the ticket on an edge from `from`; with a `flag`, whether it is that one.
    fn ticket(&mut self, from: Spot, carried: Carried, flag: Option<Ticket>) -> Operand {
        let registry = self.registry;
        let constant = |ticket| flag.map_or_else(|| registry.u32(ticket), |flag| registry.bool(ticket == flag));
        match carried {
            Carried::Known(ticket) => constant(ticket).into(),
            Carried::Selector(gate) => self.decider(gate),
            Carried::Chosen(node, [first, _]) if flag == Some(first) => self.decider(node),
            Carried::Chosen(node, tickets) => {
                let [first, second] = tickets.map(constant);
                let operands = [self.decider(node), first.into(), second.into()];
                let terminator = self.body.last_inst(self.blocks[from]);
                let mut cursor = self.at_end(from);
                cursor.move_to(cursor.block(), terminator);
                cursor.insert(op::G_SELECT, registry.const_type(first), &operands).into()
            }
        }
    }

    /// Ends `spot` with the terminator of `node`, and points that along `edges`.
    fn retarget(&mut self, spot: Spot, node: Node, edges: &Edges) {
        let old_block = self.blocks[node];
        let block = self.blocks[spot];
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
            self.decided_by[node] = Some(self.body.operand(terminator, 0));
            let gate = self.label(first);
            return self.body.mutate(terminator, op::G_BR, &[gate]);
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

    fn merge(&mut self, step: &Step, merge: Merge, notes: &Notes) -> Inst {
        match merge {
            Merge::Selection { merge } => {
                let control = match step.exit {
                    Exit::Original(node, _) => notes.selection_control(self.body, self.blocks[node]),
                    _ => Operand::Lit(0),
                };
                let operands = [self.label(merge), control];
                self.body.create(op::OpSelectionMerge, Type::VOID, &operands, self.loc)
            }
            Merge::Loop { merge, continue_target } => {
                let mut operands = notes.loop_control(self.body, self.cfg, step.spot);
                operands.insert_from_slice(0, &[self.label(merge), self.label(continue_target)]);
                self.body.create(op::OpLoopMerge, Type::VOID, &operands, self.loc)
            }
        }
    }
}
