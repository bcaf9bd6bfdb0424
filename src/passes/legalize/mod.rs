//! The legalizer: rewrites a module until the device has each of its types and an instruction for each operation.
//!
//! ```text
//! %sum: i24 = G_ADD %a, %b    becomes    %wide: i32 = G_ADD %a, %b
//!                                        %sum: i32 = G_AND %wide, 0xffffff
//! ```
//!
//! What an operation becomes is in `td/legalize`, and in `td/routines`. The Rust here knows how a value of an illegal
//! type is held, and so how to move, store and reinterpret one. `docs/legalizer.md` has the whole.

mod bits;
mod constants;
mod driver;
mod fast_path;
mod functions;
mod hooks;
mod lanes;
mod memory;
mod parts;
mod routines;
mod soften;
mod storage;
mod transfer;
mod types;
mod values;

use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_entity::PrimaryMap;

use self::driver::{Caches, Legalizer, check_growth};
use self::fast_path::IllegalConstants;
#[cfg(feature = "prove")]
pub use self::hooks::LegalizeHooks;
pub use self::types::{LegalTypes, OPTIONAL_INTEGERS, Summaries};
use crate::base::{Func, Result};
use crate::ir::{Body, Context, Function, Module, Settings};
use crate::tables::TypeSet;
use crate::tables::grammar::spv::Decoration;

/// What is kept from one function to the next.
type Scratch = (Summaries, Caches);

/// The pass `legalize-operations`. Addresses are computed in all widths, so Vulkan keeps the integers that the device
/// lacks until memory has its types, and OpenCL those of its pointers.
pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let kept = match settings.device.is_vulkan() {
        true => OPTIONAL_INTEGERS,
        false => module.registry.size_type().class(),
    };
    run_for(module, settings, settings.device.legal_types() | kept)
}

/// Legalizes every function, signature and, for OpenCL, global variable, leaving only these numbers.
pub fn run_for(module: &mut Module, settings: &Settings, legal: TypeSet) -> Result<()> {
    let summaries = &Summaries::default();
    if !legal.contains(TypeSet::I64) {
        constants::add_high_words(module);
    }
    let types = LegalTypes { legal, ..LegalTypes::new(&module.registry, &settings.device, summaries) };
    let constants = IllegalConstants::new(&types);
    legalize_signatures(&mut module.functions, &types, settings)?;
    if settings.device.is_opencl() {
        storage::legalize_globals(&mut module.registry, &settings.device, summaries, legal)?;
        if !legal.contains(TypeSet::F64) {
            module.bodies.values_mut().for_each(|body| storage::soften_pointers(body, &module.registry));
        }
    }
    let implicit = &module.host.constants.clone()[..];
    let instructions = module.inst_count();
    let growth = AtomicUsize::new(0);
    let legalize =
        |(summaries, caches): &mut Scratch, cx: Context, body: &mut Body, constants: Option<&IllegalConstants>| {
            let types = LegalTypes { legal, implicit, ..LegalTypes::new(cx.registry, cx.device, summaries) };
            let mut legalizer = Legalizer::new(cx, &types, caches);
            legalizer.legalize(body, constants)?;
            let total = growth.fetch_add(legalizer.growth, Ordering::Relaxed) + legalizer.growth;
            check_growth(total, instructions, "the module").map(|()| legalizer.calls_routines)
        };
    let callers = boxcar::Vec::new();
    module.for_each_body(settings, |scratch, cx, func, body| {
        if legalize(scratch, cx, body, Some(&constants))? {
            callers.push(func);
        }
        Ok(())
    })?;
    let scratch = &mut Scratch::default();
    functions::add(module, settings, callers.into_iter().collect(), |cx, body| {
        legalize(scratch, cx, body, None).map(drop)
    })
}

fn legalize_signatures(
    functions: &mut PrimaryMap<Func, Function>,
    types: &LegalTypes,
    settings: &Settings,
) -> Result<()> {
    for function in functions.values_mut().filter(|function| !function.symbol.removed) {
        let loc = function.symbol.loc;
        let declared = std::iter::once((&mut function.result, &mut function.symbol.decorations));
        for (ty, decorations) in declared.chain(function.params.iter_mut().map(|p| (&mut p.ty, &mut p.decorations))) {
            if !types.is_legal(*ty) {
                types.check_size(*ty, loc)?;
                *ty = types.carrier(*ty);
                decorations.retain(|decoration| decoration.kind != Decoration::FuncParamAttr);
            }
        }
        if settings.device.is_opencl() {
            for pointee in function.params.iter_mut().filter_map(|param| param.pointee.as_mut()) {
                *pointee = types.storage(*pointee);
            }
        }
    }
    Ok(())
}
