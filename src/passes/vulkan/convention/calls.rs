//! Which functions a Vulkan module keeps.
//!
//! ```text
//! func @put(%p, %x) { G_STORE %p, %x }
//! kernel @k(%out) { G_CALL @put, %out, 1 }    =>    kernel @k(%out) { G_STORE %out, 1 }
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::base::{Error, Func, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward, calls};
use crate::ir::transform::addresses::References;
use crate::ir::transform::inline_functions;
use crate::ir::{Body, Linkage, Module, Registry, Settings};
use crate::tables::op;

fn entry_points(module: &Module) -> impl Iterator<Item = Func> {
    let is_entry = |func: Func| module.functions[func].entry.is_some() && !module.bodies[func].is_declaration();
    module.live_functions().map(|(func, _)| func).filter(move |&func| is_entry(func))
}

/// Vulkan links nothing, so a function that no entry point reaches is dead.
pub fn drop_unreached(module: &mut Module, _: &Settings) -> Result<()> {
    let mut reached = EntitySet::new();
    reached.extend(CallGraph::new(module).callees_first(entry_points(module)));
    for func in module.functions.keys().filter(|&func| !reached.contains(func)) {
        module.remove_function(func);
    }
    Ok(())
}

/// Inlines each function that passes pointers or handles, or could hide one from its caller.
pub fn inline(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    let graph = CallGraph::new(module);
    let mut references = References::default();
    let mut sizes = module.live_functions().filter_map(|(_, function)| function.entry.as_ref()?.size_mode());
    let sizes_differ = sizes.next().is_some_and(|first| sizes.any(|size| size != first));
    drop(sizes);
    let reached = graph.callees_first(entry_points(module));
    let mut needs_entry = SecondaryMap::<Func, bool>::new();
    for &func in &reached {
        let body = &module.bodies[func];
        if let Some((call, callee)) = calls(body).find(|&(_, callee)| module.bodies[callee].is_declaration()) {
            let message = format!("`{}` has no definition, and Vulkan cannot link one in", module.name_of(callee));
            return Err(Error::unsupported(body[call].loc, message));
        }
        if let Some(call) = body.find_all(op::G_CALL_INDIRECT).next() {
            return Err(Error::unsupported(body[call].loc, "Vulkan has no indirect calls"));
        }
        needs_entry[func] =
            module.functions[func].entry.is_none() && depends_on_entry(body, registry, &mut references, sizes_differ);
    }
    if let Some((caller, callee)) = graph.recursion(entry_points(module)) {
        let body = &module.bodies[caller];
        let loc = calls(body).find(|call| call.1 == callee).map_or(Loc::UNKNOWN, |(call, _)| body[call].loc);
        let message = format!("`{}` is recursive, which this target cannot run", module.name_of(callee));
        return Err(Error::unsupported(loc, message));
    }
    graph.propagate(Toward::Callers, &mut needs_entry, |caller, &callee| callee && !std::mem::replace(caller, true));
    let mut chosen = EntitySet::new();
    for func in reached {
        let function = &module.functions[func];
        let mut signature = function.params.iter().map(|param| param.ty).chain([function.result]);
        if function.entry.is_none() && (needs_entry[func] || signature.any(|ty| references.inside(registry, ty))) {
            chosen.insert(func);
        }
    }
    inline_functions(module, &chosen)?;
    for (func, function) in module.functions.iter_mut() {
        function.symbol.linkage = Linkage::Internal;
        function.symbol.removed |= module.bodies[func].is_declaration();
    }
    Ok(())
}

/// Whether `body` has to become part of each entry point that reaches it.
fn depends_on_entry(body: &Body, registry: &Registry, references: &mut References, sizes_differ: bool) -> bool {
    body.all_insts().any(|inst| {
        let operands = body.operands(inst);
        let is_bound_to_entry = match body[inst].op {
            op::G_LOAD => references.inside(registry, body[inst].ty),
            op::G_STORE => references.inside(registry, body.type_of(registry, operands[1])),
            op::G_PTRTOINT | op::G_INTTOPTR => true,
            // Several built-in values are computed from the size of the work-group.
            op::G_BUILTIN | op::G_ROUTINE => sizes_differ,
            _ => false,
        };
        let mut globals =
            operands.iter().filter_map(|&operand| registry.as_global(operand)).map(|global| &registry.globals[global]);
        is_bound_to_entry || globals.any(|global| global.member_of.is_some() || references.inside(registry, global.ty))
    })
}
