//! The pass `subgroups`: makes sub-groups of the warps that go through workgroup memory, if the device lacks an
//! operation that the module uses, or the size that it requires. Then none of the device's own sub-groups is used.
//!
//! ```text
//! %y = OpGroupNonUniformShuffleXor Subgroup, %x, 1    =>    %y = G_WARP_SHUFFLE (G_WARP_ACTIVE), %x, %lane ^ 1
//! ```

mod lanes;

use self::lanes::Lanes;
use crate::base::{Error, Inst, Result};
use crate::ir::{Body, Cursor, Emulated, EntryPoint, Module, Operand, Registry, Settings};
use crate::passes::collectives::operation_of;
use crate::tables::grammar::spv::{BuiltIn, ExecutionMode, ExecutionModel, GroupOperation, Scope};
use crate::tables::grammar::{self, Capability, Roles};
use crate::tables::{Opcode, Traits, op};
use crate::target::Device;

const WARP_LANES: u32 = 32;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let device = &settings.device;
    if !device.has_profile() && device.can_declare(Capability::GroupNonUniform) {
        return Ok(());
    }
    let entries: Vec<_> = module.live_functions().filter_map(|(_, function)| function.entry.as_ref()).collect();
    let has_kernels = entries.iter().any(|entry| entry.model == ExecutionModel::Kernel);
    let mut required: Vec<u32> = entries.iter().filter_map(|entry| required_size(&module.registry, entry)).collect();
    required.dedup();
    // Other stages have no workgroup memory, and one module has one size.
    let computes =
        entries.iter().all(|entry| matches!(entry.model, ExecutionModel::Kernel | ExecutionModel::GLCompute));
    let size = match required[..] {
        [] if computes => WARP_LANES,
        [size] if computes && size.is_power_of_two() && size <= WARP_LANES => size,
        _ => return Ok(()),
    };
    let is_lacking = |body: &Body| {
        uses(body, &module.registry).any(|inst| !is_offered(device, body, &module.registry, inst, has_kernels))
    };
    if required.iter().all(|&size| has_size(device, size)) && !module.bodies.values().any(is_lacking) {
        return Ok(());
    }
    module.registry.note_emulated(Emulated::SUBGROUPS);
    module.may_have_warps = true;
    for entry in module.functions.values_mut().filter_map(|function| function.entry.as_mut()) {
        entry.modes.retain(|mode| mode.mode != ExecutionMode::SubgroupSize);
    }
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        widen_scopes(body, cx.registry);
        for inst in uses(body, cx.registry).collect::<Vec<_>>() {
            let since = body.inst_count();
            let value = Lanes::new(Cursor::before(body, cx.registry, inst), size, has_kernels).lower(inst);
            let refuse = || Error::unsupported(body[inst].loc, format!("this {} cannot be emulated", body[inst].op));
            let value = value.ok_or_else(refuse)?;
            body.record_pass(inst, since, "sub-group");
            if body[inst].ty.is_void() { body.remove(inst) } else { body.replace(inst, value) }
        }
        Ok(())
    })
}

fn required_size(registry: &Registry, entry: &EntryPoint) -> Option<u32> {
    let size = *entry.modes.iter().find(|mode| mode.mode == ExecutionMode::SubgroupSize)?.operands.first()?;
    size.as_lit().or_else(|| registry.as_bits(size)?.try_into().ok())
}

fn has_size(device: &Device, size: u32) -> bool {
    let limit = |name| device.profile().and_then(|profile| profile.limit(name));
    let is_in_range =
        limit("minSubgroupSize").is_some_and(|least| least <= size) && limit("maxSubgroupSize") >= Some(size);
    device.can_declare(Capability::GroupNonUniform) && device.meets("required subgroup size") && is_in_range
}

fn has_role(opcode: Opcode, role: Roles) -> bool {
    grammar::instruction(opcode.index()).is_some_and(|instruction| instruction.roles.has(role))
}

fn is_subgroup(registry: &Registry, scope: Option<&Operand>) -> bool {
    scope.and_then(|&scope| registry.as_bits(scope)) == Some(Scope::Subgroup.into())
}

/// The instructions that depend on which invocations share a sub-group.
fn uses(body: &Body, registry: &Registry) -> impl Iterator<Item = Inst> {
    let is_candidate = |opcode: Opcode| matches!(opcode, op::G_BUILTIN | op::G_BARRIER) || !opcode.is_generic();
    body.find_where(is_candidate).filter(move |&inst| match (body[inst].op, body.operands(inst).first()) {
        (op::G_BUILTIN, Some(&Operand::Lit(builtin))) => matches!(
            builtin,
            BuiltIn::SubgroupSize..=BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask
        ),
        (op::G_BARRIER | op::OpControlBarrier | op::OpGroupBroadcast, scope) => is_subgroup(registry, scope),
        (opcode, scope) => has_role(opcode, Roles::SpansSubgroup) || operation_of(opcode).is_some() && is_subgroup(registry, scope),
    })
}

fn is_offered(device: &Device, body: &Body, registry: &Registry, inst: Inst, has_kernels: bool) -> bool {
    let capability = match (body[inst].op, body.operands(inst)) {
        (op::G_BUILTIN, [Operand::Lit(BuiltIn::SubgroupEqMask..)]) => Capability::GroupNonUniformBallot,
        // The pass `work-items` counts the invocations.
        (op::G_BUILTIN, [Operand::Lit(BuiltIn::SubgroupSize)]) if has_kernels => Capability::GroupNonUniformBallot,
        (op::G_BUILTIN | op::G_BARRIER | op::OpControlBarrier, _) => {
            return device.can_declare(Capability::GroupNonUniform);
        }
        (op::OpGroupAll | op::OpGroupAny, _) => Capability::GroupNonUniformVote,
        (op::OpGroupBroadcast, _) => Capability::GroupNonUniformShuffle,
        (opcode, operands) if operation_of(opcode).is_some() => match operands.get(1) {
            Some(Operand::Lit(GroupOperation::ClusteredReduce)) => Capability::GroupNonUniformClustered,
            _ => Capability::GroupNonUniformArithmetic,
        },
        (opcode, _) if device.can_emit(opcode) => Capability::GroupNonUniform,
        _ => return false,
    };
    let takes = |&operand: &Operand| {
        let ty = body.type_of(registry, operand).scalar();
        !ty.is_in(device.legal_types()) || device.meets(&format!("subgroup {ty:?}"))
    };
    device.can_declare(capability) && body.operands(inst).iter().all(takes)
}

/// The lanes are now in any of the device's sub-groups, so what ordered memory for one must do so for the work-group.
fn widen_scopes(body: &mut Body, registry: &Registry) {
    let has_scope = |opcode: Opcode| opcode.has(Traits::IsAtomic) || matches!(opcode, op::G_FENCE | op::G_BARRIER);
    for inst in body.find_where(has_scope).collect::<Vec<_>>() {
        let slot = usize::from(body[inst].op != op::G_FENCE);
        if is_subgroup(registry, body.operands(inst).get(slot)) {
            body.operands_mut(inst)[slot] = registry.u32(Scope::Workgroup).into();
        }
    }
}
