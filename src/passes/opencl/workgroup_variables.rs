//! Leaves drivers only the workgroup variables that OpenCL C has: those that a kernel itself names, with no initial
//! value. PoCL gives a helper its own copy of one, and ignores an initializer.
//!
//! ```text
//! global @tile in Workgroup = null          global @tile in Workgroup = undef
//! func @put() { G_STORE @tile, 1 }    =>    func @put(%tile) { G_STORE %tile, 1 }
//! kernel @k() { G_CALL @put }               kernel @k() { fill @tile;  G_BARRIER;  G_CALL @put, @tile }
//! ```

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use crate::base::{Error, Func, Global, Result};
use crate::ir::analysis::{CallGraph, Toward, callee};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{
    Body, Cursor, GlobalData, Linkage, Module, Operand, Param, Registry, Settings, Space, Symbol, Type, Walk, align_at,
};
use crate::passes::collectives::LocalPosition;
use crate::passes::wrappers::internalize;
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::op;

/// A universal limit of SPIR-V.
const MAX_PARAMETERS: usize = 255;

pub type Variables = BTreeSet<Global>;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let registry = &module.registry;
    let variables = || registry.live_globals().filter(|(_, data)| data.space == Space::Workgroup);
    if variables().next().is_none() {
        return Ok(());
    }
    let has_initializers = variables().any(|(_, data)| has_initializer(registry, data));
    let is_kernel = |func: &Func| module.functions[*func].entry.is_some();
    let (kernels, others): (Vec<_>, Vec<_>) =
        module.bodies.keys().filter(|&func| !module.bodies[func].is_declaration()).partition(is_kernel);
    if others.is_empty() && !has_initializers {
        return Ok(());
    }
    let graph = CallGraph::new(module);
    let mut helpers = graph.callees_first(kernels.iter().copied());
    helpers.retain(|func| !is_kernel(func));
    let mut used = SecondaryMap::<Func, Variables>::new();
    helpers.iter().for_each(|&func| used[func] = named_in(&module.bodies[func], registry));
    graph.propagate(Toward::Callers, &mut used, |caller, callee| {
        let before = caller.len();
        // One past the limit is enough to be refused.
        caller.extend(callee.iter().take((MAX_PARAMETERS + 1) * usize::from(before <= MAX_PARAMETERS)));
        caller.len() > before
    });
    helpers.retain(|&func| !used[func].is_empty());
    if let Some(&func) =
        helpers.iter().find(|&&func| module.functions[func].params.len() + used[func].len() > MAX_PARAMETERS)
    {
        let message = format!(
            "`{}` would need over {MAX_PARAMETERS} parameters for the workgroup variables that it uses",
            module.name_of(func)
        );
        return Err(Error::limit(module.functions[func].symbol.loc, message));
    }
    if !helpers.is_empty() {
        let passed = internalize(module, &helpers).into_iter().zip(&helpers).map(|(inner, &func)| (inner, &used[func]));
        pass_as_parameters(module, &passed.collect());
    }
    if has_initializers {
        initialize(module, &kernels);
    }
    Ok(())
}

fn has_initializer(registry: &Registry, data: &GlobalData) -> bool {
    data.init.is_some_and(|init| !registry.is_undef(init.into()))
}

pub fn named_in(body: &Body, registry: &Registry) -> Variables {
    let constants = body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_const());
    let mut pending: Vec<_> = constants.collect();
    let mut seen = hashbrown::HashSet::new();
    let mut named = Variables::new();
    while let Some(constant) = pending.pop() {
        named.extend(registry.as_global(constant.into()).filter(|&it| registry.globals[it].space == Space::Workgroup));
        let parts = registry.const_parts(constant);
        if !parts.is_empty() && seen.insert(constant) {
            pending.extend(parts.iter().filter_map(|part| part.as_const()));
        }
    }
    named
}

/// Gives each function of `passed` a parameter for each of its variables.
pub fn pass_as_parameters(module: &mut Module, passed: &HashMap<Func, &Variables>) {
    let Module { registry, functions, bodies, .. } = module;
    let pointer = Type::pointer(Space::Workgroup);
    let mut expander = AddressExpander::default();
    for (func, body) in bodies.iter_mut() {
        let mut params = HashMap::new();
        for &global in passed.get(&func).into_iter().copied().flatten() {
            let data = &registry.globals[global];
            functions[func].params.push(Param { name: Some(data.symbol.name), ..Param::new(pointer) });
            params.insert(global, body.add_param(pointer, functions[func].symbol.loc));
        }
        if !params.is_empty() {
            expander.run(body, registry);
        }
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            if let Some(variables) = callee(body, inst).and_then(|callee| passed.get(&callee)) {
                let mut operands = body.resolved_operands(inst);
                operands.extend(variables.iter().map(|&global| registry.address_of(global).into()));
                body.set_operands(inst, &operands);
            }
            for slot in (0..body.operands(inst).len()).filter(|_| !params.is_empty()) {
                let operand = body.operands(inst)[slot];
                let Some(&param) = registry.as_global(operand).and_then(|global| params.get(&global)) else { continue };
                // The address may have been stated with a pointee.
                let ty = body.type_of(registry, operand);
                body.operands_mut(inst)[slot] = Cursor::before(body, registry, param).bitcast(ty, param.into());
            }
        }
    }
}

/// The invocations of a work-group share the work, and then wait for one another.
fn initialize(module: &mut Module, kernels: &[Func]) {
    let Module { registry, bodies, .. } = module;
    // For each variable that has been met: its zero, or the address of a constant copy of its initial value.
    let mut sources = HashMap::<Global, Operand>::new();
    for &kernel in kernels {
        let body = &mut bodies[kernel];
        let mut variables = named_in(body, registry);
        variables.retain(|&global| has_initializer(registry, &registry.globals[global]));
        let first = body.all_insts().find(|&inst| body[inst].op != op::G_ALLOCA);
        let Some(first) = first.filter(|_| !variables.is_empty()) else { continue };
        variables.iter().for_each(|&global| _ = sources.entry(global).or_insert_with(|| source(registry, global)));

        let mut cursor = Cursor::before(body, registry, first);
        let local = LocalPosition::new(&mut cursor, false);
        let size_type = registry.size_type();
        let [index, step] = [local.index, local.count].map(|value| cursor.zext_or_trunc(size_type, value));
        for global in variables {
            let unit = unit(registry, &registry.globals[global]);
            let count =
                cursor.int(size_type, (registry.size_of(registry.globals[global].ty) / registry.size_of(unit)) as i64);
            let [to, from, one] = [registry.address_of(global).into(), sources[&global], cursor.int(size_type, 1)];
            let operands: &[Operand] = match cursor.type_of(from).is_pointer() {
                true => {
                    &[registry.intern_str("copy_share").into(), to, one, from, one, count, index, step, unit.into()]
                }
                false => &[registry.intern_str("fill_share").into(), to, from, count, index, step],
            };
            cursor.insert(op::G_ROUTINE, Type::VOID, operands);
        }
        let semantics = MemorySemantics::SequentiallyConsistent | MemorySemantics::WorkgroupMemory;
        let operands = [Scope::Workgroup, Scope::Workgroup, semantics].map(|word| cursor.u32(word));
        cursor.insert(op::G_BARRIER, Type::VOID, &operands);
    }
    for &global in sources.keys() {
        registry.globals[global].init = Some(registry.undef(registry.globals[global].ty));
        registry.globals[global].constant = false;
    }
}

/// The widest integer, of at most 32 bits, that the variable is an aligned array of.
fn unit(registry: &Registry, data: &GlobalData) -> Type {
    let align = data.align.unwrap_or(registry.align_of(data.ty) as u32);
    Type::int(8 * align_at(align.min(4), registry.size_of(data.ty)))
}

fn source(registry: &mut Registry, global: Global) -> Operand {
    let data = &registry.globals[global];
    if data.init.is_some_and(|init| registry.is_null(init)) {
        return registry.null(unit(registry, data)).into();
    }
    let name = registry.intern_str(&format!("{}.initial", registry.str(data.symbol.name)));
    let symbol = Symbol::new(name, Linkage::Internal, data.symbol.loc);
    let copy = GlobalData { symbol, space: Space::UniformConstant, constant: true, ..data.clone() };
    let copy = registry.globals.push(copy);
    registry.address_of(copy).into()
}
