//! Turns each cycle of calls into one function with a loop. A label says where the next turn goes on: at the start of a
//! function, or after a call.
//!
//! ```text
//! func @f(%n) {                   label = 0;  argument = %n;  return_to = done
//!   if %n == 0: G_RET 1           loop { switch label {
//!   %r = G_CALL @f, %n - 1          0: depth += 1;  back[depth] = return_to;  n[depth] = argument
//!   G_RET %n * %r           =>         if n[depth] == 0 { result = 1;  label = back[depth--] }
//! }                                    else { argument = n[depth] - 1;  return_to = 1;  label = 0 }
//!                                   1: result = n[depth] * result;  label = back[depth--]
//!                                   done: G_RET result } }
//! ```
//!
//! `frames` makes the arrays that are the stack, and `growth` finds other functions that are better off in such a loop.

mod frames;
mod growth;

use std::mem::take;

use cranelift_entity::EntitySet;

use self::frames::{Activation, Stack};
use super::helpers;
use crate::base::{Block, Func, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward, calls};
use crate::ir::transform::{Positions, Repair, copy_by_value, ensure_reducible, inline_call, order_blocks};
use crate::ir::{
    Body, Cursor, Function, Linkage, Module, Operand, Operands, Param, Registry, Settings, Space, Symbol, Type,
};
use crate::passes::vulkan::convention::variables::promote;
use crate::passes::wrappers::address_taken;
use crate::tables::op;

/// The label that the outermost call returns to.
const DONE: u32 = u32::MAX;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if helpers(module).next().is_none() {
        return Ok(());
    }
    let graph = CallGraph::new(module);
    let cycles = graph.cycles();
    if cycles.is_empty() {
        return Ok(());
    }
    let taken = address_taken(module);
    for cycle in cycles {
        replace(module, &graph, &taken, &cycle, settings.stack_size.map_or(Stack::Default, Stack::Bytes))?;
    }
    if settings.device.is_vulkan() {
        let graph = CallGraph::new(module);
        let group = growth::functions_to_merge(module, &graph);
        if !group.is_empty() {
            replace(module, &graph, &taken, &group, Stack::OneFrame)?;
        }
    }
    Ok(())
}

/// Moves the code of a `cycle`, which is sorted, into one function. `taken` are the functions whose address is.
fn replace(
    module: &mut Module,
    graph: &CallGraph,
    taken: &EntitySet<Func>,
    cycle: &[Func],
    stack: Stack,
) -> Result<()> {
    let is_entered = |&func: &Func| {
        module.functions[func].symbol.linkage != Linkage::Internal
            || taken.contains(func)
            || graph.neighbors(func, Toward::Callers).any(|caller| cycle.binary_search(&caller).is_err())
    };
    let (entered, inner): (Vec<Func>, Vec<Func>) = cycle.iter().copied().partition(is_entered);
    let merged = merge(module, cycle, &entered, stack)?;
    inner.into_iter().for_each(|func| module.remove_function(func));
    enter_through(module, merged, cycle, &entered);
    Ok(())
}

/// A variable of the merged function that is no part of any frame.
#[derive(Clone, Copy)]
struct Variable {
    address: Operand,
    ty: Type,
}

impl Variable {
    fn new(cursor: &mut Cursor, ty: Type) -> Variable {
        let operands = [ty.into(), Operand::Lit(cursor.registry.align_of(ty) as u32)];
        let address = cursor.body.create(op::G_ALLOCA, Type::pointer(Space::Function), &operands, cursor.loc);
        cursor.body.prepend(address);
        Variable { address: address.into(), ty }
    }

    fn get(self, cursor: &mut Cursor) -> Operand {
        cursor.load(self.ty, self.address, cursor.registry.align_of(self.ty) as u32)
    }

    fn set(self, cursor: &mut Cursor, value: Operand) {
        cursor.store(self.address, value, cursor.registry.align_of(self.ty) as u32);
    }
}

/// How one function of the cycle is called.
struct Callee {
    arguments: Vec<Variable>,
    result: Option<Variable>,
}

/// The loop, while it is built.
struct Loop {
    label: Variable,
    return_to: Variable,
    latch: Block,
    /// Pairs of a label and its block. A function's label is its index in the cycle.
    cases: Operands,
}

/// The new function takes a label and then the arguments of all that are `entered`, and gives a struct of their results.
fn merge(module: &mut Module, cycle: &[Func], entered: &[Func], stack: Stack) -> Result<Func> {
    let Module { registry, functions, bodies, .. } = &mut *module;
    let loc = functions[cycle[0]].symbol.loc;
    let mut body = Body::default();
    body.history = bodies[cycle[0]].history.clone();
    let [entry, header, latch, exit] = [(); 4].map(|()| body.append_new_block());
    let mut cursor = Cursor::at_end(&mut body, registry, entry, loc);
    let [label, return_to] = [(); 2].map(|()| Variable::new(&mut cursor, Type::I32));
    let first_label = cursor.body.add_param(Type::I32, loc).into();
    label.set(&mut cursor, first_label);
    return_to.set(&mut cursor, registry.u32(DONE).into());

    let mut callees = Vec::new();
    let mut depths = Vec::new();
    let mut results = Vec::new();
    for &func in cycle {
        let function = &functions[func];
        let arguments: Vec<_> = function.params.iter().map(|param| Variable::new(&mut cursor, param.ty)).collect();
        let result = (!function.result.is_void()).then(|| Variable::new(&mut cursor, function.result));
        if entered.binary_search(&func).is_ok() {
            for argument in &arguments {
                let param = cursor.body.add_param(argument.ty, loc);
                argument.set(&mut cursor, param.into());
            }
            results.extend(result);
        }
        depths.push_mut(Variable::new(&mut cursor, Type::I32)).set(&mut cursor, registry.int(Type::I32, -1).into());
        callees.push(Callee { arguments, result });
    }
    cursor.insert(op::G_BR, Type::VOID, &[header.into()]);
    cursor.move_to(latch, None);
    cursor.insert(op::G_BR, Type::VOID, &[header.into()]);
    cursor.move_to(exit, None);
    let values: Operands = results.iter().map(|result| result.get(&mut cursor)).collect();
    let types: Vec<Type> = results.iter().map(|result| result.ty).collect();
    let result = if types.is_empty() { Type::VOID } else { registry.tuple(&types) };
    let value = (!result.is_void()).then(|| cursor.build(op::G_CONSTRUCT, result, &values));
    cursor.insert(op::G_RET, Type::VOID, value.as_slice());

    let mut main_loop = Loop { label, return_to, latch, cases: Operands::new() };
    let mut activations = Vec::new();
    for ((&func, callee), depth) in cycle.iter().zip(&callees).zip(depths) {
        let code = prepared(functions[func].clone(), take(&mut bodies[func]), registry);
        cursor.loc = functions[func].symbol.loc;
        activations.push(main_loop.add_function(&mut cursor, func, &code, callee, depth));
    }
    body.commit();
    let inner = calls(&body).filter_map(|(call, callee)| Some((call, cycle.binary_search(&callee).ok()?)));
    // Backwards, since each splits its block.
    for (call, index) in inner.collect::<Vec<_>>().into_iter().rev() {
        main_loop.cut_at_call(&mut Cursor::before(&mut body, registry, call), call, index, &callees[index]);
    }
    let mut cursor = Cursor::at_end(&mut body, registry, header, loc);
    main_loop.cases.insert_from_slice(0, &[label.get(&mut cursor), exit.into()]);
    cursor.insert(op::G_SWITCH, Type::VOID, &main_loop.cases);
    order_blocks(&mut body);

    let name = registry.str(functions[cycle[0]].symbol.name);
    frames::allocate(&mut body, registry, &activations, stack, name).map_err(|error| error.or_at(loc))?;
    // A loop that has a call on only some of its paths is now entered in the middle too.
    let mut repair = Repair::new(&body);
    ensure_reducible(&mut body, registry, &mut repair);
    repair.finish(&mut body, registry);
    order_blocks(&mut body);
    promote(&mut body, registry);

    let symbol = Symbol::new(registry.intern_str(&format!("{name}.loop")), Linkage::Internal, loc);
    let params = body.params.iter().map(|&param| Param::new(body[param].ty)).collect();
    let debug = functions[cycle[0]].debug.take();
    let merged = module.add_function(Function { debug, ..Function::new(symbol, result, params) });
    module.bodies[merged] = body;
    Ok(merged)
}

/// `body` with as few variables as can be, and without what relies on the nesting of its blocks or on one activation.
fn prepared(mut function: Function, mut body: Body, registry: &Registry) -> Body {
    copy_by_value(&mut function, &mut body, registry);
    let relies = |opcode| {
        matches!(opcode, op::G_CONVERGED | op::G_CONVERGENCE_ENTRY | op::G_CONVERGENCE_ANCHOR | op::G_CONVERGENCE_LOOP)
            || matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END | op::G_LOOP_HINT)
            || matches!(opcode, op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE)
    };
    body.remove_where(relies);
    promote(&mut body, registry);
    body
}

impl Loop {
    fn add_case(&mut self, registry: &Registry, block: Block) -> Operand {
        let label = registry.u32(self.cases.len() as u32 / 2).into();
        self.cases.extend([label, block.into()]);
        label
    }

    /// Adds the `code` of `func`, between the steps that push and pop its frame.
    fn add_function(
        &mut self,
        cursor: &mut Cursor,
        func: Func,
        code: &Body,
        callee: &Callee,
        depth: Variable,
    ) -> Activation {
        let registry = cursor.registry;
        let first = Inst::from_u32(cursor.body.inst_count() as u32);
        let [push, overflow, start] = [(); 3].map(|()| cursor.body.append_new_block());
        self.add_case(registry, push);
        cursor.move_to(push, None);
        let outer = depth.get(cursor);
        let inner = cursor.op_imm(op::G_ADD, outer, 1);
        depth.set(cursor, inner);
        let overflows = cursor.insert(op::G_ICMP_EQ, Type::BOOL, &[inner, registry.undef(Type::I32).into()]);
        cursor.insert(op::G_BRCOND, Type::VOID, &[overflows.into(), overflow.into(), start.into()]);
        cursor.move_to(overflow, None);
        cursor.insert(op::G_TRAP, Type::VOID, &[]);
        cursor.insert(op::G_UNREACHABLE, Type::VOID, &[]);

        cursor.move_to(start, None);
        // This is used after any inner call, so it gets a place in the frame.
        let return_to = self.return_to.get(cursor);
        let mut operands = Operands::from_slice(&[func.into()]);
        operands.extend(callee.arguments.iter().map(|argument| argument.get(cursor)));
        let call = cursor.insert(op::G_CALL, callee.result.map_or(Type::VOID, |result| result.ty), &operands);
        callee.result.inspect(|result| result.set(cursor, call.into()));
        self.label.set(cursor, return_to);
        let inner = depth.get(cursor);
        let outer = cursor.op_imm(op::G_SUB, inner, 1);
        depth.set(cursor, outer);
        cursor.insert(op::G_BR, Type::VOID, &[self.latch.into()]);
        inline_call(cursor.body, registry, call, code, Positions::OfCallee);
        Activation { first, depth, overflows }
    }

    /// Makes `call`, which the cursor is in front of, a jump to the function with this `index`.
    fn cut_at_call(&mut self, cursor: &mut Cursor, call: Inst, index: usize, callee: &Callee) {
        let head = cursor.block();
        let rest = cursor.body.split_block(head, call);
        let return_to = self.add_case(cursor.registry, rest);
        cursor.move_to(head, None);
        let operands = cursor.body.resolved_operands(call);
        callee.arguments.iter().zip(&operands[1..]).for_each(|(argument, &value)| argument.set(cursor, value));
        self.return_to.set(cursor, return_to);
        self.label.set(cursor, cursor.u32(index as u32));
        cursor.insert(op::G_BR, Type::VOID, &[self.latch.into()]);
        let Some(result) = callee.result else { return cursor.body.remove(call) };
        let align = Operand::Lit(cursor.registry.align_of(result.ty) as u32);
        cursor.body.mutate(call, op::G_LOAD, &[result.address, align]);
        cursor.body[call].flags = Default::default();
    }
}

/// Gives each function that is `entered` a body that calls `merged`.
fn enter_through(module: &mut Module, merged: Func, cycle: &[Func], entered: &[Func]) {
    let Module { registry, functions, bodies, .. } = module;
    let mut first_argument = 2;
    let mut result_index = 0;
    for (label, &func) in cycle.iter().enumerate().filter(|(_, func)| entered.binary_search(func).is_ok()) {
        let function = &functions[func];
        let loc = function.symbol.loc;
        let body = &mut bodies[func];
        let mut operands = Operands::from_slice(&[merged.into(), registry.u32(label as u32).into()]);
        operands.extend(functions[merged].params[1..].iter().map(|param| registry.undef(param.ty).into()));
        for (operand, param) in operands[first_argument..].iter_mut().zip(&function.params) {
            *operand = body.add_param(param.ty, loc).into();
        }
        let block = body.append_new_block();
        let mut cursor = Cursor::at_end(body, registry, block, loc);
        let results = cursor.insert(op::G_CALL, functions[merged].result, &operands).into();
        let value = (!function.result.is_void()).then(|| cursor.extract(results, result_index));
        cursor.insert(op::G_RET, Type::VOID, value.as_slice());
        first_argument += function.params.len();
        result_index += u32::from(value.is_some());
    }
}
