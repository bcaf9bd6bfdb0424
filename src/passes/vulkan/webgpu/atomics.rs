//! In WGSL the type of the memory says whether an atomic minimum or maximum is signed, and not the instruction.
//!
//! ```text
//! global @b: {[? x i32]}                   global @b: {[? x s32]}
//! %old = OpAtomicSMin %p, …, %x      =>    %old = OpBitcast (OpAtomicSMin %p, …, (OpBitcast %x))
//! ```

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Global, Inst};
use crate::ir::{Body, Cursor, Module, Operand, Registry, Type};
use crate::passes::vulkan::emulation::variables::{Use, follow_declarations};
use crate::tables::grammar::{self, Roles, spv};
use crate::tables::{Opcode, op};

fn has_any(module: &Module, uses: &[Use], test: impl Fn(Opcode) -> bool) -> bool {
    uses.iter().any(|it| test(module.bodies[it.func][it.inst].op))
}

fn is_atomic(opcode: Opcode) -> bool {
    grammar::instruction(opcode.index()).is_some_and(|instruction| instruction.roles.has(Roles::AccessesAtomically))
}

/// Before selection: where one variable has both signs, makes the signed atomics loops.
pub fn leave_one_sign(module: &mut Module, uses: &[Use]) {
    let is_unsigned = |it| matches!(it, op::G_ATOMIC_UMIN | op::G_ATOMIC_UMAX | op::OpAtomicUMin | op::OpAtomicUMax);
    if !has_any(module, uses, is_unsigned) {
        return;
    }
    let mut used = HashMap::new();
    for &Use { func, inst, .. } in uses {
        let body = &mut module.bodies[func];
        let operation = match body[inst].op {
            op::G_ATOMIC_MIN | op::OpAtomicSMin => op::G_SMIN,
            op::G_ATOMIC_MAX | op::OpAtomicSMax => op::G_SMAX,
            _ => continue,
        };
        let is_used = used.entry(func).or_insert_with(|| used_values(body)).contains(inst);
        update_in_loop(body, &module.registry, inst, operation, if is_used { Loop::Swaps } else { Loop::Improves });
    }
}

pub fn used_values(body: &Body) -> EntitySet<Inst> {
    let mut used = EntitySet::new();
    used.extend(body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_reg()));
    used
}

/// How an atomic that the device lacks is done. Before version 30, naga loses the result of a compare-and-swap, so the
/// other two are for where the old value is not wanted.
#[derive(Clone, Copy)]
pub enum Loop {
    Swaps,
    /// For a minimum or a maximum.
    Improves,
    /// For a sum of floats that nothing looks at meanwhile.
    Accumulates,
}

/// Turns the atomic `inst`, whose new value `operation` gives, into a call of a routine.
pub fn update_in_loop(body: &mut Body, registry: &Registry, inst: Inst, operation: Opcode, how: Loop) {
    let word = body[inst].ty.as_int();
    let (routine, last) = match how {
        Loop::Swaps => ("atomic_update", Some(registry.null(word))),
        Loop::Improves => ("atomic_improve", None),
        Loop::Accumulates => ("atomic_accumulate", Some(registry.u32((-0.0f32).to_bits()))),
    };
    let mut operands = body.resolved_operands(inst);
    operands.insert(0, registry.intern_str(routine).into());
    operands.extend(last.map(Operand::Const).into_iter().chain([Operand::Lit(operation.index() as u32)]));
    body.mutate(inst, op::G_ROUTINE, &operands);
}

/// After selection. The pass `block-layouts` has left only single words in a variable with atomics.
pub(super) fn give_types(module: &mut Module, global: Global, uses: &[Use]) {
    if !has_any(module, uses, is_atomic) {
        return;
    }
    // WGSL has no atomics that can only be read.
    module.registry.globals[global].symbol.decorations.retain(|it| it.kind != spv::Decoration::NonWritable);
    let is_signed = has_any(module, uses, |opcode| matches!(opcode, op::OpAtomicSMin | op::OpAtomicSMax));
    if is_signed {
        let ty = signed(&module.registry, module.registry.globals[global].ty);
        let undefined = module.registry.undef(ty);
        let data = &mut module.registry.globals[global];
        data.ty = ty;
        data.init = data.init.map(|_| undefined);
        follow_declarations(module, |changed| changed == global);
    }
    for &Use { func, inst, .. } in uses {
        let body = &mut module.bodies[func];
        if body[inst].op != op::OpArrayLength {
            fit_access(body, &module.registry, inst, if is_signed { Type::signed(32) } else { Type::I32 });
        }
    }
}

fn signed(registry: &Registry, ty: Type) -> Type {
    let Some(mut data) = registry.type_data(ty).cloned() else { return Type::signed(32) };
    data.members_mut().iter_mut().for_each(|member| *member = signed(registry, *member));
    registry.intern_type(data)
}

fn fit_access(body: &mut Body, registry: &Registry, inst: Inst, word: Type) {
    let opcode = body[inst].op;
    let mut operands = body.resolved_operands(inst);
    let values = match opcode {
        op::OpLoad => 0..0,
        op::OpStore => 1..2,
        op::OpAtomicCompareExchange => 4..6,
        _ => 3..operands.len(),
    };
    let block = body.block_of(inst);
    let mut cursor = Cursor::before(body, registry, inst);
    for value in &mut operands[values] {
        if word != Type::I32 {
            *value = cursor.insert(op::OpBitcast, word, &[*value]).into();
        } else if is_atomic(opcode) && value.as_reg().is_some_and(|it| cursor.body.block_of(it) != block) {
            // naga forgets to bring an atomic's value into scope.
            *value = cursor.insert(op::OpCopyObject, word, &[*value]).into();
        }
    }
    if word == Type::I32 || cursor.body[inst].ty.is_void() {
        return body.set_operands(inst, &operands);
    }
    let result = cursor.insert(opcode, word, &operands);
    body.mutate(inst, op::OpBitcast, &[result.into()]);
}
