//! Reductions, scans, votes and broadcasts over a work-group, by barriers and workgroup memory.
//!
//! ```text
//! %y = OpGroupBroadcast Workgroup, %x, %id    =>    if local index == %id: G_STORE @work_group.i32, %x
//!                                                   G_BARRIER;  %y = G_LOAD @work_group.i32;  G_BARRIER
//! ```
//!
//! The code is in `rules/routines/work_group.mir`. It needs no sub-group operations, and no more memory for a larger
//! work-group.

use hashbrown::HashMap;

use crate::base::{Error, Func, Global, Inst, Result};
use crate::ir::transform::{Positions, inline_call};
use crate::ir::{
    Body, Cursor, GlobalData, Linkage, Module, Operand, Operands, Registry, Settings, Space, Symbol, Type,
};
use crate::rules::routines;
use crate::tables::grammar::spv::{BuiltIn, GroupOperation, Scope};
use crate::tables::grammar::{self, Roles};
use crate::tables::{Opcode, Rules, op};

/// The routine takes 256 values at a time, and keeps the totals of their 16 rows.
const SCRATCH_LENGTH: u64 = 256 + 16;

/// The operation by which an instruction combines values.
pub(super) fn operation_of(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::OpGroupIAdd | op::OpGroupNonUniformIAdd => op::G_ADD,
        op::OpGroupFAdd | op::OpGroupNonUniformFAdd => op::G_FADD,
        op::OpGroupIMulKHR | op::OpGroupNonUniformIMul => op::G_MUL,
        op::OpGroupFMulKHR | op::OpGroupNonUniformFMul => op::G_FMUL,
        op::OpGroupSMin | op::OpGroupNonUniformSMin => op::G_SMIN,
        op::OpGroupUMin | op::OpGroupNonUniformUMin => op::G_UMIN,
        op::OpGroupFMin | op::OpGroupNonUniformFMin => op::G_FMINNUM,
        op::OpGroupSMax | op::OpGroupNonUniformSMax => op::G_SMAX,
        op::OpGroupUMax | op::OpGroupNonUniformUMax => op::G_UMAX,
        op::OpGroupFMax | op::OpGroupNonUniformFMax => op::G_FMAXNUM,
        op::OpGroupAll | op::OpGroupBitwiseAndKHR | op::OpGroupLogicalAndKHR => op::G_AND,
        op::OpGroupAny | op::OpGroupBitwiseOrKHR | op::OpGroupLogicalOrKHR => op::G_OR,
        op::OpGroupBitwiseXorKHR | op::OpGroupLogicalXorKHR => op::G_XOR,
        op::OpGroupNonUniformBitwiseAnd | op::OpGroupNonUniformLogicalAnd => op::G_AND,
        op::OpGroupNonUniformBitwiseOr | op::OpGroupNonUniformLogicalOr => op::G_OR,
        op::OpGroupNonUniformBitwiseXor | op::OpGroupNonUniformLogicalXor => op::G_XOR,
        _ => return None,
    })
}

pub(super) fn identity(registry: &Registry, operation: Opcode, ty: Type) -> Operand {
    let sign = 1u64 << (ty.bits() - 1);
    Operand::Const(match operation {
        op::G_MUL => registry.int(ty, 1),
        op::G_FMUL => registry.float(ty, 1.0),
        op::G_AND | op::G_UMIN => registry.int(ty, -1),
        op::G_SMIN => registry.bits(ty, sign - 1),
        op::G_SMAX => registry.bits(ty, sign),
        op::G_FMINNUM => registry.float(ty, f64::INFINITY),
        op::G_FMAXNUM => registry.float(ty, f64::NEG_INFINITY),
        _ => registry.null(ty),
    })
}

pub(super) fn is_collective(body: &Body, registry: &Registry, inst: Inst) -> bool {
    let opcode = body[inst].op;
    let is_uniform = || !grammar::instruction(opcode.index()).is_some_and(|it| it.roles.has(Roles::SpansSubgroup));
    (opcode == op::OpGroupBroadcast || operation_of(opcode).is_some() && is_uniform())
        && body.operands(inst).first().and_then(|&scope| registry.as_bits(scope)) == Some(Scope::Workgroup.into())
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut expander = Expander::new(settings);
    module.bodies.keys().try_for_each(|func| expander.expand(module, func))
}

/// Where an invocation is in its work-group, in `i32`s.
pub(super) struct LocalPosition {
    pub sizes: [Operand; 3],
    pub index: Operand,
    pub count: Operand,
}

impl LocalPosition {
    pub fn new(cursor: &mut Cursor, is_vulkan: bool) -> LocalPosition {
        let id = builtin_lanes(cursor, BuiltIn::LocalInvocationId, is_vulkan);
        let sizes = builtin_lanes(cursor, BuiltIn::WorkgroupSize, is_vulkan);
        let area = cursor.op(op::G_MUL, &sizes[..2]);
        LocalPosition { sizes, index: linear_index(cursor, &id, sizes), count: cursor.op(op::G_MUL, &[area, sizes[2]]) }
    }
}

/// The three lanes of a built-in variable, as `i32`s.
pub(super) fn builtin_lanes(cursor: &mut Cursor, builtin: u32, is_vulkan: bool) -> [Operand; 3] {
    let ty = if is_vulkan { Type::I32 } else { cursor.registry.size_type() };
    let vector = cursor.build(op::G_BUILTIN, ty.vector(3), &[Operand::Lit(builtin)]);
    [0, 1, 2].map(|lane| {
        let value = cursor.extract(vector, lane);
        cursor.zext_or_trunc(Type::I32, value)
    })
}

fn linear_index(cursor: &mut Cursor, id: &[Operand], sizes: [Operand; 3]) -> Operand {
    let Some((&last, inner)) = id.split_last() else { return cursor.u32(0) };
    inner.iter().zip(sizes).rfold(last, |outer, (&id, size)| {
        let start = cursor.op(op::G_MUL, &[outer, size]);
        cursor.op(op::G_ADD, &[start, id])
    })
}

fn lanes(cursor: &mut Cursor, value: Operand) -> Operands {
    match cursor.type_of(value) {
        ty if ty.is_vector() => (0..ty.lanes()).map(|lane| cursor.extract(value, lane)).collect(),
        _ => Operands::from_slice(&[value]),
    }
}

/// What is stored for a lane of `ty`.
fn stored_type(ty: Type) -> Type {
    if ty.is_bool() { Type::I32 } else { ty.scalar() }
}

pub(super) struct Expander {
    is_vulkan: bool,
    rules: Rules,
    /// The workgroup memory for each type of lane.
    scratch: HashMap<Type, Global>,
}

impl Expander {
    pub fn new(settings: &Settings) -> Expander {
        Expander { is_vulkan: settings.device.is_vulkan(), rules: settings.rules.clone(), scratch: HashMap::new() }
    }

    pub fn expand(&mut self, module: &mut Module, func: Func) -> Result<()> {
        let Module { registry, bodies, .. } = module;
        let body = &mut bodies[func];
        if !body.find_where(|opcode| !opcode.is_generic()).any(|inst| is_collective(body, registry, inst)) {
            return Ok(());
        }
        let found: Vec<Inst> = body.all_insts().filter(|&inst| is_collective(body, registry, inst)).collect();
        // Backwards, since each splits its block.
        for &inst in found.iter().rev() {
            let ty = stored_type(body[inst].ty);
            let scratch = *self.scratch.entry(ty).or_insert_with(|| {
                let symbol =
                    Symbol::new(registry.intern_str(&format!("work_group.{ty:?}")), Linkage::Internal, body[inst].loc);
                let array = registry.array(ty, SCRATCH_LENGTH);
                let init = Some(registry.undef(array));
                registry.globals.push(GlobalData { init, ..GlobalData::new(symbol, array, Space::Workgroup) })
            });
            let since = body.inst_count();
            let cursor = &mut Cursor::before(body, registry, inst);
            let value = self.with_routines(cursor, inst, registry.address_of(scratch).into()).ok_or_else(|| {
                let message = format!("{} over a work-group cannot take these operands", body[inst].op);
                Error::unsupported(body[inst].loc, message)
            })?;
            body.record_pass(inst, since, "work-group collective");
            body.replace(inst, value);
            // The pass `traps` has to see the barriers, so the routines cannot wait for the legalizer.
            for call in (since as u32..body.inst_count() as u32).rev().map(Inst::from_u32) {
                if body[call].op == op::G_ROUTINE {
                    let routine = routines::instantiate(registry, &self.rules, body, call)?;
                    let mut registers = body.resolved_operands(call);
                    registers.retain(|operand| operand.as_reg().is_some());
                    body.set_operands(call, &registers);
                    inline_call(body, registry, call, &routine, Positions::OfCall);
                }
            }
        }
        body.commit();
        Ok(())
    }

    fn with_routines(&self, cursor: &mut Cursor, inst: Inst, scratch: Operand) -> Option<Operand> {
        let registry = cursor.registry;
        let ty = cursor.body[inst].ty;
        let stored = stored_type(ty);
        let operation = operation_of(cursor.body[inst].op);
        let local = LocalPosition::new(cursor, self.is_vulkan);
        // The last is the index to broadcast from, or the kind of scan.
        let (value, choice) = match (operation, &cursor.body.resolved_operands(inst)[1..]) {
            (None, &[value, id]) if cursor.type_of(id).is_int() => {
                let id: Operands = lanes(cursor, id).iter().map(|&id| cursor.zext_or_trunc(Type::I32, id)).collect();
                (value, linear_index(cursor, &id, local.sizes))
            }
            (Some(_), &[value]) => (value, Operand::Lit(GroupOperation::Reduce)),
            (Some(_), &[scan @ Operand::Lit(..=GroupOperation::ExclusiveScan), value]) => (value, scan),
            _ => return None,
        };
        if cursor.type_of(value) != ty || !ty.is_numeric() || ty.bits() > 64 {
            return None;
        }
        let mut results = Operands::new();
        for lane in lanes(cursor, value) {
            let lane = if ty.is_bool() { cursor.zext_or_trunc(stored, lane) } else { lane };
            let result = if let Some(operation) = operation {
                let name = registry.intern_str("work_group_scan").into();
                let first = identity(registry, operation, stored);
                let operands =
                    [name, lane, first, scratch, local.index, local.count, Operand::Lit(operation.index() as u32)];
                let both = cursor.build(op::G_ROUTINE, stored.vector(2), &operands);
                let result = cursor.extract(both, u32::from(choice == Operand::Lit(GroupOperation::Reduce)));
                let is_inclusive = choice == Operand::Lit(GroupOperation::InclusiveScan);
                if is_inclusive { cursor.op(operation, &[result, lane]) } else { result }
            } else {
                let is_source = cursor.op(op::G_ICMP_EQ, &[local.index, choice]);
                cursor.build(
                    op::G_ROUTINE,
                    stored,
                    &[registry.intern_str("work_group_broadcast").into(), lane, is_source, scratch],
                )
            };
            results.push(if ty.is_bool() { cursor.zext_or_trunc(Type::BOOL, result) } else { result });
        }
        Some(if ty.is_vector() { cursor.build(op::G_CONSTRUCT, ty, &results) } else { results[0] })
    }
}
