//! Which functions a Vulkan module keeps.
//!
//! ```text
//! func @put(%p, %x) { G_STORE %p, %x }
//! kernel @k(%out) { G_CALL @put, %out + 4, 1 }    =>    kernel @k(%out) { G_STORE %out + 4, 1 }
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use super::pointer_use::{Classifier, PointerUse};
use super::sources::without_casts;
use super::variables::promote;
use crate::base::{Error, Func, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward, calls};
use crate::ir::transform::inline_functions;
use crate::ir::{Body, Kind, Linkage, Module, Operand, Settings};
use crate::tables::grammar::spv::FunctionControl;
use crate::tables::op;

/// Where inlining would more than double a module, a function goes only if its copies add no more instructions than this.
const CHEAP_COPIES: u64 = 64;

pub(super) fn entry_points(module: &Module) -> impl Iterator<Item = Func> {
    let is_entry = |func: Func| module.functions[func].entry.is_some() && !module.bodies[func].is_declaration();
    module.live_functions().map(|(func, _)| func).filter(move |&func| is_entry(func))
}

/// Inlines each function that passes handles or shares them with its entry point, unless they are a kernel's images,
/// handed down as they are. One that passes pointers stays if they are whole variables or device addresses, or if
/// copies of it would make the module much larger.
pub fn inline(module: &mut Module, _: &Settings) -> Result<()> {
    let graph = CallGraph::new(module);
    let reached = graph.callees_first(entry_points(module));
    for &func in &reached {
        let body = &module.bodies[func];
        if let Some((call, callee)) = calls(body).find(|&(_, callee)| module.bodies[callee].is_declaration()) {
            let message = format!("`{}` has no definition, and Vulkan cannot link one in", module.name_of(callee));
            return Err(Error::unsupported(body[call].loc, message));
        }
        if let Some(call) = body.find_all(op::G_CALL_INDIRECT).next() {
            return Err(Error::unsupported(body[call].loc, "Vulkan has no indirect calls"));
        }
    }
    if let Some((caller, callee)) = graph.recursion(entry_points(module)) {
        let body = &module.bodies[caller];
        let loc = calls(body).find(|call| call.1 == callee).map_or(Loc::UNKNOWN, |(call, _)| body[call].loc);
        let message = format!("`{}` is recursive, which this target cannot run", module.name_of(callee));
        return Err(Error::unsupported(loc, message));
    }
    let mut classifier = Classifier::new(module);
    let mut uses = pointer_uses(module, &graph, &reached, &mut classifier);
    let may_stay = |func: Func| uses[func].intersects(PointerUse::COPIED) && !must_go(module, func, uses[func]);
    if reached.iter().any(|&func| module.functions[func].entry.is_none() && may_stay(func)) {
        // Unoptimized code keeps each argument in a variable, which hides where it comes from.
        reached.iter().for_each(|&func| promote(&mut module.bodies[func], &module.registry));
        uses = pointer_uses(module, &graph, &reached, &mut classifier);
    }
    let chosen = choose(module, &reached, &uses, &mut classifier);
    inline_functions(module, &chosen)?;
    for (func, function) in module.functions.iter_mut() {
        function.symbol.linkage = Linkage::Internal;
        function.symbol.removed |= module.bodies[func].is_declaration();
    }
    Ok(())
}

/// What each function does with pointers, its callees included. `functions` are those to look at.
pub(super) fn pointer_uses(
    module: &Module,
    graph: &CallGraph,
    functions: &[Func],
    classifier: &mut Classifier,
) -> SecondaryMap<Func, PointerUse> {
    let mut uses = SecondaryMap::new();
    for &func in functions.iter().filter(|&&func| module.functions[func].entry.is_none()) {
        uses[func] = classifier.classify(module, func);
    }
    graph.propagate(Toward::Callers, &mut uses, PointerUse::inherit);
    uses
}

fn must_go(module: &Module, func: Func, uses: PointerUse) -> bool {
    let is_asked = module.functions[func].control & FunctionControl::Inline != 0;
    uses.intersects(PointerUse::ENTRY | PointerUse::KNOWN_ARGUMENTS) || is_asked && uses.intersects(PointerUse::COPIED)
}

/// The functions to inline. `reached` has callees first.
fn choose(
    module: &Module,
    reached: &[Func],
    uses: &SecondaryMap<Func, PointerUse>,
    classifier: &mut Classifier,
) -> EntitySet<Func> {
    let helpers = || reached.iter().copied().filter(|&func| module.functions[func].entry.is_none());
    let mut chosen = EntitySet::new();
    if helpers().any(|func| uses[func].contains(PointerUse::IMAGES)) {
        chosen = given_unknown_images(module, reached);
    }
    chosen.extend(helpers().filter(|&func| must_go(module, func, uses[func])));
    if !helpers().any(|func| uses[func].contains(PointerUse::SIGNATURE)) {
        return chosen;
    }
    let mut takes_parts = EntitySet::new();
    let mut call_counts = SecondaryMap::<Func, u64>::new();
    for &func in reached.iter().rev() {
        let body = &module.bodies[func];
        if uses[func].contains(PointerUse::SIGNATURE) && classifier.holds_pointer(module, module.functions[func].result)
        {
            takes_parts.insert(func);
        }
        for (call, callee) in calls(body) {
            call_counts[callee] += 1;
            let mut is_part = |&argument: &Operand| {
                classifier.holds_pointer(module, body.type_of(&module.registry, argument))
                    && !is_whole_variable(module, body, argument, !takes_parts.contains(func), classifier)
            };
            takes_parts.extend(body.operands(call).iter().any(&mut is_part).then_some(callee));
        }
    }
    // A shader's resources have layouts of their own, which only a typed chain of indices can follow.
    let may_keep_parts = module.shaders().next().is_none();
    let mut inline_all = chosen.clone();
    inline_all.extend(takes_parts.iter());
    let original: u64 = reached.iter().map(|&func| module.bodies[func].all_insts().count() as u64).sum();
    let mut sizes = SecondaryMap::<Func, u64>::new();
    let size_of = |func: Func, inlined: &EntitySet<Func>, sizes: &SecondaryMap<Func, u64>| {
        let callees = calls(&module.bodies[func]).filter(|&(_, callee)| inlined.contains(callee));
        callees.fold(module.bodies[func].all_insts().count() as u64, |size, (_, callee)| {
            size.saturating_add(sizes[callee])
        })
    };
    reached.iter().for_each(|&func| sizes[func] = size_of(func, &inline_all, &sizes));
    let grown = reached
        .iter()
        .filter(|&&func| !inline_all.contains(func))
        .fold(0, |sum: u64, &func| sum.saturating_add(sizes[func]));
    if !may_keep_parts || grown <= 2 * original {
        return inline_all;
    }
    for &func in reached {
        sizes[func] = size_of(func, &chosen, &sizes);
        let is_cheap = sizes[func].saturating_mul(call_counts[func].saturating_sub(1)) <= CHEAP_COPIES;
        chosen.extend((takes_parts.contains(func) && is_cheap).then_some(func));
    }
    chosen
}

/// The functions to which some call passes an image that is not plainly one argument of a kernel.
fn given_unknown_images(module: &Module, reached: &[Func]) -> EntitySet<Func> {
    let mut found = EntitySet::new();
    for &func in reached.iter().rev() {
        let body = &module.bodies[func];
        let knows_params = !found.contains(func);
        let is_unknown = |&argument: &Operand| {
            body.type_of(&module.registry, argument).kind() == Kind::Image
                && !(knows_params && body.defined_by(argument, op::G_PARAM).is_some())
        };
        found.extend(calls(body).filter(|&(call, _)| body.operands(call).iter().any(is_unknown)).map(|call| call.1));
    }
    found
}

/// `params_are_whole` says so of the parameters of `body`.
fn is_whole_variable(
    module: &Module,
    body: &Body,
    pointer: Operand,
    params_are_whole: bool,
    classifier: &mut Classifier,
) -> bool {
    let registry = &module.registry;
    let variable = without_casts(body, pointer);
    let ty = match (variable, registry.as_global(variable).map(|global| &registry.globals[global])) {
        (Operand::Reg(inst), _) if body[inst].op == op::G_ALLOCA => body.type_of(registry, body.operand(inst, 0)),
        (Operand::Reg(inst), _) => {
            return body[inst].op == op::G_PARAM && body[inst].ty.is_pointer() && params_are_whole;
        }
        (_, Some(data)) if data.symbol.decorations.is_empty() && data.member_of.is_none() => data.ty,
        (_, data) => return data.is_none(),
    };
    !classifier.holds_handle(module, ty)
}
