//! Leaves the size of a work-group to the host, unless the entry point requires one.
//!
//! ```text
//! kernel @k()    =>    kernel @k() with LocalSizeId(spec 0, spec 1, spec 2)
//! ```

use hashbrown::HashSet;

use crate::base::{Const, Error, Loc, Result};
use crate::ir::{ConstData, ExecutionMode, Module, Operand, Registry, Settings, Type, spec_ids};
use crate::tables::grammar::spv::{self, ExecutionModel};

/// The specialization constants before this one hold the size of the work-group.
pub(super) const FIRST_LOCAL_SPEC_ID: u32 = 3;

/// The ids of the module's own specialization constants, which the convention must not give a second meaning.
pub(super) struct OwnSpecIds(HashSet<u32>);

impl OwnSpecIds {
    pub fn new(registry: &Registry) -> OwnSpecIds {
        OwnSpecIds(spec_ids(registry))
    }

    /// The constant by which the host gives the size of `what`.
    pub fn size_of(&self, what: &str, registry: &Registry, id: u32, loc: Loc) -> Result<Const> {
        if self.0.contains(&id) {
            let message = format!(
                "on Vulkan the specialization id {id} is for the size of {what}, so the module's own constant needs another"
            );
            return Err(Error::unsupported(loc, message));
        }
        Ok(registry.intern_const(Type::I32, ConstData::Spec { id, default: registry.u32(1) }))
    }
}

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let own = OwnSpecIds::new(&module.registry);
    for function in module.functions.values_mut() {
        let Some(entry) = &mut function.entry else { continue };
        if matches!(entry.model, ExecutionModel::Kernel | ExecutionModel::GLCompute) && entry.size_mode().is_none() {
            let size = |id| own.size_of("the work-group", &module.registry, id, function.symbol.loc).map(Operand::from);
            let operands = (0..FIRST_LOCAL_SPEC_ID).map(size).collect::<Result<_>>()?;
            entry.modes.push(ExecutionMode { mode: spv::ExecutionMode::LocalSizeId, operands });
        }
    }
    Ok(())
}
