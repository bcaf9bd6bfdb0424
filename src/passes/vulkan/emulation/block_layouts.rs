//! The pass `block-layouts`: declares as plain words each variable whose type the device would not take.
//!
//! Every byte stays where it was, so the host sees no difference.
//!
//! ```text
//! global @b: {[? x <3 x f32>, stride 12]}         global @b: {[? x i32]}
//! %p = OpAccessChain @b, 0, %i              =>    %w = G_LOAD (OpAccessChain @b, 0, 3 * %i), and two more
//! %v = G_LOAD %p                                  %v = G_CONSTRUCT (G_BITCAST %w), …
//! ```

use cranelift_entity::EntitySet;

use super::variables::{Use, contents, follow_declarations, has_block, set_contents, uses};
use super::words::Words;
use crate::base::{Const, Global, Result};
use crate::ir::analysis::{BlockLayouts, BlockRules};
use crate::ir::{Emulated, Module, Operand, Registry, Settings, Space, StructType, Type, TypeData};
use crate::passes::vulkan::webgpu;
use crate::tables::{Predicates, op};
use crate::target::Device;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let device = &settings.device;
    let is_naga = device.satisfies(Predicates::ReadByNaga);
    if !is_naga && takes_any_layout(device) {
        return Ok(());
    }
    let mut layouts = BlockLayouts::default();
    for (global, uses) in uses(module) {
        let registry = &module.registry;
        let space = registry.globals[global].space;
        let ty = contents(registry, global);
        let is_misplaced = has_block(space) && !rules(device, space).all(|it| layouts.keeps(registry, ty, it));
        // What cannot be converted stays, and is refused with the feature that it needs.
        if (is_misplaced || is_naga && troubles_naga(module, global, &uses))
            && let Some(words) = Words::new(module, global, &uses)
        {
            words.convert(module, &uses);
            if is_misplaced {
                module.registry.note_emulated(Emulated::BLOCK_LAYOUT);
            }
        }
        if is_naga {
            webgpu::atomics::leave_one_sign(module, &uses);
        }
    }
    module.bodies.values_mut().for_each(|body| body.commit());
    if !device.has_storage_buffer_class() {
        name_buffer_blocks(module);
    }
    Ok(())
}

/// Where a struct says that it is a storage buffer, no other block may have the same one.
fn name_buffer_blocks(module: &mut Module) {
    let registry = &mut module.registry;
    let mut renamed = EntitySet::new();
    for global in registry.globals.keys() {
        let fields = registry.struct_type(contents(registry, global)).filter(|fields| fields.block);
        if let Some(fields) = fields.filter(|_| registry.globals[global].space == Space::StorageBuffer) {
            let name = format!("{}.buffer", fields.name.map_or("storage", |name| registry.str(name)));
            let fields = StructType { name: Some(registry.intern_str(&name)), ..fields.clone() };
            set_contents(registry, global, registry.intern_type(TypeData::Struct(fields)));
            renamed.insert(global);
        }
    }
    follow_declarations(module, |global| renamed.contains(global));
}

fn takes_any_layout(device: &Device) -> bool {
    device.satisfies(Predicates::HasRelaxedLayout) && device.meets("scalar layout")
}

fn rules(device: &Device, space: Space) -> impl Iterator<Item = BlockRules> {
    let is_relaxed = device.satisfies(Predicates::HasRelaxedLayout);
    let is_tight = is_relaxed && device.meets("tight uniform buffer");
    let all = [
        (BlockRules::Base, true),
        (BlockRules::Extended, space == Space::Uniform && !is_tight),
        (BlockRules::Strict, !is_relaxed),
        (BlockRules::Natural, device.satisfies(Predicates::ReadByNaga)),
    ];
    all.into_iter().filter_map(|(rules, applies)| applies.then_some(rules))
}

/// naga makes atomic all that shares an array with an atomic, and then takes only accesses to single words. It also has
/// no literal for an infinity or a NaN.
fn troubles_naga(module: &Module, global: Global, uses: &[Use]) -> bool {
    let registry = &module.registry;
    let has_atomic = uses.iter().any(|it| {
        let opcode = module.bodies[it.func][it.inst].op;
        !matches!(opcode, op::G_LOAD | op::G_STORE | op::OpLoad | op::OpStore | op::OpArrayLength)
    });
    let data = &registry.globals[global];
    match data.space {
        Space::StorageBuffer | Space::Workgroup => has_atomic && !is_words(module, global, uses),
        Space::Private => data.init.is_some_and(|init| has_special_float(registry, init)),
        _ => false,
    }
}

fn is_words(module: &Module, global: Global, uses: &[Use]) -> bool {
    let registry = &module.registry;
    let mut ty = contents(registry, global);
    while ty.is_aggregate()
        && (registry.member_count(ty) == 1 || !matches!(registry.type_data(ty), Some(TypeData::Struct(_))))
    {
        ty = registry.member(ty, 0).unwrap_or(Type::VOID);
    }
    let is_of_word = |it: &Use| {
        let body = &module.bodies[it.func];
        let pointer = body.type_of(registry, body.operand(it.inst, it.slot));
        body[it.inst].op == op::OpArrayLength || registry.pointee(pointer) == Type::I32
    };
    ty == Type::I32 && uses.iter().all(is_of_word)
}

fn has_special_float(registry: &Registry, init: Const) -> bool {
    let mut seen = EntitySet::new();
    let mut pending = vec![init];
    while let Some(constant) = pending.pop() {
        if webgpu::is_special_float(registry, constant) {
            return true;
        }
        let parts = registry.const_parts(constant);
        pending.extend(parts.into_iter().filter_map(Operand::as_const).filter(|&part| seen.insert(part)));
    }
    false
}
