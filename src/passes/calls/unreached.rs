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
use crate::front::{self, WithoutExports};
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

/// The program with nothing exported, if it exports what could be the only cause of a refusal.
pub fn without_exports(program: &front::Module, settings: &Settings) -> Option<WithoutExports> {
    let module = &program.mir;
    let exports = |func| Role::Linkable.exports(&module.functions[func].symbol);
    if Role::of(module, settings) != Role::Linkable {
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
    Some(WithoutExports { copy: program.input().is_none().then(|| Box::new(module.clone())), functions, variables })
}
