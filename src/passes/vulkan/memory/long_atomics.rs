//! The pass `long-atomics`: does with atomics on words the 64-bit atomics that the device lacks.
//!
//! ```text
//! G_ATOMIC_ADD %p, …, %x     =>    %old = G_ATOMIC_ADD %p, …, %x.low
//!                                  G_ATOMIC_ADD %p + 4, …, %x.high + (the carry)
//! ```
//!
//! That is right only if nothing looks at the number meanwhile, and all updates commute. Otherwise workgroup memory
//! takes a lock. A buffer cannot: no device promises to run the work-group that holds it.

use cranelift_entity::SecondaryMap;
use hashbrown::HashSet;

use super::Code;
use super::chains::Atomic;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{
    Body, Cursor, Emulated, GlobalData, Linkage, Module, Operand, Registry, Settings, Space, Symbol, Type,
};
use crate::passes::legalize;
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::{Opcode, Predicates, Traits, TypeSet, op};

#[derive(Clone, Copy)]
struct LongAtomic {
    func: Func,
    inst: Inst,
    /// `Workgroup`, `StorageBuffer`, or `Generic` for either.
    space: Space,
    /// If its result is unused and it can be done word by word, an opcode that stands for all that commute with it.
    family: Option<Opcode>,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let device = &settings.device;
    let has =
        |space: Space| device.legal_types().contains(TypeSet::I64) && device.meets(&format!("OpAtomic i64 {space:?}"));
    if !device.has_profile() || has(Space::Workgroup) && has(Space::StorageBuffer) {
        return Ok(());
    }
    let mut atomics: Vec<_> =
        module.bodies.iter().flat_map(|(func, body)| find(&module.registry, func, body)).collect();
    let has_generic = atomics.iter().any(|atomic| atomic.space == Space::Generic);
    atomics.retain(|atomic| has_generic || !has(atomic.space));
    if atomics.is_empty() {
        return Ok(());
    }
    // WGSL's atomics order nothing, so they make no lock.
    let locks = outsider(&atomics).is_some() && !has_generic && !device.satisfies(Predicates::ReadByNaga);
    let (locked, free): (Vec<_>, Vec<_>) = atomics.iter().partition(|atomic| locks && atomic.space == Space::Workgroup);
    if let Some(LongAtomic { func, inst, space, .. }) = outsider(&free) {
        let feature = if space == Space::Workgroup { "shaderSharedInt64Atomics" } else { "shaderBufferInt64Atomics" };
        let message = format!(
            "this 64-bit atomic needs {feature}, which the device lacks; without it they must all add or subtract, or \
             all do one bitwise operation, and no result may be used"
        );
        return Err(Error::unsupported(module.bodies[func][inst].loc, message));
    }
    for LongAtomic { func, inst, .. } in free {
        by_words(&mut Cursor::before(&mut module.bodies[func], &module.registry, inst), inst);
    }
    if !locked.is_empty() {
        under_lock(module, &locked)?;
    }
    module.registry.note_emulated(Emulated::INT64_ATOMICS);
    module.bodies.values_mut().for_each(Body::commit);
    legalize::run(module, settings)
}

fn find(registry: &Registry, func: Func, body: &Body) -> Vec<LongAtomic> {
    let is_long = |&inst: &Inst| {
        body.operands(inst)
            .get(3)
            .filter(|_| body[inst].ty.is_void())
            .map_or(body[inst].ty, |&it| body.type_of(registry, it))
            == Type::I64
    };
    let atomics = body.find_where(|opcode| opcode.is_generic() && opcode.has(Traits::IsAtomic));
    let atomics: Vec<Inst> = atomics.filter(is_long).collect();
    let insts = body.all_insts().take_while(|_| !atomics.is_empty());
    let used: HashSet<Inst> = insts.flat_map(|inst| body.operands(inst)).filter_map(|it| it.as_reg()).collect();
    let classify = |&inst: &Inst| {
        let family = match body[inst].op {
            _ if used.contains(&inst) => None,
            op::G_ATOMIC_ADD | op::G_ATOMIC_SUB => Some(op::G_ATOMIC_ADD),
            bitwise @ (op::G_ATOMIC_AND | op::G_ATOMIC_OR | op::G_ATOMIC_XOR) => Some(bitwise),
            _ => None,
        };
        Some(LongAtomic { func, inst, space: shared_space(registry, body, body.operand(inst, 0))?, family })
    };
    atomics.iter().filter_map(classify).collect()
}

/// None for memory that no other invocation can write.
fn shared_space(registry: &Registry, body: &Body, mut pointer: Operand) -> Option<Space> {
    const DEPTH: usize = 16;
    for _ in 0..DEPTH {
        match body.type_of(registry, pointer).space()? {
            Space::Workgroup => return Some(Space::Workgroup),
            Space::CrossWorkgroup | Space::StorageBuffer | Space::PhysicalStorageBuffer => {
                return Some(Space::StorageBuffer);
            }
            Space::Generic => {}
            _ => return None,
        }
        let step = body.defined_by(pointer, op::G_GEP).or(body.defined_by(pointer, op::G_ADDRSPACE_CAST));
        pointer = step.map_or(pointer, |step| body.operand(step, 0));
    }
    Some(Space::Generic)
}

/// The first that keeps them from being done word by word.
fn outsider(atomics: &[LongAtomic]) -> Option<LongAtomic> {
    atomics.iter().copied().find(|atomic| atomic.family.is_none() || atomic.family != atomics[0].family)
}

fn by_words(cursor: &mut Cursor, inst: Inst) {
    let since = cursor.body.inst_count();
    let mut opcode = cursor.body[inst].op;
    let [pointer, scope, semantics, mut value] = [0, 1, 2, 3].map(|slot| cursor.body.operand(inst, slot));
    if opcode == op::G_ATOMIC_SUB {
        value = cursor.op(op::G_SUB, &[cursor.int(Type::I64, 0), value]);
        opcode = op::G_ATOMIC_ADD;
    }
    let low = cursor.zext_or_trunc(Type::I32, value);
    let old = cursor.op(opcode, &[pointer, scope, semantics, low]);
    let high = cursor.op_imm(op::G_LSHR, value, 32);
    let mut high = cursor.zext_or_trunc(Type::I32, high);
    if opcode == op::G_ATOMIC_ADD {
        let new = cursor.op(op::G_ADD, &[old, low]);
        let carries = cursor.op(op::G_ICMP_ULT, &[new, old]);
        let carry = cursor.zext_or_trunc(Type::I32, carries);
        high = cursor.op(op::G_ADD, &[high, carry]);
    }
    let next = cursor.offset_by(pointer, 4);
    cursor.op(opcode, &[next, scope, semantics, high]);
    cursor.body.remove(inst);
    cursor.body.record_pass(inst, since, "64-bit atomic");
}

/// One lock serves the work-group. Each entry point that needs it clears it first.
fn under_lock(module: &mut Module, atomics: &[LongAtomic]) -> Result<()> {
    let loc = module.bodies[atomics[0].func][atomics[0].inst].loc;
    let symbol = Symbol::new(module.registry.intern_str("atomics.lock"), Linkage::Internal, loc);
    let lock = module.registry.globals.push(GlobalData::new(symbol, Type::I32, Space::Workgroup));
    let registry = &module.registry;
    let lock = registry.address_of(lock).into();
    let mut needs_lock = SecondaryMap::<Func, bool>::new();
    for &LongAtomic { func, inst, .. } in atomics {
        let body = &mut module.bodies[func];
        let operands = body.resolved_operands(inst);
        let atomic = Atomic { op: body[inst].op, ty: Type::I64, operands: &operands };
        let unknown = Error::unsupported(body[inst].loc, format!("the device has no {} of 64 bits", atomic.op));
        let code = &mut Code::before(body, registry, inst);
        let (operation, value) = atomic.operation(code).ok_or(unknown)?;
        let routine = registry.intern_str("locked_update").into();
        let old = code.build(op::G_ROUTINE, Type::I64, &[routine, operands[0], lock, operands[2], value, operation]);
        if body[inst].ty.is_void() {
            body.remove(inst)
        } else {
            body.replace(inst, old)
        }
        needs_lock[func] = true;
    }
    CallGraph::new(module)
        .propagate(Toward::Callers, &mut needs_lock, |caller, &callee| callee && !std::mem::replace(caller, true));
    for (func, body) in module.bodies.iter_mut().filter(|&(func, _)| needs_lock[func]) {
        let Some(first) = body.all_insts().next().filter(|_| module.functions[func].entry.is_some()) else { continue };
        let mut cursor = Cursor::before(body, registry, first);
        let [group, zero] = [Scope::Workgroup, 0].map(|word| cursor.u32(word));
        let semantics = cursor.u32(MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory);
        cursor.insert(op::G_ATOMIC_STORE, Type::VOID, &[lock, group, zero, zero]);
        cursor.insert(op::G_BARRIER, Type::VOID, &[group, group, semantics]);
    }
    Ok(())
}
