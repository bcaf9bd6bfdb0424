//! Replaces calls with the code of their callees.

use std::mem::take;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};

use super::blocks::{before_call, order_blocks};
use super::transfer::{Aligned, local_copy};
use crate::base::limits::INLINED_INSTRUCTIONS;
use crate::base::{Block, Error, Func, Inst, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward, callee, calls};
use crate::ir::{Body, Cursor, Function, Module, Operand, Operands, Registry, Type};
use crate::tables::op;

/// Whose source positions inlined instructions get.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Positions {
    /// Their own, for a callee from the same input.
    OfCallee,
    /// The call's, for a callee that the user never saw.
    OfCall,
}

/// Replaces `call` with a copy of `callee`, which has a body. The last operands of `call` are the arguments.
///
/// The copies are the instructions from the old [`Body::inst_count`] on. Uses of the result are forwarded, so end with
/// [`Body::commit`]. A callee of several blocks splits the caller's, so take a block's calls from last to first. If the
/// callee never returns, what follows the call is left unreachable.
pub(crate) fn inline_call(body: &mut Body, registry: &Registry, call: Inst, callee: &Body, positions: Positions) {
    let Some(block) = body.block_of(call) else { return };
    let since = body.inst_count();
    let mut values: SecondaryMap<Inst, Option<Operand>> = SecondaryMap::new();
    values.resize(callee.inst_count());
    body.reserve(callee.inst_count());
    for (&param, &argument) in callee.params.iter().rev().zip(body.operands(call).iter().rev()) {
        values[param] = Some(body.resolve(argument));
    }
    let marker = body.prev_inst(call).filter(|&inst| body[inst].op == op::G_CONVERGED);
    let token = marker.map(|marker| body.operand(marker, 0));
    marker.into_iter().for_each(|marker| body.remove(marker));

    // The callee's entry continues the caller's block. If that is all there is, no block is made.
    let last = callee.entry().and_then(|entry| callee.last_inst(entry));
    let is_straight = callee.entry() == callee.last_block() && last.is_some_and(|last| callee[last].op == op::G_RET);
    let rest = (!is_straight).then(|| body.split_block(block, call));
    let mut blocks: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
    let mut target = block;
    let mut returns = Vec::new();
    let mut copies = Vec::with_capacity(callee.inst_count());
    for source in callee.blocks() {
        let is_entry = Some(source) == callee.entry();
        if !is_entry {
            let previous = std::mem::replace(&mut target, body.create_block());
            body.insert_block_after(target, previous);
        }
        blocks[source] = target.into();
        for inst in callee.insts(source) {
            let data = &callee[inst];
            if data.op == op::G_CONVERGENCE_ENTRY && token.is_some() {
                values[inst] = token;
                continue;
            }
            let (loc, line) = match positions {
                Positions::OfCallee => (data.loc, data.line),
                Positions::OfCall => (body[call].loc, body[call].line),
            };
            let copy = if data.op == op::G_RET {
                returns.push((callee.operands(inst).first().copied(), target));
                let Some(rest) = rest else { continue };
                let jump = body.create(op::G_BR, Type::VOID, &[rest.into()], loc);
                body.append(jump, target);
                continue;
            } else {
                body.create(data.op, data.ty, callee.operands(inst), loc)
            };
            (body[copy].flags, body[copy].line) = (data.flags, line);
            callee.decorations(inst).iter().for_each(|decoration| body.decorate(copy, decoration.clone()));
            values[inst] = Some(copy.into());
            copies.push(copy);
            if is_entry && data.op == op::G_ALLOCA && callee.operands(inst).iter().all(|size| size.as_reg().is_none()) {
                body.prepend(copy);
            } else {
                body.insert(copy, target, is_straight.then_some(call));
            }
        }
    }

    let translate = |operand: Operand| match callee.resolve(operand) {
        Operand::Reg(inst) => values[inst].unwrap_or_else(|| registry.undef(callee[inst].ty).into()),
        Operand::Block(block) => blocks[block].expand().map_or(operand, Operand::Block),
        other => other,
    };
    for copy in copies {
        body.operands_mut(copy).iter_mut().for_each(|operand| *operand = translate(*operand));
    }
    let ty = body[call].ty;
    let results = returns.into_iter().filter_map(|(value, block)| Some([translate(value?), block.into()]));
    let results: Operands = results.flatten().collect();
    body.record_pass(call, since, "inline");
    match results[..] {
        _ if ty.is_void() => body.remove(call),
        [] => body.replace(call, registry.undef(ty).into()),
        [value, _] => body.replace(call, value),
        _ => body.mutate(call, op::G_PHI, &results),
    }
}

/// Inlines every call of the `chosen` functions, which have bodies, and removes them.
///
/// Callers take their callees from the top down, so the time is that of writing the result. A `byval` argument is
/// copied with `G_MEMCPY`. Afterwards the bodies that changed are in order. The chosen functions must not be
/// recursive. Growth past a limit is an error, which is found before anything is copied.
pub(crate) fn inline_functions(module: &mut Module, chosen: &EntitySet<Func>) -> Result<()> {
    if chosen.is_empty() {
        return Ok(());
    }
    let graph = CallGraph::of_callees(module, |callee| chosen.contains(callee));
    let has_chosen_callee = |func| graph.neighbors(func, Toward::Callees).next().is_some();
    let kept: Vec<_> = module.bodies.keys().filter(|&func| !chosen.contains(func) && has_chosen_callee(func)).collect();
    inline_into(module, &graph, chosen, &kept)?;
    chosen.iter().for_each(|func| module.remove_function(func));
    Ok(())
}

/// [`inline_functions`] for only these `callers`, which no chosen function calls. `graph` has the calls of the chosen.
pub(crate) fn inline_into(
    module: &mut Module,
    graph: &CallGraph,
    chosen: &EntitySet<Func>,
    callers: &[Func],
) -> Result<()> {
    check_growth(module, graph, callers)?;
    for &func in callers {
        let mut body = take(&mut module.bodies[func]);
        let mut pending: Vec<_> = calls(&body).collect();
        while let Some((call, target)) = pending.pop() {
            if chosen.contains(target) {
                copy_byval_arguments(&mut body, &module.registry, call, &module.functions[target]);
                let since = body.inst_count() as u32;
                inline_call(&mut body, &module.registry, call, &module.bodies[target], Positions::OfCallee);
                let copies = (since..body.inst_count() as u32).map(Inst::from_u32);
                pending.extend(copies.filter_map(|inst| Some((inst, callee(&body, inst)?))));
            }
        }
        body.commit();
        order_blocks(&mut body);
        module.bodies[func] = body;
    }
    Ok(())
}

fn check_growth(module: &Module, graph: &CallGraph, callers: &[Func]) -> Result<()> {
    // The size of each function with its chosen callees inlined.
    let mut sizes: SecondaryMap<Func, u64> = SecondaryMap::new();
    let mut growth: SecondaryMap<Func, u64> = SecondaryMap::new();
    for func in graph.callees_first(callers.iter().copied()) {
        growth[func] = graph.neighbors(func, Toward::Callees).map(|callee| sizes[callee]).fold(0, u64::saturating_add);
        sizes[func] = growth[func].saturating_add(module.bodies[func].all_insts().count() as u64);
    }
    let mut total = 0u64;
    for &func in callers {
        total = total.saturating_add(growth[func]);
        if total > INLINED_INSTRUCTIONS {
            let loc =
                calls(&module.bodies[func]).next().map_or(Loc::UNKNOWN, |(call, _)| module.bodies[func][call].loc);
            let name = module.name_of(func);
            let message =
                format!("inlining into `{name}` would add more than {INLINED_INSTRUCTIONS} instructions to the module");
            return Err(Error::limit(loc, message));
        }
    }
    Ok(())
}

fn copy_byval_arguments(body: &mut Body, registry: &Registry, call: Inst, callee: &Function) {
    for (index, param) in callee.params.iter().enumerate() {
        let Some(ty) = param.by_value() else { continue };
        let before = before_call(body, call);
        let original = Aligned { value: body.operand(call, index + 1), align: 1 };
        body.operands_mut(call)[index + 1] =
            local_copy(&mut Cursor::before(body, registry, before), ty, original, param.ty);
    }
}
