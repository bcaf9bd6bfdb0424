//! Keeps an invocation that has trapped in step with the barriers of its work-group.
//!
//! All invocations must reach the same barrier, and one that has trapped cannot know which the others will reach. So
//! the kernel becomes a loop around one barrier, and a label says where each invocation goes on:
//!
//! ```text
//! a();                      label = 1;
//! if (bad) trap;            do {
//! barrier;            =>      switch (label) {
//! b();                          1: a(); label = bad ? 0 : 2;
//!                               2: b(); label = 0;
//!                             }
//!                             barrier;
//!                           } while (some invocation has a label);
//! ```

use cranelift_entity::EntitySet;

use crate::base::{Block, Error, Func, Inst, Loc, Result};
use crate::ir::analysis::{Cfg, Node};
use crate::ir::transform::{Repair, end_of_block, ensure_reducible, order_blocks};
use crate::ir::{Body, Cursor, GlobalData, Linkage, Module, Operand, Operands, Registry, Space, Symbol, Type};
use crate::passes::collectives::is_collective;
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::op;

/// The label of an invocation that has returned or trapped.
const FINISHED: u32 = 0;

pub(in crate::passes) fn is_barrier(body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, op::G_BARRIER | op::OpControlBarrier)
}

/// Whether all invocations of a work-group must reach `inst`.
pub(in crate::passes) fn waits(body: &Body, registry: &Registry, inst: Inst) -> bool {
    let is_wide = || registry.as_bits(body.operand(inst, 0)).is_none_or(|scope| scope <= Scope::Workgroup.into());
    match body[inst].op {
        op::OpGroupAsyncCopy
        | op::OpGroupWaitEvents
        | op::OpControlBarrierArriveINTEL
        | op::OpControlBarrierWaitINTEL => is_wide(),
        _ => is_barrier(body, inst) && is_wide() || is_collective(body, registry, inst),
    }
}

/// `exits` are the blocks that return after a trap.
pub(super) fn keep_in_step(module: &mut Module, func: Func, exits: impl Iterator<Item = Block>) -> Result<()> {
    let registry = &module.registry;
    let body = &module.bodies[func];
    let barriers: Vec<Inst> = body.all_insts().filter(|&inst| waits(body, registry, inst)).collect();
    if !can_miss_barrier(body, &barriers, exits) {
        return Ok(());
    }
    wait_for_the_rest(module, func)
}

/// Makes each barrier of `func` wait until every invocation is at any barrier, or has returned.
pub(in crate::passes) fn wait_for_the_rest(module: &mut Module, func: Func) -> Result<()> {
    let registry = &mut module.registry;
    let body = &mut module.bodies[func];
    let mut barriers: Vec<Inst> = body.all_insts().filter(|&inst| waits(body, registry, inst)).collect();
    if let Some(&other) = barriers.iter().find(|&&inst| !is_barrier(body, inst)) {
        let message =
            format!("an invocation that ends early would not reach this {}, which the others wait at", body[other].op);
        return Err(Error::unsupported(body[other].loc, message));
    }
    let loc = module.functions[func].symbol.loc;
    let ty = registry.array(Type::I32, 3);
    let symbol = Symbol::new(registry.intern_str("rounds"), Linkage::Internal, loc);
    let data = GlobalData { init: Some(registry.undef(ty)), ..GlobalData::new(symbol, ty, Space::Workgroup) };
    let rounds = registry.globals.push(data);
    let [scope, semantics] = strongest(body, registry, &barriers);
    let meeting = Rounds {
        words: registry.address_of(rounds).into(),
        barrier: [registry.u32(Scope::Workgroup).into(), scope, semantics],
    };
    let Some(entry) = body.entry() else { return Ok(()) };
    if barriers.first().is_none_or(|&first| body.block_of(first) != Some(entry)) {
        let start = body.create(op::G_BARRIER, Type::VOID, &[], loc);
        body.insert(start, entry, end_of_block(body, entry));
        barriers.insert(0, start);
    }
    loop_around(body, registry, &barriers.into_iter().zip(1..).collect::<Vec<_>>(), &meeting, loc);
    Ok(())
}

/// Whether some invocation can reach a barrier while another, which has passed the same ones, reaches an exit.
fn can_miss_barrier(body: &Body, barriers: &[Inst], exits: impl Iterator<Item = Block>) -> bool {
    let cfg = Cfg::new(body);
    let backwards = |mut pending: Vec<Node>, stops: &[bool]| {
        let mut reached = vec![false; cfg.len()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) && !stops[node] {
                pending.extend(cfg.predecessors(node));
            }
        }
        reached
    };
    let with_barrier: Vec<Node> = barriers.iter().filter_map(|&inst| cfg.node(body.block_of(inst)?)).collect();
    let mut has_barrier = vec![false; cfg.len()];
    let reaches_barrier = backwards(with_barrier.clone(), &has_barrier);
    with_barrier.into_iter().for_each(|node| has_barrier[node] = true);
    let reaches_exit = backwards(exits.filter_map(|exit| cfg.node(exit)).collect(), &has_barrier);
    cfg.edges().any(|(from, to)| reaches_exit[from] && reaches_barrier[to])
}

/// The scope and the semantics of a barrier that orders all that any of `barriers` does, and workgroup memory.
fn strongest(body: &Body, registry: &Registry, barriers: &[Inst]) -> [Operand; 2] {
    use MemorySemantics::{CrossWorkgroupMemory, ImageMemory, SequentiallyConsistent, UniformMemory, WorkgroupMemory};
    let mut scope = Scope::Workgroup;
    let mut semantics = SequentiallyConsistent | WorkgroupMemory;
    for &barrier in barriers {
        let known = |slot| registry.as_bits(body.operand(barrier, slot)).map(|bits| bits as u32);
        scope = scope.min(known(1).filter(|&own| own <= Scope::Invocation).unwrap_or(Scope::Device));
        let memories = UniformMemory | CrossWorkgroupMemory | ImageMemory;
        semantics |= known(2).map_or(CrossWorkgroupMemory | ImageMemory, |own| own & memories);
    }
    [scope, semantics].map(|word| registry.u32(word).into())
}

/// How the invocations learn, at the end of each round, who may go on.
pub(in crate::passes) trait Meeting {
    /// Before the first round. It ends with a barrier.
    fn start(&self, cursor: &mut Cursor);

    /// `label` is where the invocation waits. Rounds count from 1.
    fn meet(&self, cursor: &mut Cursor, label: Operand, round: Operand) -> Outcome;
}

pub(in crate::passes) struct Outcome {
    /// Whether the wait of this invocation is over, unless it always is.
    pub is_ready: Option<Operand>,
    /// Whether any has a label. All see the same.
    pub goes_on: Operand,
}

/// Each invocation that has a label stores the number of the round before the barrier, in one of two `words` by turns;
/// the others store to a third. So all see the same after it.
struct Rounds {
    words: Operand,
    barrier: [Operand; 3],
}

impl Rounds {
    fn publish(&self, cursor: &mut Cursor, slot: Operand, round: Operand) {
        let operands = [cursor.gep(self.words, Type::I32, slot), cursor.u32(Scope::Workgroup), cursor.u32(0), round];
        cursor.insert(op::G_ATOMIC_STORE, Type::VOID, &operands);
    }
}

impl Meeting for Rounds {
    fn start(&self, cursor: &mut Cursor) {
        // Whatever was left there must not pass for a round.
        (0..2).for_each(|slot| self.publish(cursor, cursor.u32(slot), cursor.u32(0)));
        cursor.insert(op::G_BARRIER, Type::VOID, &self.barrier);
    }

    fn meet(&self, cursor: &mut Cursor, label: Operand, round: Operand) -> Outcome {
        let slot = cursor.op_imm(op::G_AND, round, 1);
        let is_finished = cursor.op_imm(op::G_ICMP_EQ, label, FINISHED.into());
        let own_slot = cursor.build(op::G_SELECT, Type::I32, &[is_finished, cursor.u32(2), slot]);
        self.publish(cursor, own_slot, round);
        cursor.insert(op::G_BARRIER, Type::VOID, &self.barrier);
        let address = cursor.gep(self.words, Type::I32, slot);
        let latest = cursor.load(Type::I32, address, 4);
        Outcome { is_ready: None, goes_on: cursor.op(op::G_ICMP_EQ, &[latest, round]) }
    }
}

/// Replaces `stops`, which are in order and have their labels, with one `meeting`. The first stands for its start, and
/// is in the entry block, which therefore dominates the rest.
pub(in crate::passes) fn loop_around(
    body: &mut Body,
    registry: &Registry,
    stops: &[(Inst, u32)],
    meeting: &impl Meeting,
    loc: Loc,
) {
    let Some(entry) = body.entry() else { return };
    prepare_to_leave_blocks(body, entry);
    // Each of these stays at the end of its block until that gets a branch, with the label to go on at.
    let finished = Operand::from(registry.u32(FINISHED));
    let returns = body.all_insts().filter(|&inst| matches!(body[inst].op, op::G_RET | op::OpReturn));
    let mut ends: Vec<_> = returns.map(|inst| (finished, inst)).collect();
    let mut cases = Vec::new();
    for &(barrier, label) in stops.iter().rev() {
        let Some((block, next)) = body.block_of(barrier).zip(body.next_inst(barrier)) else { continue };
        let label = Operand::from(registry.u32(label));
        cases.push([label, body.split_block(block, next).into()]);
        ends.push((label, barrier));
    }
    let mut arrivals: Vec<_> = ends.iter().filter_map(|&(label, inst)| Some((label, body.block_of(inst)?))).collect();
    ends.into_iter().for_each(|(_, inst)| body.remove(inst));
    let Some((first_label, _)) = arrivals.pop() else { return };

    let mut repair = Repair::new(body);
    let [header, latch, exit] = [(); 3].map(|()| body.append_new_block());
    let mut cursor = Cursor::at_end(body, registry, entry, loc);
    meeting.start(&mut cursor);
    cursor.insert(op::G_BR, Type::VOID, &[header.into()]);

    cursor.move_to(header, None);
    let [label, round] = [(); 2].map(|()| cursor.insert(op::G_PHI, Type::I32, &[]));
    cases.push([label.into(), latch.into()]);
    let switch = cursor.insert(op::G_SWITCH, Type::VOID, &cases.into_iter().rev().flatten().collect::<Operands>());
    let mut inputs = Operands::from_slice(&[finished, header.into()]);
    for (label, block) in arrivals {
        cursor.move_to(block, None);
        cursor.insert(op::G_BR, Type::VOID, &[latch.into()]);
        inputs.extend([label, block.into()]);
    }

    cursor.move_to(latch, None);
    let arrival = cursor.insert(op::G_PHI, Type::I32, &inputs);
    let next_label = arrival.into();
    let Outcome { is_ready, goes_on } = meeting.meet(&mut cursor, next_label, round.into());
    let end = cursor.block().into();
    let resumed = is_ready.map(|is_ready| cursor.op(op::G_SELECT, &[is_ready, next_label, finished]));
    let next_round = cursor.op_imm(op::G_ADD, round.into(), 1);
    cursor.insert(op::G_BRCOND, Type::VOID, &[goes_on, header.into(), exit.into()]);
    cursor.move_to(exit, None);
    cursor.insert(op::G_RET, Type::VOID, &[]);
    if let Some(resumed) = resumed {
        // An invocation that is not ready skips the round, and keeps its label.
        cursor.move_to(header, Some(switch));
        let selector = cursor.insert(op::G_PHI, Type::I32, &[first_label, entry.into(), resumed, end]);
        body.operands_mut(switch)[0] = selector.into();
        body.operands_mut(arrival)[0] = label.into();
    }
    body.set_operands(label, &[first_label, entry.into(), next_label, end]);
    body.set_operands(round, &[registry.u32(1).into(), entry.into(), next_round, end]);

    // A loop that had a barrier on only some of its paths is now entered in the middle too, which crashes PoCL.
    ensure_reducible(body, registry, &mut repair);
    repair.note_dispatch();
    repair.finish(body, registry);
    order_blocks(body);
}

/// Drops what relies on the old nesting of blocks, and moves the variables to where they still dominate their uses.
fn prepare_to_leave_blocks(body: &mut Body, entry: Block) {
    let mut late = EntitySet::new();
    late.extend(
        body.all_insts().skip_while(|&inst| body[inst].op == op::G_ALLOCA && body.block_of(inst) == Some(entry)),
    );
    for inst in late.iter() {
        match body[inst].op {
            op::G_CONVERGED | op::G_CONVERGENCE_ENTRY | op::G_CONVERGENCE_ANCHOR | op::G_CONVERGENCE_LOOP => {
                body.remove(inst)
            }
            op::G_LIFETIME_START | op::G_LIFETIME_END => body.remove(inst),
            op::G_ALLOCA if body.operands(inst).iter().all(|operand| operand.as_reg().is_none()) => {
                body.remove(inst);
                body.prepend(inst);
            }
            _ => {}
        }
    }
}
