//! Runs global constructors for the compiler, and reads back the variables.
//!
//! Memory is only bytes, so the constructors run twice, with everything at other addresses. A word that differs is an
//! address.

use super::Launch;
use super::machine::Interpreter;
use super::memory::{Owner, State, Variable};
use crate::base::limits::CONSTRUCTOR_STEPS;
use crate::base::{Const, Error, Func, Global, Loc, Result};
use crate::ir::{ConstData, Module, Registry, Settings, Space, Type, align_at};
use crate::tables::op;

/// A global variable as a run has left it.
struct Snapshot {
    global: Global,
    address: u64,
    bytes: Vec<u8>,
}

/// What the kernel `func`, which takes no arguments, leaves in the variables that it can write: each an array of integers.
pub(crate) fn evaluate(module: &Module, settings: &Settings, func: Func) -> Result<Vec<(Global, Const)>> {
    let registry = &module.registry;
    let is_specialized = |it| matches!(registry.const_data(Const::from_u32(it)), ConstData::Spec { .. });
    if (0..registry.const_count() as u32).any(is_specialized) {
        return Err(refusal("the module has specialization constants"));
    } else if module.shaders().next().is_some() || registry.live_globals().any(|(_, it)| it.space == Space::Private) {
        return Err(refusal("each invocation has variables of its own"));
    }
    let first = run(module, settings, func, false)?;
    let second = run(module, settings, func, true)?;
    if !first.iter().map(|it| it.global).eq(second.iter().map(|it| it.global)) {
        return Err(refusal("what it does depends on where variables lie"));
    }
    let writable = (0..first.len()).filter(|&index| !registry.globals[first[index].global].constant);
    writable.map(|index| Ok((first[index].global, initializer(registry, [&first, &second], index)?))).collect()
}

fn refusal(why: &str) -> Error {
    Error::unsupported(Loc::UNKNOWN, why)
}

/// The variables that the run has met, by their addresses.
fn run(module: &Module, settings: &Settings, func: Func, is_shifted: bool) -> Result<Vec<Snapshot>> {
    let launch = Launch { step_limit: CONSTRUCTOR_STEPS, ..Launch::new(module.name_of(func), Vec::new()) };
    let routines = boxcar::Vec::new();
    let mut interpreter = Interpreter::new(module, settings, &launch, &routines)?;
    if is_shifted {
        interpreter.memory.allocate(Owner::Variable, 0)?;
    }
    interpreter.run()?.trap.map_or(Ok(()), Err)?;
    if !interpreter.printed.is_empty() {
        return Err(refusal("it prints"));
    }
    let mut snapshots = Vec::new();
    for (&variable, &address) in &interpreter.shared {
        let Variable::Global(global) = variable else { continue };
        let (bytes, states) = interpreter.memory.read(address, interpreter.memory.bytes_from(address))?;
        let bytes = bytes.iter().zip(states).map(|(&byte, &state)| if state == State::Defined { byte } else { 0 });
        snapshots.push(Snapshot { global, address, bytes: bytes.collect() });
    }
    snapshots.sort_by_key(|snapshot| snapshot.address);
    Ok(snapshots)
}

/// The value of the variable with this `index` in both `runs`.
fn initializer(registry: &Registry, runs: [&[Snapshot]; 2], index: usize) -> Result<Const> {
    let [first, second] = runs.map(|run| &run[index].bytes);
    let widest = if first == second { 4 } else { registry.pointer_bits() / 8 };
    let size = align_at(widest, first.len() as u64) as usize;
    let ty = Type::int(8 * size as u32);
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let word = |(a, b)| match [a, b].map(number) {
        [a, b] if a == b => Some(registry.bits(ty, a)),
        both => address(registry, runs, both).filter(|_| ty == registry.size_type()),
    };
    let words: Option<Vec<Const>> = first.chunks(size).zip(second.chunks(size)).map(word).collect();
    let name = registry.str(registry.globals[runs[0][index].global].symbol.name);
    let words = words.ok_or_else(|| refusal(&format!("`{name}` gets an address that a module cannot state")))?;
    Ok(registry.composite(registry.array(ty, words.len() as u64), &words))
}

/// The constant for a word that is these `bits` in the two `runs`, if both lie equally far into one variable.
fn address(registry: &Registry, runs: [&[Snapshot]; 2], bits: [u64; 2]) -> Option<Const> {
    let index = runs[0].partition_point(|it| it.address <= bits[0]).checked_sub(1)?;
    let Snapshot { global, address, ref bytes } = runs[0][index];
    let offset =
        Some(bits[0] - address).filter(|&it| it <= bytes.len() as u64 && runs[1][index].address + it == bits[1])?;
    let start = registry.address_of(global);
    let size = registry.size_type();
    let operands = [start.into(), Type::I8.into(), registry.bits(size, offset).into()].into();
    let pointer = registry.intern_const(registry.const_type(start), ConstData::Op { op: op::G_GEP, operands });
    Some(registry.intern_const(size, ConstData::Op { op: op::G_PTRTOINT, operands: [pointer.into()].into() }))
}
