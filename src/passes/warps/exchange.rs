//! Passes values between lanes through workgroup memory, in which each invocation has a word.
//!
//! ```text
//! %sum = G_WARP_ADD %mask, %x    =>    own word = 0;                     %met = G_WARP_SYNC %mask
//!                                      word of the first of %met += %x;  G_WARP_SYNC %met
//!                                      %sum = that word;                 G_WARP_SYNC %met
//! ```

use hashbrown::HashMap;

use super::is_warp_operation;
use crate::base::{Inst, Loc};
use crate::ir::{Body, Cursor, Function, GlobalData, Linkage, Operand, Registry, Settings, Space, Symbol, Type};
use crate::passes::collectives::LocalPosition;
use crate::tables::grammar::spv::Scope;
use crate::tables::{Opcode, op};

pub(super) const LANES: u32 = 32;

/// CUDA launches no larger block.
const MOST_THREADS: u64 = 1024;

/// Where an invocation is in its warp, in `i32`s that are computed at the start of the kernel.
pub(super) struct Warp {
    /// In the work-group, as is `first`.
    pub index: Operand,
    /// Of the warp's first lane.
    first: Operand,
    lane: Operand,
    pub own_bit: Operand,
    /// A bit for each lane that exists.
    pub lanes: Operand,
    /// How many invocations the work-group can have.
    pub threads: u64,
    pub loc: Loc,
    variables: HashMap<&'static str, Operand>,
}

impl Warp {
    pub fn new(kernel: &Function, body: &mut Body, registry: &Registry, settings: &Settings) -> Warp {
        let loc = kernel.symbol.loc;
        let start = body.all_insts().find(|&inst| body[inst].op != op::G_ALLOCA);
        let entry = body.entry().unwrap_or_else(|| body.create_block());
        let mut cursor = Cursor::at_end(body, registry, entry, loc);
        cursor.move_to(entry, start);
        let LocalPosition { index, count, .. } = LocalPosition::new(&mut cursor, settings.device.is_vulkan());
        let first = cursor.op_imm(op::G_AND, index, -i64::from(LANES));
        let lane = cursor.op(op::G_XOR, &[index, first]);
        let left = cursor.op(op::G_SUB, &[count, first]);
        let present = cursor.op_imm(op::G_UMIN, left, LANES.into());
        let missing = cursor.op(op::G_SUB, &[cursor.u32(LANES), present]);

        let size = kernel.entry.as_ref().and_then(|entry| entry.size_mode());
        let times = |product: u64, size: &Operand| product.checked_mul(size.as_lit()?.into());
        let required = size.and_then(|size| size.operands.iter().try_fold(1, times));
        Warp {
            index,
            first,
            lane,
            own_bit: cursor.op(op::G_SHL, &[cursor.u32(1), lane]),
            lanes: cursor.op(op::G_LSHR, &[cursor.u32(u32::MAX), missing]),
            threads: required.filter(|&count| u32::try_from(count).is_ok()).unwrap_or(MOST_THREADS),
            loc,
            variables: HashMap::new(),
        }
    }

    /// The address of the kernel's workgroup array of this `name`.
    pub fn variable(&mut self, registry: &mut Registry, name: &'static str, words: u64) -> Operand {
        *self.variables.entry(name).or_insert_with(|| {
            let ty = registry.array(Type::I32, words);
            let symbol = Symbol::new(registry.intern_str(name), Linkage::Internal, self.loc);
            let data = GlobalData { init: Some(registry.undef(ty)), ..GlobalData::new(symbol, ty, Space::Workgroup) };
            let global = registry.globals.push(data);
            registry.address_of(global).into()
        })
    }

    /// The word of `lane` in `array` if that is among `lanes`, and else the invocation's own.
    fn word(&self, cursor: &mut Cursor, array: Operand, lanes: Operand, lane: Operand) -> Operand {
        let shifted = cursor.op(op::G_LSHR, &[lanes, lane]);
        let is_there = cursor.zext_or_trunc(Type::BOOL, shifted);
        // A choice between the two indices is miscompiled for AVX-512 by LLVM 19, which PoCL uses.
        let lane = cursor.op(op::G_SELECT, &[is_there, lane, self.lane]);
        let index = cursor.op(op::G_OR, &[self.first, lane]);
        load(cursor, array, index)
    }

    /// [`Warp::word`] for every lane. This makes no loop, since lavapipe allows a kernel 65,535 turns of all its loops.
    pub fn words(&self, cursor: &mut Cursor, array: Operand, lanes: Operand) -> Vec<Operand> {
        (0..LANES).map(|lane| self.word(cursor, array, lanes, cursor.u32(lane))).collect()
    }
}

pub(super) fn load(cursor: &mut Cursor, array: Operand, index: Operand) -> Operand {
    let address = cursor.gep(array, Type::I32, index);
    cursor.load(Type::I32, address, 4)
}

pub(super) fn store(cursor: &mut Cursor, array: Operand, index: Operand, value: Operand) {
    let address = cursor.gep(array, Type::I32, index);
    cursor.store(address, value, 4);
}

/// For a word that others may write at the same time.
pub(super) fn atomic(cursor: &mut Cursor, opcode: Opcode, array: Operand, index: Operand, value: Operand) {
    let operands = [cursor.gep(array, Type::I32, index), cursor.u32(Scope::Workgroup), cursor.u32(0), value];
    cursor.op(opcode, &operands);
}

/// A bit for each of `words` that is `value`.
pub(super) fn matching(cursor: &mut Cursor, words: &[Operand], value: Operand) -> Operand {
    words.iter().zip(0..).fold(cursor.u32(0), |bits, (&word, lane)| {
        let is_equal = cursor.op(op::G_ICMP_EQ, &[word, value]);
        let bit = cursor.op(op::G_SELECT, &[is_equal, cursor.u32(1 << lane), cursor.u32(0)]);
        cursor.op(op::G_OR, &[bits, bit])
    })
}

/// Leaves only `G_WARP_SYNC`, `G_WARP_ACTIVE` and `G_GROUP_SYNC`.
pub(super) fn expand(body: &mut Body, registry: &mut Registry, warp: &mut Warp) {
    let only_waits = |opcode| matches!(opcode, op::G_WARP_SYNC | op::G_WARP_ACTIVE | op::G_GROUP_SYNC);
    let passes_values = |&inst: &Inst| is_warp_operation(body[inst].op) && !only_waits(body[inst].op);
    for inst in body.all_insts().filter(passes_values).collect::<Vec<_>>() {
        let opcode = body[inst].op;
        let array = match opcode {
            op::G_GROUP_COUNT => warp.variable(registry, "block.count", 1),
            _ => warp.variable(registry, "warp.values", warp.threads),
        };
        let operands = body.resolved_operands(inst);
        let since = body.inst_count();
        let mut cursor = Cursor::before(body, registry, inst);
        let result = match opcode {
            op::G_GROUP_COUNT => count(&mut cursor, array, operands[0]),
            _ => exchange(&mut cursor, warp, array, opcode, &operands),
        };
        body.record_pass(inst, since, "warp");
        body.replace(inst, result);
    }
    body.commit();
}

fn count(cursor: &mut Cursor, counter: Operand, condition: Operand) -> Operand {
    let zero = cursor.u32(0);
    let share = cursor.zext_or_trunc(Type::I32, condition);
    for (opcode, value) in [(op::G_ATOMIC_STORE, zero), (op::G_ATOMIC_ADD, share)] {
        atomic(cursor, opcode, counter, zero, value);
        cursor.insert(op::G_GROUP_SYNC, Type::VOID, &[]);
    }
    let total = load(cursor, counter, zero);
    cursor.insert(op::G_GROUP_SYNC, Type::VOID, &[]);
    total
}

fn exchange(cursor: &mut Cursor, warp: &Warp, values: Operand, opcode: Opcode, operands: &[Operand]) -> Operand {
    let sync = |cursor: &mut Cursor, mask| Operand::from(cursor.insert(op::G_WARP_SYNC, Type::I32, &[mask]));
    let value = operands[1];
    // To take a value twice does no harm to the other reductions.
    let offered = if matches!(opcode, op::G_WARP_ADD | op::G_WARP_XOR) { cursor.u32(0) } else { value };
    store(cursor, values, warp.index, offered);
    let met = sync(cursor, operands[0]);
    let result = match opcode {
        op::G_WARP_SHUFFLE => {
            let lane = cursor.op_imm(op::G_AND, operands[2], (LANES - 1).into());
            warp.word(cursor, values, met, lane)
        }
        op::G_WARP_MATCH => {
            let words = warp.words(cursor, values, met);
            let peers = matching(cursor, &words, value);
            cursor.op(op::G_AND, &[peers, met])
        }
        _ => {
            let leader = cursor.op(op::G_CTTZ_ZERO_UNDEF, &[met]);
            let leader = cursor.op(op::G_OR, &[warp.first, leader]);
            atomic(cursor, atomic_of(opcode), values, leader, value);
            sync(cursor, met);
            load(cursor, values, leader)
        }
    };
    sync(cursor, met);
    result
}

fn atomic_of(reduction: Opcode) -> Opcode {
    match reduction {
        op::G_WARP_ADD => op::G_ATOMIC_ADD,
        op::G_WARP_AND => op::G_ATOMIC_AND,
        op::G_WARP_OR => op::G_ATOMIC_OR,
        op::G_WARP_XOR => op::G_ATOMIC_XOR,
        op::G_WARP_SMIN => op::G_ATOMIC_MIN,
        op::G_WARP_SMAX => op::G_ATOMIC_MAX,
        op::G_WARP_UMIN => op::G_ATOMIC_UMIN,
        _ => op::G_ATOMIC_UMAX,
    }
}
