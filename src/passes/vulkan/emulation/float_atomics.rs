//! The pass `float-atomics`: does on integers the atomics that the device lacks for that float in that memory.
//!
//! ```text
//! %old: f32 = G_ATOMIC_FADD %p, …    =>    %old: f32 = G_ROUTINE "atomic_update", %p, …, G_FADD
//! %old: f32 = G_ATOMIC_XCHG %p, …    =>    %bits: i32 = G_ATOMIC_XCHG %p, …
//! ```

use std::cell::LazyCell;

use crate::base::{Inst, Result};
use crate::ir::{Body, Cursor, Emulated, Module, Registry, Settings, Space, Type};
use crate::passes::vulkan::webgpu::atomics::{Loop, update_in_loop, used_values};
use crate::tables::{Opcode, Predicates, Traits, grammar, op};
use crate::target::Device;

/// Each atomic that takes floats, and the instruction that it needs.
const INSTRUCTIONS: [(Opcode, Opcode); 7] = [
    (op::G_ATOMIC_LOAD, op::OpAtomicLoad),
    (op::G_ATOMIC_STORE, op::OpAtomicStore),
    (op::G_ATOMIC_XCHG, op::OpAtomicExchange),
    (op::G_ATOMIC_FADD, op::OpAtomicFAddEXT),
    (op::G_ATOMIC_FSUB, op::OpAtomicFAddEXT),
    (op::G_ATOMIC_FMIN, op::OpAtomicFMinEXT),
    (op::G_ATOMIC_FMAX, op::OpAtomicFMaxEXT),
];

#[derive(Clone, Copy)]
struct FloatAtomic {
    inst: Inst,
    generic: Opcode,
    instruction: Opcode,
    ty: Type,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let device = &settings.device;
    if !device.has_profile() {
        return Ok(());
    }
    let is_naga = device.satisfies(Predicates::ReadByNaga);
    let accumulates = is_naga && only_accumulates(module);
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let atomics = float_atomics(body, cx.registry);
        let used = (is_naga && !atomics.is_empty()).then(|| used_values(body));
        for atomic in atomics {
            let how = match atomic.generic {
                _ if accumulates => Loop::Accumulates,
                op::G_ATOMIC_FMIN | op::G_ATOMIC_FMAX if used.as_ref().is_some_and(|it| !it.contains(atomic.inst)) => {
                    Loop::Improves
                }
                _ => Loop::Swaps,
            };
            if !is_native(device, body, cx.registry, atomic) {
                let since = body.inst_count();
                emulate(&mut Cursor::before(body, cx.registry, atomic.inst), atomic, how);
                body.record_pass(atomic.inst, since, "float atomic");
                cx.registry.note_emulated(Emulated::FLOAT_ATOMICS);
            }
        }
        Ok(())
    })
}

fn float_atomics(body: &Body, registry: &Registry) -> Vec<FloatAtomic> {
    let classify = |inst: Inst| {
        let opcode = body[inst].op;
        let &(generic, instruction) = INSTRUCTIONS.iter().find(|pair| opcode == pair.0 || opcode == pair.1)?;
        let ty = body.operands(inst).get(3).map_or(body[inst].ty, |&value| body.type_of(registry, value));
        (ty.is_float() && !ty.is_vector()).then_some(FloatAtomic { inst, generic, instruction, ty })
    };
    body.find_where(|opcode| opcode.has(Traits::IsAtomic) || !opcode.is_generic()).filter_map(classify).collect()
}

fn is_native(device: &Device, body: &Body, registry: &Registry, atomic: FloatAtomic) -> bool {
    let spaces: &[Space] = match body.type_of(registry, body.operand(atomic.inst, 0)).space() {
        Some(Space::Workgroup) => &[Space::Workgroup],
        Some(Space::Image) => &[Space::Image],
        Some(Space::CrossWorkgroup | Space::StorageBuffer | Space::PhysicalStorageBuffer) => &[Space::StorageBuffer],
        _ => &[Space::StorageBuffer, Space::Workgroup],
    };
    let name = grammar::instruction(atomic.instruction.index()).map_or("", |instruction| instruction.name());
    // The texels of an image cannot be taken for integers.
    spaces == [Space::Image] || spaces.iter().all(|space| device.meets(&format!("{name} {:?} {space:?}", atomic.ty)))
}

/// Whether nothing could see a float while it is being updated: all atomics on floats add, and none gives its result.
fn only_accumulates(module: &Module) -> bool {
    module.bodies.values().all(|body| {
        let atomics = float_atomics(body, &module.registry);
        let adds = |atomic: &FloatAtomic| atomic.ty == Type::F32 && atomic.instruction == op::OpAtomicFAddEXT;
        let used = LazyCell::new(|| used_values(body));
        atomics.iter().all(|atomic| adds(atomic) && !used.contains(atomic.inst))
    })
}

fn emulate(cursor: &mut Cursor, FloatAtomic { inst, generic, ty, .. }: FloatAtomic, how: Loop) {
    let operation = match generic {
        op::G_ATOMIC_FADD | op::G_ATOMIC_FSUB => op::G_FADD,
        op::G_ATOMIC_FMIN => op::G_FMINNUM,
        op::G_ATOMIC_FMAX => op::G_FMAXNUM,
        _ => return as_integers(cursor, inst, generic, ty.as_int()),
    };
    if generic == op::G_ATOMIC_FSUB {
        cursor.body.operands_mut(inst)[3] = cursor.op(op::G_FNEG, &[cursor.body.operand(inst, 3)]);
    }
    update_in_loop(cursor.body, cursor.registry, inst, operation, how);
}

/// For a load, a store or an exchange.
fn as_integers(cursor: &mut Cursor, inst: Inst, generic: Opcode, word: Type) {
    let mut operands = cursor.body.resolved_operands(inst);
    if let Some(value) = operands.get_mut(3) {
        *value = cursor.bitcast(word, *value);
    }
    if generic == op::G_ATOMIC_STORE {
        return cursor.body.mutate(inst, generic, &operands);
    }
    let bits = cursor.build(generic, word, &operands);
    cursor.body.mutate(inst, op::G_BITCAST, &[bits]);
}
