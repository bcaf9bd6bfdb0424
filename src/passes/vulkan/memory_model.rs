//! Cooperative matrices need the Vulkan memory model, under which an access is private to its invocation, and a barrier
//! publishes nothing, unless each says otherwise. This pass makes them say so, in any module that has that model.
//!
//! ```text
//! OpStore %shared, %x                                  OpStore %shared, %x, NonPrivatePointer
//! OpControlBarrier …, Device, AcquireRelease     =>    OpControlBarrier …, QueueFamily, AcquireRelease|MakeAvailable|MakeVisible
//! global @buffer #Coherent                             global @buffer
//! ```

use crate::base::{Inst, Result};
use crate::ir::transform::retype;
use crate::ir::{Body, Module, Operand, Operands, Registry, Settings, Slots, Space, TypeData, Walk, image};
use crate::tables::grammar::spv::{Decoration, ImageOperands, MemoryAccess, MemorySemantics, Scope};
use crate::tables::grammar::{Capability, OperandKind};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let model = Capability::VulkanMemoryModel.enumerant().value;
    if !module.capabilities.contains(&model) {
        if !uses_cooperative_matrices(module) {
            return Ok(());
        }
        module.capabilities.push(model);
    }
    for data in module.registry.globals.values_mut() {
        data.symbol.decorations.retain(|decoration| decoration.kind != Decoration::Coherent);
    }
    retype(module, settings, |data| {
        if let TypeData::Struct(fields) = data {
            fields.retain_decorations(|kind| kind != Decoration::Coherent);
        }
    })?;
    // Without this capability, the older model's `Device` is called `QueueFamily`.
    let has_device_scope = module.capabilities.contains(&Capability::VulkanMemoryModelDeviceScope.enumerant().value);
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            share_access(body, cx.registry, inst);
            publish(body, cx.registry, inst, has_device_scope);
        }
        Ok(())
    })
}

fn uses_cooperative_matrices(module: &Module) -> bool {
    let registry = &module.registry;
    let uses = |body: &Body| {
        body.all_insts().any(|inst| {
            let operands = body.operands(inst).iter().map(|&operand| body.type_of(registry, operand));
            operands.chain([body[inst].ty]).any(|ty| registry.cooperative_element(ty).is_some())
        })
    };
    registry.types().any(TypeData::is_cooperative) && module.bodies.values().any(uses)
}

/// Lets barriers order an access to memory that other invocations can write.
fn share_access(body: &mut Body, registry: &Registry, inst: Inst) {
    let (mask_at, bit) = match body[inst].op {
        op::OpLoad => (1, MemoryAccess::NonPrivatePointer),
        op::OpStore => (2, MemoryAccess::NonPrivatePointer),
        op::OpCooperativeMatrixLoadKHR => (3, MemoryAccess::NonPrivatePointer),
        op::OpCooperativeMatrixStoreKHR => (4, MemoryAccess::NonPrivatePointer),
        op::OpImageRead => (2, ImageOperands::NonPrivateTexel),
        op::OpImageWrite => (3, ImageOperands::NonPrivateTexel),
        _ => return,
    };
    let mut operands = Operands::from_slice(body.operands(inst));
    let target = body.type_of(registry, operands[0]);
    let is_shared =
        matches!(target.space(), Some(Space::Workgroup | Space::StorageBuffer | Space::PhysicalStorageBuffer))
            || registry
                .builtin_operands(target, op::OpTypeImage)
                .is_some_and(|it| it[image::SAMPLED] == Operand::Lit(2));
    if !is_shared {
        return;
    } else if operands.len() == mask_at {
        operands.push(Operand::Lit(0));
    }
    if let Some(Operand::Lit(mask)) = operands.get_mut(mask_at) {
        *mask |= bit;
        body.set_operands(inst, &operands);
    }
}

/// Makes what releases make writes available, and what acquires make them visible.
fn publish(body: &mut Body, registry: &Registry, inst: Inst, has_device_scope: bool) {
    let is_clock = body[inst].op == op::OpReadClockKHR;
    let mut slots = Slots::of_opcode(body[inst].op);
    for operand in body.operands_mut(inst) {
        let kind = slots.fill(*operand);
        let Some(word) = registry.as_bits(*operand).map(|word| word as u32) else { continue };
        let with = |order: u32, bit: u32| if word & (order | MemorySemantics::AcquireRelease) != 0 { bit } else { 0 };
        let word = match kind {
            Some(OperandKind::IdScope) if word == Scope::Device && !has_device_scope && !is_clock => Scope::QueueFamily,
            Some(OperandKind::IdMemorySemantics) => {
                word | with(MemorySemantics::Release, MemorySemantics::MakeAvailable)
                    | with(MemorySemantics::Acquire, MemorySemantics::MakeVisible)
            }
            _ => continue,
        };
        *operand = registry.u32(word).into();
    }
}
