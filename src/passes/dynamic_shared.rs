//! Makes CUDA's `extern __shared__` arrays, whose size the launch gives, one more argument of each kernel that uses any.
//! They all start at the same address.
//!
//! ```text
//! global @tile in Workgroup: [0 x f32]
//! func @put() { G_STORE @tile, 1 }        =>    func @put(%tile) { G_STORE %tile, 1 }
//! kernel @k(%out) { G_CALL @put }               kernel @k(%out, %tile) { G_CALL @put, %tile }
//! ```

use super::opencl::workgroup_variables::{Variables, named_in, pass_as_parameters};
use super::traps::with_callers;
use super::wrappers::internalize;
use crate::base::{Error, Func, Global, Result};
use crate::ir::analysis::CallGraph;
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{Body, GlobalData, Module, Registry, Settings, Space, TypeData, Walk};
use crate::tables::grammar::spv::ExecutionModel;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    let is_dynamic = |data: &GlobalData| {
        let is_empty_array = matches!(registry.type_data(data.ty), Some(TypeData::Array { length: Some(0), .. }));
        data.space == Space::Workgroup && data.init.is_none() && is_empty_array
    };
    let arrays: Variables =
        registry.live_globals().filter(|(_, data)| is_dynamic(data)).map(|(global, _)| global).collect();
    let Some(&first) = arrays.first() else { return Ok(()) };
    let in_initializers = registry.globals_in_initializers();
    if let Some(&global) = arrays.iter().find(|&&global| in_initializers.contains(global)) {
        let symbol = &registry.globals[global].symbol;
        let message =
            format!("no initializer can hold the address of `{}`, which the launch gives", registry.str(symbol.name));
        return Err(Error::unsupported(symbol.loc, message));
    }

    let graph = CallGraph::new(module);
    let using = with_callers(module, &graph, |body| !named_in(body, registry).is_disjoint(&arrays));
    let model = |func: Func| module.functions[func].entry.as_ref().map(|entry| entry.model);
    let kernels: Vec<Func> = using.iter().filter(|&func| model(func) == Some(ExecutionModel::Kernel)).collect();
    let mut helpers = graph.callees_first(kernels.iter().copied());
    helpers.retain(|&func| using.contains(func) && model(func).is_none());
    let receivers = [internalize(module, &helpers), kernels].concat();
    for &func in receivers.iter().filter(|_| arrays.len() > 1) {
        merge(&mut module.bodies[func], &module.registry, &arrays, first);
    }
    let passed = Variables::from([first]);
    pass_as_parameters(module, &receivers.into_iter().map(|func| (func, &passed)).collect());
    Ok(())
}

/// Names `first` in place of each of the `arrays`.
fn merge(body: &mut Body, registry: &Registry, arrays: &Variables, first: Global) {
    AddressExpander::default().run(body, registry);
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        for operand in body.operands_mut(inst) {
            if registry.as_global(*operand).is_some_and(|global| arrays.contains(&global)) {
                *operand = registry.address_of(first).into();
            }
        }
    }
}
