//! Lets the invocations of a work-group wait for different things in different places, with the one barrier that all
//! of them must reach. The kernel becomes a loop, and in each round those go on whose wait is over:
//!
//! ```text
//! if (index < 32) {              do {
//!   a(); G_WARP_SYNC m;            if (ready) switch (label) { 3: if (index < 32) { a(); label = 1; mask = m; } else label = 2;
//!   b();                  =>                                   1: b(); label = 2;
//! }                                                            2: label = 0; }
//! G_GROUP_SYNC;                    keys[index] = mask;  barrier;  ready = the lanes of mask show it too;  barrier;
//!                                } while (some invocation has a label);
//! ```
//!
//! After a round in which no lane of a warp went on, its lanes show their labels instead, and those with the lowest go
//! on together. That is how `G_WARP_ACTIVE` learns who has taken the same way, and why a wrong mask cannot hang.

use cranelift_entity::SecondaryMap;

use super::barrier_operands;
use super::exchange::{LANES, Warp, atomic, load, matching, store};
use crate::base::{Error, Inst, Result};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};
use crate::ir::transform::end_of_block;
use crate::ir::{Body, Cursor, Operand, Registry, Space, Type};
use crate::passes::traps::barriers::{Meeting, Outcome, is_barrier, loop_around};
use crate::passes::vulkan::convention::variables;
use crate::tables::op;

/// The words of `warp.rounds`. Each holds the last round in which some invocation was in that state.
mod slot {
    pub const ENDED: u32 = 0;
    pub const AT_BARRIER: u32 = 1;
    pub const AT_WARP: u32 = 2;
    /// Followed by one for each further warp.
    pub const MOVED: u32 = 3;
}

/// `stops` are all the places where the kernel waits, in order.
pub(super) fn take_turns(body: &mut Body, registry: &mut Registry, warp: &mut Warp, stops: &[Inst]) -> Result<()> {
    let is_known = |stop| matches!(body[stop].op, op::G_WARP_SYNC | op::G_WARP_ACTIVE | op::G_GROUP_SYNC);
    if let Some(&other) = stops.iter().find(|&&stop| !is_known(stop) && !is_barrier(body, stop)) {
        let message = format!("{} cannot stand in a kernel whose warps go different ways", body[other].op);
        return Err(Error::unsupported(body[other].loc, message));
    }
    let keys = warp.variable(registry, "warp.keys", warp.threads);
    let rounds = warp.variable(registry, "warp.rounds", u64::from(slot::MOVED) + warp.threads.div_ceil(LANES.into()));
    let [mask, met] = [(); 2].map(|()| {
        let variable =
            body.create(op::G_ALLOCA, Type::pointer(Space::Function), &[Type::I32.into(), 4.into()], warp.loc);
        body.prepend(variable);
        Operand::from(variable)
    });

    // The labels rise from 1 through these three.
    let active = in_order_of_convergence(body, stops);
    let (syncs, barriers): (Vec<Inst>, Vec<Inst>) = stops
        .iter()
        .filter(|&&stop| body[stop].op != op::G_WARP_ACTIVE)
        .partition(|&&stop| body[stop].op == op::G_WARP_SYNC);
    let mut labels = SecondaryMap::new();
    (1..).zip(active.iter().chain(&syncs).chain(&barriers)).for_each(|(label, &stop)| labels[stop] = label);
    let mut labelled: Vec<(Inst, u32)> = Vec::new();
    for inst in body.all_insts().filter(|&inst| labels[inst] != 0).collect::<Vec<_>>() {
        let opcode = body[inst].op;
        let given = (opcode == op::G_WARP_SYNC).then(|| body.operand(inst, 0));
        let mut cursor = Cursor::before(body, registry, inst);
        given.into_iter().for_each(|given| _ = cursor.store(mask, given, 4));
        labelled.push((cursor.insert(op::G_GROUP_SYNC, Type::VOID, &[]), labels[inst]));
        if body[inst].ty.is_void() { body.remove(inst) } else { body.mutate(inst, op::G_LOAD, &[met, 4.into()]) }
    }
    let Some(entry) = body.entry() else { return Ok(()) };
    let in_entry = labelled.first().map(|first| first.0).filter(|&first| body.block_of(first) == Some(entry));
    let start = body.create(op::G_GROUP_SYNC, Type::VOID, &[], warp.loc);
    body.insert(start, entry, in_entry.or(end_of_block(body, entry)));
    labelled.insert(0, (start, labelled.len() as u32 + 1));
    for variable in [mask, met] {
        let zero = registry.u32(0).into();
        variable.as_reg().into_iter().for_each(|it| _ = Cursor::after(body, registry, it).store(variable, zero, 4));
    }

    let last_active = active.len() as u32;
    let last_sync = last_active + syncs.len() as u32;
    loop_around(body, registry, &labelled, &Turns { warp, keys, rounds, mask, met, last_active, last_sync }, warp.loc);
    variables::promote(body, registry);
    Ok(())
}

/// The `G_WARP_ACTIVE`s of `stops`, each before those that follow it without going round a loop. Each loop around one
/// gets another at its header, which comes last in the loop, so that no lane starts a turn while others finish theirs.
fn in_order_of_convergence(body: &mut Body, stops: &[Inst]) -> Vec<Inst> {
    let cfg = Cfg::new(body);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let key = |node: Node, last: Node| {
        let mut key: Vec<Node> = std::iter::successors(loops.innermost(node), |&header| loops.around(header)).collect();
        key.reverse();
        key.push(last);
        key
    };
    let mut keyed = Vec::new();
    let mut has_stop = vec![false; cfg.len()];
    for &stop in stops {
        let node = body.block_of(stop).and_then(|block| cfg.node(block));
        let Some(node) = node.filter(|_| body[stop].op == op::G_WARP_ACTIVE) else { continue };
        keyed.push((key(node, node), stop));
        let mut around = loops.innermost(node);
        while let Some(header) = around.filter(|&header| !std::mem::replace(&mut has_stop[header], true)) {
            let gathering = body.create(op::G_WARP_ACTIVE, Type::I32, &[], body[stop].loc);
            body.insert(gathering, cfg.block(header), body.first_after_phis(cfg.block(header)));
            keyed.push((key(header, Node::MAX), gathering));
            around = loops.around(header);
        }
    }
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, stop)| stop).collect()
}

struct Turns<'a> {
    warp: &'a Warp,
    /// What each invocation shows the others of its warp.
    keys: Operand,
    rounds: Operand,
    /// The variables for the operand and the result of the last `G_WARP_SYNC`.
    mask: Operand,
    met: Operand,
    last_active: u32,
    last_sync: u32,
}

impl Turns<'_> {
    fn moved_slot(&self, cursor: &mut Cursor) -> Operand {
        let number = cursor.op_imm(op::G_UDIV, self.warp.index, LANES.into());
        cursor.op_imm(op::G_ADD, number, slot::MOVED.into())
    }

    fn was_stamped(&self, cursor: &mut Cursor, slot: Operand, round: Operand) -> Operand {
        let latest = load(cursor, self.rounds, slot);
        cursor.op(op::G_ICMP_EQ, &[latest, round])
    }

    /// Whether a lane that shows `key` may go on. It notes with whom.
    fn look_at_warp(&self, cursor: &mut Cursor, key: Operand, label: Operand, has_moved: Operand) -> Operand {
        let Warp { own_bit, lanes, .. } = *self.warp;
        let keys = self.warp.words(cursor, self.keys, lanes);
        let alike = matching(cursor, &keys, key);
        let ended = matching(cursor, &keys, cursor.u32(0));
        // Less one, the key of a lane that has ended is the highest.
        let lowest = keys.iter().fold(cursor.u32(u32::MAX), |lowest, &key| {
            let below = cursor.op_imm(op::G_SUB, key, 1);
            cursor.op(op::G_UMIN, &[lowest, below])
        });
        let lowest = cursor.op_imm(op::G_ADD, lowest, 1);
        let is_lowest = cursor.op(op::G_ICMP_EQ, &[lowest, label]);

        let is_sync = cursor.op_imm(op::G_ICMP_UGT, label, self.last_active.into());
        let mask = cursor.load(Type::I32, self.mask, 4);
        let mask = cursor.op(op::G_OR, &[mask, own_bit]);
        let mask = cursor.op(op::G_SELECT, &[is_sync, mask, cursor.u32(u32::MAX)]);
        let wanted = cursor.op(op::G_AND, &[mask, lanes]);
        let met = cursor.op(op::G_AND, &[wanted, alike]);
        cursor.store(self.met, met, 4);
        let gone = cursor.op(op::G_AND, &[wanted, ended]);
        let accounted = cursor.op(op::G_OR, &[met, gone]);
        let is_complete = cursor.op(op::G_ICMP_EQ, &[accounted, wanted]);
        let is_complete = cursor.op(op::G_AND, &[is_complete, is_sync]);
        cursor.op(op::G_SELECT, &[has_moved, is_complete, is_lowest])
    }
}

impl Meeting for Turns<'_> {
    fn start(&self, cursor: &mut Cursor) {
        // Whatever was left there must not pass for a round.
        for slot in [cursor.u32(slot::AT_BARRIER), cursor.u32(slot::AT_WARP), self.moved_slot(cursor)] {
            atomic(cursor, op::G_ATOMIC_STORE, self.rounds, slot, cursor.u32(0));
        }
        store(cursor, self.keys, self.warp.index, cursor.u32(0));
        cursor.insert(op::G_BARRIER, Type::VOID, &barrier_operands(cursor.registry));
    }

    fn meet(&self, cursor: &mut Cursor, label: Operand, round: Operand) -> Outcome {
        let Warp { index, own_bit, .. } = *self.warp;
        let [ended, at_barrier, at_warp] = [slot::ENDED, slot::AT_BARRIER, slot::AT_WARP].map(|slot| cursor.u32(slot));
        let zero = cursor.u32(0);
        let has_ended = cursor.op(op::G_ICMP_EQ, &[label, zero]);
        let is_at_barrier = cursor.op_imm(op::G_ICMP_UGT, label, self.last_sync.into());
        let own_slot = cursor.op(op::G_SELECT, &[is_at_barrier, at_barrier, at_warp]);
        let own_slot = cursor.op(op::G_SELECT, &[has_ended, ended, own_slot]);
        atomic(cursor, op::G_ATOMIC_STORE, self.rounds, own_slot, round);

        // A mask has the lane's own bit, so this stands for none, and is above every label.
        let no_mask = cursor.op_imm(op::G_XOR, own_bit, -1);
        let moved_slot = self.moved_slot(cursor);
        let last_round = cursor.op_imm(op::G_SUB, round, 1);
        let has_moved = self.was_stamped(cursor, moved_slot, last_round);
        let is_sync = cursor.op_imm(op::G_ICMP_UGT, label, self.last_active.into());
        let mask = cursor.load(Type::I32, self.mask, 4);
        let mask = cursor.op(op::G_OR, &[mask, own_bit]);
        let key = cursor.op(op::G_SELECT, &[is_sync, mask, no_mask]);
        let key = cursor.op(op::G_SELECT, &[has_moved, key, label]);
        let key = cursor.op(op::G_SELECT, &[is_at_barrier, no_mask, key]);
        let key = cursor.op(op::G_SELECT, &[has_ended, zero, key]);
        store(cursor, self.keys, index, key);
        cursor.insert(op::G_BARRIER, Type::VOID, &barrier_operands(cursor.registry));

        let any_at_barrier = self.was_stamped(cursor, at_barrier, round);
        let any_at_warp = self.was_stamped(cursor, at_warp, round);
        let goes_on = cursor.op(op::G_OR, &[any_at_barrier, any_at_warp]);
        let all_at_barrier = cursor.op_imm(op::G_XOR, any_at_warp, 1);
        let passes_barrier = cursor.op(op::G_AND, &[is_at_barrier, all_at_barrier]);
        let is_at_warp = cursor.op(op::G_ICMP_EQ, &[own_slot, at_warp]);

        let before = cursor.block();
        let [looking, after] = [(); 2].map(|()| cursor.body.create_block());
        [looking, after].into_iter().for_each(|block| cursor.body.append_block(block));
        cursor.insert(op::G_BRCOND, Type::VOID, &[is_at_warp, looking.into(), after.into()]);
        cursor.move_to(looking, None);
        let passes_warp = self.look_at_warp(cursor, key, label, has_moved);
        cursor.insert(op::G_BR, Type::VOID, &[after.into()]);
        cursor.move_to(after, None);
        let inputs = [passes_barrier, before.into(), passes_warp, looking.into()];
        let is_ready = cursor.insert(op::G_PHI, Type::BOOL, &inputs).into();
        let slot = cursor.op(op::G_SELECT, &[is_ready, moved_slot, ended]);
        atomic(cursor, op::G_ATOMIC_STORE, self.rounds, slot, round);
        cursor.insert(op::G_BARRIER, Type::VOID, &barrier_operands(cursor.registry));
        // An invocation that traps shows this from then on.
        store(cursor, self.keys, index, zero);
        Outcome { is_ready: Some(is_ready), goes_on }
    }
}
