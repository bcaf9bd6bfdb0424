//! Drops what no entry point or export reaches, before anything in it can be refused.
//!
//! ```text
//! func @dead() { G_INTRINSIC "llvm.x86.pause" }
//! func @never_called() { … }                       =>    func @never_called()
//! kernel @k(%p) { G_STORE %p, @never_called }            kernel @k(%p) { G_STORE %p, @never_called }
//! ```

use std::sync::Arc;

use super::reach::Reach;
use super::{Role, helpers};
use crate::base::{Const, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{Body, ConstData, GlobalData, Linkage, Module, Registry, Settings, Space};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let reach = Reach::new(module, settings);
    reach.refusal.clone().map_or(Ok(()), Err)?;
    let role = Role::of(module, settings);
    for func in module.functions.keys().filter(|&func| !reach.functions.contains(func)) {
        match reach.address_taken.contains(func) {
            true => module.bodies[func] = Body::default(),
            false => module.remove_function(func),
        }
    }
    for func in helpers(module).filter(|_| role == Role::Program).collect::<Vec<_>>() {
        module.functions[func].symbol.linkage = Linkage::Internal;
    }
    // Other variables do no harm: only what is used gets printed, and a shader's resources are for later passes.
    let has_shaders = module.shaders().next().is_some();
    let registry = &mut module.registry;
    let mut addresses = AddressExpander::default();
    for global in registry.globals.keys().filter(|&global| !reach.globals.contains(global)) {
        let GlobalData { space, init, .. } = registry.globals[global];
        let is_flat = matches!(space, Space::Function | Space::Generic) && !has_shaders;
        registry.globals[global].symbol.removed |=
            is_flat || init.is_some_and(|init| !is_plain(registry, &mut addresses, init));
    }
    module.analysis = Some(Arc::new(reach));
    Ok(())
}

/// Whether an initializer is only numbers.
fn is_plain(registry: &Registry, addresses: &mut AddressExpander, init: Const) -> bool {
    !matches!(registry.const_data(init), ConstData::Op { op: op::G_UNSUPPORTED, .. })
        && !addresses.has_address(registry, init)
}

/// A copy of a program in which nothing is exported, if it exports what could be the only cause of a refusal.
pub fn without_exports(module: &Module, settings: &Settings) -> Option<Module> {
    let exports = |func| Role::Linkable.exports(&module.functions[func].symbol);
    if !module.is_as_read() || Role::of(module, settings) != Role::Linkable {
        return None;
    }
    let registry = &module.registry;
    let mut addresses = AddressExpander::default();
    let mut may_be_refused =
        |data: &GlobalData| data.init.is_some_and(|init| !is_plain(registry, &mut addresses, init));
    let functions: Vec<_> = helpers(module).filter(|&func| exports(func)).collect();
    let variables =
        registry.live_globals().filter(|(_, data)| Role::Linkable.exports(&data.symbol) && may_be_refused(data));
    let variables: Vec<_> = variables.map(|(global, _)| global).collect();
    if functions.is_empty() && variables.is_empty() {
        return None;
    }
    // This linkage still exports those that the entry points use.
    let mut program = module.clone();
    functions.into_iter().for_each(|func| program.functions[func].symbol.linkage = Linkage::LinkOnce);
    variables.into_iter().for_each(|global| program.registry.globals[global].symbol.linkage = Linkage::LinkOnce);
    Some(program)
}
