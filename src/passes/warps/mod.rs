//! Gives a kernel warps of 32 lanes, and barriers that do not wait for invocations that have ended, on any device.
//!
//! ```text
//! %y = G_WARP_SHUFFLE %mask, %x, %lane    =>    G_STORE @warp.values[index], %x;  G_BARRIER
//!                                               %y = G_LOAD @warp.values[index & ~31 | %lane];  G_BARRIER
//! ```
//!
//! `exchange` passes values through workgroup memory, which leaves only places to wait. Where the whole work-group gets
//! to each of them together, they are plain barriers. Otherwise `schedule` has the invocations take turns.

mod exchange;
mod schedule;

use cranelift_entity::EntitySet;

use self::exchange::Warp;
use super::traps::{barriers, with_callers};
use super::vulkan::convention::variables;
use super::wrappers::address_taken;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::analysis::{CallGraph, uniform_blocks};
use crate::ir::transform::inline_into;
use crate::ir::{Body, Cursor, Linkage, Module, Operand, Registry, Settings, Type};
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::{Opcode, op};

/// Whether it is one of `td/opcodes/warp.td`, whose opcodes are numbered in order.
pub fn is_warp_operation(opcode: Opcode) -> bool {
    (op::G_WARP_SYNC.index()..=op::G_GROUP_COUNT.index()).contains(&opcode.index())
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !std::mem::take(&mut module.may_have_warps) {
        return Ok(());
    }
    let graph = CallGraph::new(module);
    let using = with_callers(module, &graph, |body| body.find_where(is_warp_operation).next().is_some());
    let (kernels, helpers): (Vec<_>, Vec<_>) = using.iter().partition(|&func| module.functions[func].entry.is_some());
    inline_waiting(module, &graph, &kernels)?;
    kernels.iter().try_for_each(|&kernel| expand(module, settings, kernel))?;

    let taken = if helpers.is_empty() { EntitySet::new() } else { address_taken(module) };
    let is_seen = |&func: &Func| module.functions[func].symbol.linkage != Linkage::Internal || taken.contains(func);
    let mut kept = EntitySet::new();
    kept.extend(graph.callees_first(helpers.iter().copied().filter(is_seen)));
    for func in helpers {
        if kept.contains(func) { expand_without_kernel(module, func)? } else { module.remove_function(func) }
    }
    Ok(())
}

fn waits(body: &Body, registry: &Registry, inst: Inst) -> bool {
    is_warp_operation(body[inst].op) || barriers::waits(body, registry, inst)
}

/// Brings every place where the `kernels` wait into their own bodies.
fn inline_waiting(module: &mut Module, graph: &CallGraph, kernels: &[Func]) -> Result<()> {
    let registry = &module.registry;
    let waiting = with_callers(module, graph, |body| body.all_insts().any(|inst| waits(body, registry, inst)));
    let graph = CallGraph::of_callees(module, |callee| waiting.contains(callee));
    if let Some((_, callee)) = graph.recursion(kernels.iter().copied()) {
        let message = format!("`{}` is recursive, and waits for other threads", module.name_of(callee));
        return Err(Error::unsupported(module.functions[callee].symbol.loc, message));
    }
    inline_into(module, &graph, &waiting, kernels)
}

fn expand(module: &mut Module, settings: &Settings, func: Func) -> Result<()> {
    let Module { registry, functions, bodies, .. } = module;
    let body = &mut bodies[func];
    // What stays in a variable counts as divergent.
    variables::promote(body, registry);
    let mut warp = Warp::new(&functions[func], body, registry, settings);
    exchange::expand(body, registry, &mut warp);
    if let Some(entry) = &mut functions[func].entry {
        entry.max_invocations = warp.threads.try_into().ok();
    }

    let stops: Vec<Inst> = body.all_insts().filter(|&inst| waits(body, registry, inst)).collect();
    let uniform = uniform_blocks(&functions[func], body, registry);
    let is_uniform = stops.iter().all(|&stop| body.block_of(stop).is_some_and(|block| uniform.contains(block)));
    let has_warps = stops.iter().any(|&stop| matches!(body[stop].op, op::G_WARP_SYNC | op::G_WARP_ACTIVE));
    if !is_uniform && has_warps {
        return schedule::take_turns(body, registry, &mut warp, &stops);
    }
    stops.iter().for_each(|&stop| wait_together(body, registry, &warp, stop));
    body.commit();
    if is_uniform { Ok(()) } else { barriers::wait_for_the_rest(module, func) }
}

/// For a `stop` that all invocations reach together.
fn wait_together(body: &mut Body, registry: &Registry, warp: &Warp, stop: Inst) {
    match body[stop].op {
        op::G_GROUP_SYNC => body.mutate(stop, op::G_BARRIER, &barrier_operands(registry)),
        op::G_WARP_ACTIVE => body.replace(stop, warp.lanes),
        op::G_WARP_SYNC => {
            let mask = body.operand(stop, 0);
            let mut cursor = Cursor::before(body, registry, stop);
            cursor.insert(op::G_BARRIER, Type::VOID, &barrier_operands(registry));
            let mask = cursor.op(op::G_OR, &[mask, warp.own_bit]);
            body.mutate(stop, op::G_AND, &[mask, warp.lanes]);
        }
        _ => {}
    }
}

/// Those of a barrier that orders all memory within the work-group.
fn barrier_operands(registry: &Registry) -> [Operand; 3] {
    use MemorySemantics::{CrossWorkgroupMemory, SequentiallyConsistent, WorkgroupMemory};
    let semantics = SequentiallyConsistent | WorkgroupMemory | CrossWorkgroupMemory;
    [Scope::Workgroup, Scope::Workgroup, semantics].map(|word| registry.u32(word).into())
}

/// Another module's kernel calls `func`, so nothing is known of who else is there.
fn expand_without_kernel(module: &mut Module, func: Func) -> Result<()> {
    let body = &mut module.bodies[func];
    for inst in body.find_where(is_warp_operation).collect::<Vec<_>>() {
        if body[inst].op != op::G_GROUP_SYNC {
            let message =
                "this operation on a warp or a block needs its kernel in the same module; `Compiler::link` joins them";
            return Err(Error::unsupported(body[inst].loc, message));
        }
        body.mutate(inst, op::G_BARRIER, &barrier_operands(&module.registry));
    }
    Ok(())
}
