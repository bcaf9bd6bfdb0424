//! Makes a trap end its invocation. No API has an instruction for that, so the invocation returns through every call:
//! a function that can trap also gives the number of the trap, or 0.
//!
//! ```text
//! func @check(%bad) -> f32 {              func @check(%bad) -> {i32, f32} {
//!   if %bad: G_TRAP                         if %bad: G_RET {1, 0}
//!   G_RET %y                        =>      G_RET {0, %y}
//! }                                       }
//! kernel: %y = G_CALL @check, %bad        kernel: {%trap, %y} = G_CALL @check, %bad;  if %trap: G_RET
//! ```
//!
//! `barriers` sees to it that the rest of the work-group does not wait for ever.

pub(super) mod barriers;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::collectives::{Expander, builtin_lanes};
use super::vulkan::convention::{host_buffer, work_items};
use super::wrappers::{address_taken, internalize};
use crate::base::{Block, Error, Func, Inst, Loc, Result};
use crate::ir::analysis::{CallGraph, Toward, callee};
use crate::ir::transform::{inline_into, order_blocks};
use crate::ir::{
    Body, Cursor, Decoration, Host, Module, Operand, Operands, Param, Registry, Settings, Space, TrapSite, Type,
};
use crate::tables::grammar::spv::{self, BuiltIn, ExecutionModel, FunctionParameterAttribute};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let has_trap = |body: &Body| body.find_all(op::G_TRAP).next().is_some();
    if !module.bodies.values().any(has_trap) {
        return Ok(());
    }
    let graph = CallGraph::new(module);
    let trapping = with_callers(module, &graph, has_trap);
    refuse_indirect_calls(module, &trapping)?;
    let (entries, helpers): (Vec<_>, Vec<_>) =
        trapping.iter().partition(|&func| module.functions[func].entry.is_some());
    let waiting = expose_barriers(module, settings, &graph, &entries)?;

    let mut numbered = EntitySet::new();
    numbered.extend(internalize(module, &helpers));
    for func in numbered.iter() {
        module.functions[func]
            .symbol
            .decorations
            .retain(|decoration| decoration.kind != spv::Decoration::FuncParamAttr);
        // Only a function that returns nothing may have `sret`.
        let sret = Decoration::new(spv::Decoration::FuncParamAttr, &[Operand::Lit(FunctionParameterAttribute::Sret)]);
        module.functions[func].params.iter_mut().for_each(|param| param.decorations.retain(|it| *it != sret));
        let result = &mut module.functions[func].result;
        *result = if result.is_void() { Type::I32 } else { module.registry.tuple(&[Type::I32, *result]) };
    }
    let mut buffer = None;
    for func in module.bodies.keys().filter(|&func| trapping.contains(func) || numbered.contains(func)) {
        let mut exits = cut_at_traps(module, settings, func, &numbered);
        if numbered.contains(func) {
            return_numbers(module, func, &exits);
        } else {
            if settings.report_traps && computes(module, func) && !exits.is_empty() {
                exits = vec![report(module, settings, func, &exits, &mut buffer)];
            }
            leave(module, func, &exits);
        }
        order_blocks(&mut module.bodies[func]);
        module.bodies[func].commit();
        if waiting.contains(&func) {
            barriers::keep_in_step(module, func, exits.iter().map(|exit| exit.block))?;
        }
    }
    Ok(())
}

fn computes(module: &Module, func: Func) -> bool {
    let model = module.functions[func].entry.as_ref().map(|entry| entry.model);
    matches!(model, Some(ExecutionModel::Kernel | ExecutionModel::GLCompute))
}

/// The functions that pass `test`, and all that call them.
pub(super) fn with_callers(module: &Module, graph: &CallGraph, test: impl Fn(&Body) -> bool) -> EntitySet<Func> {
    let mut facts = SecondaryMap::new();
    module.bodies.iter().for_each(|(func, body)| facts[func] = test(body));
    graph.propagate(Toward::Callers, &mut facts, |caller: &mut bool, &callee| {
        callee && !std::mem::replace(caller, true)
    });
    let mut found = EntitySet::new();
    found.extend(module.bodies.keys().filter(|&func| facts[func]));
    found
}

fn refuse_indirect_calls(module: &Module, trapping: &EntitySet<Func>) -> Result<()> {
    let call = module.bodies.values().find_map(|body| Some(body[body.find_all(op::G_CALL_INDIRECT).next()?].loc));
    match call.and_then(|loc| Some((loc, address_taken(module).iter().find(|&func| trapping.contains(func))?))) {
        Some((loc, func)) => {
            let name = module.name_of(func);
            Err(Error::unsupported(
                loc,
                format!("this may call `{name}`, whose trap cannot pass a call through a pointer"),
            ))
        }
        None => Ok(()),
    }
}

/// Brings all barriers of those `entries` that have any into their own bodies, and gives those entry points.
fn expose_barriers(module: &mut Module, settings: &Settings, graph: &CallGraph, entries: &[Func]) -> Result<Vec<Func>> {
    let registry = &module.registry;
    let waiting =
        with_callers(module, graph, |body| body.all_insts().any(|inst| barriers::waits(body, registry, inst)));
    let entries: Vec<Func> =
        entries.iter().copied().filter(|&func| waiting.contains(func) && computes(module, func)).collect();
    let graph = CallGraph::of_callees(module, |callee| waiting.contains(callee));
    if let Some((_, callee)) = graph.recursion(entries.iter().copied()) {
        let message = format!(
            "`{}` is recursive and has a barrier, which a kernel that can trap cannot call",
            module.name_of(callee)
        );
        return Err(Error::unsupported(module.functions[callee].symbol.loc, message));
    }
    inline_into(module, &graph, &waiting, &entries)?;
    let mut expander = Expander::new(settings);
    entries.iter().try_for_each(|&func| expander.expand(module, func))?;
    Ok(entries)
}

/// A block with no terminator yet, which an invocation reaches when it has trapped.
struct Exit {
    block: Block,
    number: Operand,
    loc: Loc,
}

/// Ends a block at each trap, and branches on the number that each call of a `numbered` function gives.
fn cut_at_traps(module: &mut Module, settings: &Settings, func: Func, numbered: &EntitySet<Func>) -> Vec<Exit> {
    let Module { registry, functions, bodies, host, .. } = module;
    let body = &mut bodies[func];
    let can_trap =
        |&inst: &Inst| body[inst].op == op::G_TRAP || callee(body, inst).is_some_and(|it| numbered.contains(it));
    let found: Vec<Inst> = body.all_insts().filter(can_trap).collect();
    let mut exits = Vec::new();
    // Backwards, since each splits its block.
    for &inst in found.iter().rev() {
        let loc = body[inst].loc;
        let Some(head) = body.block_of(inst) else { continue };
        let Some(callee) = callee(body, inst) else {
            // What follows the trap becomes unreachable.
            body.split_block(head, inst);
            let block = body.create_block();
            body.insert_block_after(block, head);
            Cursor::at_end(body, registry, head, loc).insert(op::G_BR, Type::VOID, &[block.into()]);
            if settings.report_traps {
                let line = body[inst].line.expand().map(|line| registry.line(line)).filter(|source| source.line != 0);
                host.traps.push(TrapSite { loc, line: line.map(|source| (source.file, source.line)) });
            }
            exits.push(Exit { block, number: registry.u32(host.traps.len().max(1) as u32).into(), loc });
            continue;
        };
        exits.push(check_call(body, registry, inst, functions[callee].result));
    }
    exits
}

/// `call` now gives a `result` that starts with the number of a trap.
fn check_call(body: &mut Body, registry: &Registry, call: Inst, result: Type) -> Exit {
    let operands = body.resolved_operands(call);
    let mut cursor = Cursor::before(body, registry, call);
    let both = cursor.insert(cursor.body[call].op, result, &operands).into();
    let number = if result == Type::I32 { both } else { cursor.extract(both, 0) };
    let has_trapped = cursor.op_imm(op::G_ICMP_NE, number, 0);
    let head = cursor.block();
    let rest = cursor.body.split_block(head, call);
    let block = cursor.body.create_block();
    cursor.body.insert_block_after(block, head);
    cursor.move_to(head, None);
    cursor.insert(op::G_BRCOND, Type::VOID, &[has_trapped, block.into(), rest.into()]);
    if result == Type::I32 {
        body.remove(call);
    } else {
        body.mutate(call, op::G_EXTRACT, &[both, Operand::Lit(1)]);
        body[call].flags = Default::default();
    }
    Exit { block, number, loc: body[call].loc }
}

fn return_numbers(module: &mut Module, func: Func, exits: &[Exit]) {
    let registry = &module.registry;
    let result = module.functions[func].result;
    let body = &mut module.bodies[func];
    let with_number = |cursor: &mut Cursor, number, value: Option<Operand>| {
        value.map_or(number, |value| cursor.build(op::G_CONSTRUCT, result, &[number, value]))
    };
    let returns = body.blocks().filter_map(|block| body.last_inst(block));
    for inst in returns
        .filter(|&inst| matches!(body[inst].op, op::G_RET | op::OpReturn | op::OpReturnValue))
        .collect::<Vec<_>>()
    {
        let value = body.resolved_operands(inst).first().copied();
        let both = with_number(&mut Cursor::before(body, registry, inst), registry.u32(0).into(), value);
        body.mutate(inst, op::G_RET, &[both]);
    }
    for exit in exits {
        let mut cursor = Cursor::at_end(body, registry, exit.block, exit.loc);
        let value = registry.member(result, 1).filter(|_| result != Type::I32).map(|ty| registry.undef(ty).into());
        let both = with_number(&mut cursor, exit.number, value);
        cursor.insert(op::G_RET, Type::VOID, &[both]);
    }
}

/// Returns from an entry point, or from a wrapper to a caller in another module.
fn leave(module: &mut Module, func: Func, exits: &[Exit]) {
    let result = module.functions[func].result;
    let value: Operands = (!result.is_void()).then(|| module.registry.undef(result).into()).into_iter().collect();
    for exit in exits {
        Cursor::at_end(&mut module.bodies[func], &module.registry, exit.block, exit.loc).insert(
            op::G_RET,
            Type::VOID,
            &value,
        );
    }
}

/// Joins `exits` in one that tells the host. On Vulkan all entry points share the `buffer`.
fn report(module: &mut Module, settings: &Settings, func: Func, exits: &[Exit], buffer: &mut Option<Operand>) -> Exit {
    let loc = module.functions[func].symbol.loc;
    let is_vulkan = settings.device.is_vulkan();
    module.host.reporting.push(func);
    let buffer = if is_vulkan {
        let ty = module.registry.array(Type::I32, 4);
        *buffer.get_or_insert_with(|| host_buffer(module, "traps", Host::TRAP_BINDING, ty, loc))
    } else {
        let ty = Type::pointer(Space::CrossWorkgroup);
        module.functions[func].params.push(Param { name: Some(module.registry.intern_str("traps")), ..Param::new(ty) });
        module.bodies[func].add_param(ty, loc).into()
    };
    let offset = module.host.has_global_offset().then(|| work_items::global_offset(module));
    let registry = &module.registry;
    let body = &mut module.bodies[func];
    let block = body.create_block();
    body.append_block(block);
    for exit in exits {
        Cursor::at_end(body, registry, exit.block, exit.loc).insert(op::G_BR, Type::VOID, &[block.into()]);
    }
    let mut cursor = Cursor::at_end(body, registry, block, loc);
    let inputs: Operands = exits.iter().flat_map(|exit| [exit.number, exit.block.into()]).collect();
    let number = cursor.insert(op::G_PHI, Type::I32, &inputs).into();
    let mut id = builtin_lanes(&mut cursor, BuiltIn::GlobalInvocationId, is_vulkan);
    for (id, offset) in id.iter_mut().zip(offset.into_iter().flatten()) {
        *id = cursor.op(op::G_ADD, &[*id, offset]);
    }
    let name = registry.intern_str("report_trap").into();
    cursor.insert(op::G_ROUTINE, Type::VOID, &[name, buffer, number, id[0], id[1], id[2]]);
    Exit { block, number, loc }
}
