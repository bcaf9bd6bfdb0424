//! The stages, in order.

pub mod builtins;
mod called_kernels;
mod combine;
pub mod legalize;
mod loop_control;
mod opencl;
mod select;
mod vulkan;

use crate::base::{Error, Loc, Result};
use crate::ir::{History, Module, Scrutiny, Settings, Stage, transform};
use crate::verify;

type Pass = fn(&mut Module, &Settings) -> Result<()>;

/// The passes of a stage. `docs/architecture.md` gives the reasons for their order.
fn passes(stage: Stage, is_vulkan: bool) -> &'static [Pass] {
    match (stage, is_vulkan) {
        (Stage::Read, _) => &[],
        (Stage::Prepare, false) => {
            &[called_kernels::run, opencl::boolean_arguments::run, transform::order_all_blocks, builtins::run]
        }
        (Stage::Prepare, true) => &[
            called_kernels::run,
            transform::order_all_blocks,
            vulkan::convention::drop_unreached,
            builtins::run,
            vulkan::convention::run,
        ],
        (Stage::Combine, _) => &[combine::run],
        (Stage::Legalize, false) => &[legalize::run, combine::clean, opencl::pointees::run, opencl::loop_hints::run],
        (Stage::Legalize, true) => {
            &[legalize::run, combine::run, vulkan::memory::run, legalize::run, combine::clean, vulkan::structure::run]
        }
        (Stage::Select, _) => &[select::run],
    }
}

/// Runs one stage. For [`Stage::Read`] that is the check of the input, which every later pass relies on.
pub fn run_stage(module: &mut Module, settings: &Settings, stage: Stage) -> Result<()> {
    if stage == Stage::Read {
        return verify::run(module, settings);
    }
    if settings.explain {
        for body in module.bodies.values_mut() {
            body.history.get_or_insert_with(|| Box::new(History { stage, steps: Vec::new() })).stage = stage;
        }
    }
    passes(stage, settings.device.is_vulkan()).iter().try_for_each(|pass| pass(module, settings))?;
    if module.registry.has_too_many_types() {
        return Err(Error::limit(Loc::UNKNOWN, "the module has more types than SPIR-V has ids"));
    }
    module.stage = stage;
    if settings.verify || module.scrutiny == Scrutiny::EveryStage {
        let blame = |error: Error| Error::internal(error.loc(), format!("after {stage}: {}", error.message()));
        verify::run(module, settings).map_err(blame)?;
    }
    Ok(())
}
