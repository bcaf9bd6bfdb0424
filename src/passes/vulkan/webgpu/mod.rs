//! The pass `webgpu`: puts selected instructions as naga, the reader of wgpu, takes and translates them rightly.
//!
//! ```text
//! %q: i32 = OpSDiv %a, %b    =>    %s: s32 = OpSDiv (OpBitcast %a), (OpBitcast %b)
//!                                  %q: i32 = OpBitcast %s
//! ```
//!
//! `td/select/naga.td` has the rules. `docs/webgpu.md` lists what else the predicate `ReadByNaga` changes.

pub(super) mod atomics;
mod constants;
mod exact;

pub(super) use self::constants::is_special_float;
use crate::base::{Error, Global, Result};
use crate::ir::{Body, Context, GlobalData, Kind, Module, Registry, Settings, Space, TypeData, Walk};
use crate::rules::{NoHooks, Rewriter, settle};
use crate::tables::grammar::spv::Decoration;
use crate::tables::{Predicates, RuleSet};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !settings.device.satisfies(Predicates::ReadByNaga) {
        return Ok(());
    }
    for (global, uses) in super::emulation::variables::uses(module) {
        check_variable(&module.registry, &module.registry.globals[global])?;
        declare_plainly(&mut module.registry, global);
        atomics::give_types(module, global, &uses);
    }
    module.bodies.values_mut().for_each(|body| exact::protect(body, &module.registry));
    constants::compute(module);
    module.for_each_body(settings, |(): &mut (), cx, _, body| rewrite(cx, body))
}

fn check_variable(registry: &Registry, data: &GlobalData) -> Result<()> {
    let is_interface = matches!(data.space, Space::Input | Space::Output);
    let has_location = data.symbol.decoration(Decoration::Location).is_some();
    let why = match registry.type_data(data.ty) {
        _ if data.descriptor_array => "WebGPU has no arrays of descriptors",
        _ if data.ty.kind() == Kind::SampledImage => "on WebGPU an image and its sampler are bound apart",
        Some(TypeData::SpecArray { .. }) => {
            "on WebGPU the size of this memory must be known when compiling; give it with `Options::specialize`, where the \
             n-th local argument has the id 3 + n"
        }
        Some(_) if is_interface && has_location => "on WebGPU a stage's input or output is a number or a vector",
        _ => return Ok(()),
    };
    Err(Error::unsupported(data.symbol.loc, why))
}

/// Drops what WebGPU cannot say. Its workgroup memory starts as zeros anyway.
fn declare_plainly(registry: &mut Registry, global: Global) {
    let undefined = registry.undef(registry.globals[global].ty);
    let data = &mut registry.globals[global];
    if data.space == Space::Workgroup {
        data.init = Some(undefined);
    }
    let is_buffer = data.space == Space::StorageBuffer;
    data.symbol.decorations.retain(|decoration| match decoration.kind {
        Decoration::Coherent | Decoration::Volatile | Decoration::Aliased => false,
        Decoration::NonReadable => !is_buffer,
        _ => true,
    });
}

fn rewrite(cx: Context, body: &mut Body) -> Result<()> {
    let mut selections = Rewriter::new(cx, RuleSet::Selections);
    let mut rewrites = Rewriter::new(cx, RuleSet::NagaRewrites);
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        settle(body, inst, |body, inst| match body[inst].op.is_generic() {
            true => selections.rewrite(body, inst, &mut NoHooks),
            false => rewrites.rewrite(body, inst, &mut NoHooks),
        })?;
    }
    Ok(())
}
