//! Checks all of a module but its bodies.

use cranelift_entity::EntityRef;
use hashbrown::HashSet;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::{Verdict, at, constants, enumerant, is_like, is_storable, require};
use crate::base::{Error, Func, Loc, Result};
use crate::ir::analysis::calls;
use crate::ir::text::type_name;
use crate::ir::{Decoration, Function, GlobalData, Kind, Linkage, Module, Registry, Settings, Space, Symbol};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::ExecutionMode;
use crate::target::Env;

pub fn check(module: &Module) -> Result<()> {
    let registry = &module.registry;
    let mut linked_names = HashSet::new();
    let mut symbol = |symbol: &Symbol| {
        let name = registry.str(symbol.name);
        let is_unique = symbol.linkage == Linkage::Internal || name.is_empty() || linked_names.insert(symbol.name);
        require!(is_unique, "two symbols that other modules can see are called `{name}`");
        decorations(&symbol.decorations)
    };
    for (_, data) in registry.live_globals() {
        symbol(&data.symbol).and_then(|()| global(registry, data)).map_err(at(data.symbol.loc))?;
    }
    for (func, data) in module.live_functions() {
        symbol(&data.symbol).and_then(|()| function(module, func, data)).map_err(at(data.symbol.loc))?;
    }
    nodes_are_acyclic(module).map_err(at(Loc::UNKNOWN))
}

/// Refuses a shader where only kernels run, and a destructor where nothing would run it.
pub fn entry_points(module: &Module, env: Env) -> Result<()> {
    let is_destructor = |it: &&Function| it.entry.as_ref().is_some_and(|it| it.has_mode(ExecutionMode::Finalizer));
    if let Some(destructor) = module.functions.values().find(is_destructor).filter(|_| env.is_vulkan()) {
        return Err(Error::unsupported(destructor.symbol.loc, "Vulkan cannot run `llvm.global_dtors`"));
    }
    let Some((func, shader)) = module.shaders().next().filter(|_| !env.is_vulkan()) else { return Ok(()) };
    let name = module.name_of(func);
    let message = format!("`{name}` is a shader, which {env} cannot run; `Options::target_env(\"vulkan1.3\")` can");
    Err(Error::unsupported(shader.symbol.loc, message))
}

/// Once builtins are gone: nothing holds the address of one's variable, and what is called has a body or is an import.
pub fn definitions(module: &mut Module, _: &Settings) -> Result<()> {
    if constants::has_removed_globals(module) {
        constants::check(module)?;
    }
    callees_are_defined(module)
}

pub(super) fn callees_are_defined(module: &Module) -> Result<()> {
    let is_undefined =
        |func: Func| module.bodies[func].is_declaration() && module.functions[func].symbol.linkage == Linkage::Internal;
    if !module.live_functions().any(|(func, _)| is_undefined(func)) {
        return Ok(());
    }
    let mut all_calls =
        module.bodies.values().flat_map(|body| calls(body).map(|(call, callee)| (body[call].loc, callee)));
    all_calls.find(|&(_, callee)| is_undefined(callee)).map_or(Ok(()), |(loc, callee)| {
        let params: Vec<_> =
            module.functions[callee].params.iter().map(|param| type_name(&module.registry, param.ty)).collect();
        let name = module.name_of(callee);
        Err(at(loc)(format!(
            "`{name}` has no body, is not `external`, and is no builtin that takes ({})",
            params.join(", ")
        )))
    })
}

fn decorations(decorations: &[Decoration]) -> Verdict {
    decorations
        .iter()
        .try_for_each(|decoration| enumerant(OperandKind::Decoration, decoration.kind, &decoration.operands))
}

fn global(registry: &Registry, data: &GlobalData) -> Verdict {
    let name = |ty| type_name(registry, ty);
    let is_import = data.init.is_none() && data.ty.kind() == Kind::Opaque;
    require!(
        data.ty.is_aggregate() || is_import || is_storable(registry, data.ty),
        "memory cannot hold `{}`",
        name(data.ty)
    );
    require!(data.align.is_none_or(u32::is_power_of_two), "an alignment is a power of two");
    require!(data.space != Space::Image, "a variable cannot be in `Image`");
    if let Some(init) = data.init.map(|init| registry.const_type(init)) {
        require!(is_like(init, data.ty), "a variable of type `{}` cannot start as `{}`", name(data.ty), name(init));
    }
    let is_nested = data.member_of.is_some_and(|(parent, _)| registry.globals[parent].member_of.is_some());
    require!(!is_nested, "a variable cannot be a member of a member");
    Ok(())
}

fn function(module: &Module, func: Func, function: &Function) -> Verdict {
    let registry = &module.registry;
    let body = &module.bodies[func];
    let name = || registry.str(function.symbol.name);
    for param in &function.params {
        require!(
            !matches!(param.ty.kind(), Kind::Void | Kind::Function),
            "a parameter cannot be `{}`",
            type_name(registry, param.ty)
        );
        require!(param.pointee.is_none() || param.ty.is_pointer(), "only a pointer has a pointee");
        decorations(&param.decorations)?;
    }
    require!(function.result.kind() != Kind::Function, "a function cannot return a function");
    let mut passed = function.params.iter().map(|param| param.ty).chain([function.result]);
    if let Some(ty) = passed.find(|&ty| !body.is_declaration() && !ty.is_void() && !is_storable(registry, ty)) {
        return Err(format!("a function cannot take or return `{}`", type_name(registry, ty)));
    }
    super::spirv::literal(OperandKind::FunctionControl, function.control.into())?;
    let agrees = body.params.iter().map(|&param| body[param].ty).eq(function.params.iter().map(|param| param.ty));
    require!(agrees || body.is_declaration(), "the body of `{}` has other parameters than its signature", name());
    if let Some(entry) = &function.entry {
        require!(function.result.is_void(), "`{}` is an entry point, so it cannot return a value", name());
        super::spirv::literal(OperandKind::ExecutionModel, entry.model.into())?;
        entry.modes.iter().try_for_each(|mode| enumerant(OperandKind::ExecutionMode, mode.mode, &mode.operands))?;
    }
    Ok(())
}

fn nodes_are_acyclic(module: &Module) -> Verdict {
    let mut edges = Vec::new();
    for (node, data) in module.nodes.iter() {
        edges.extend(data.operands.iter().filter_map(|operand| Some((node.index(), operand.as_node()?.index()))));
    }
    let is_acyclic = toposort(&DiGraph::<(), (), usize>::from_edges(edges), None).is_ok();
    require!(is_acyclic, "nodes refer to one another in a cycle");
    Ok(())
}
