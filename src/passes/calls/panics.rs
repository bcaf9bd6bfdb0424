//! Makes a trap of a call that never returns and can change nothing that others see. The panics of Zig and Rust prepare a
//! message on their way to a trap, which is often more code than the kernel has, and recursive.
//!
//! ```text
//! func @out_of_bounds(%index: i64) { G_CALL @format, %buffer, %index;  G_CALL @panic, %buffer }
//! … G_CALL @out_of_bounds, %i    =>    … G_TRAP
//! ```
//!
//! Either each function that such a call reaches writes only to its own variables, or the call has no others at hand: it
//! gets no pointer, and what it reaches names no global that can be written.

use hashbrown::{HashMap, HashSet};

use crate::base::{Const, Func, Inst, Result};
use crate::ir::analysis::calls;
use crate::ir::transform::addresses::References;
use crate::ir::{Body, ConstData, Flags, Linkage, Module, Operand, Settings, Type};
use crate::tables::{Opcode, Traits, op};

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let is_final = |func: Func| known_body(module, func).is_some_and(never_returns);
    let endless: HashSet<Func> = module.functions.keys().filter(|&func| is_final(func)).collect();
    if endless.is_empty() {
        return Ok(());
    }
    let mut candidates: Vec<(Func, Inst, Func)> = Vec::new();
    for (caller, body) in module.bodies.iter() {
        let final_calls = calls(body).filter(|(call, callee)| endless.contains(callee) && body[*call].ty == Type::VOID);
        candidates.extend(final_calls.map(|(call, callee)| (caller, call, callee)));
    }
    let callees = candidates.iter().map(|&(_, _, callee)| Item::Function(callee)).collect();
    let writers = with_effects(callees, |item| callees_if_writes_locally(module, item));
    let named =
        |&(caller, call, _): &(Func, Inst, Func)| module.bodies[caller].operands(call).iter().filter_map(Item::of);
    let visible = with_effects(candidates.iter().flat_map(named).collect(), |item| parts_if_harmless(module, item));
    let mut references = References::default();
    candidates.retain(|candidate @ &(caller, call, callee)| {
        let body = &module.bodies[caller];
        let mut registers = body.operands(call).iter().filter_map(|operand| operand.as_reg());
        let gets_pointer = registers.any(|register| references.inside(&module.registry, body[register].ty));
        !writers.contains(&Item::Function(callee))
            || !(gets_pointer || named(candidate).any(|item| visible.contains(&item)))
    });
    for (caller, call, _) in candidates {
        let body = &mut module.bodies[caller];
        body.mutate(call, op::G_TRAP, &[]);
        body[call].flags = Flags::empty();
    }
    Ok(())
}

/// One that traps by itself is left alone, so that the trap keeps its place.
fn never_returns(body: &Body) -> bool {
    let backwards = std::iter::successors(body.last_block(), |&block| body.prev_block(block));
    let mut terminators = backwards.filter_map(|block| body.last_inst(block)).map(|last| body[last].op);
    terminators.all(|opcode| opcode.is_generic() && opcode != op::G_RET) && body.find_all(op::G_TRAP).next().is_none()
}

/// What code can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Function(Func),
    Constant(Const),
}

impl Item {
    fn of(operand: &Operand) -> Option<Item> {
        operand.as_func().map(Item::Function).or(operand.as_const().map(Item::Constant))
    }
}

/// Of `roots` and all that they name, those through which something can happen that others see. `parts_of` gives
/// nothing for an item that has such an effect by itself.
fn with_effects(roots: Vec<Item>, parts_of: impl Fn(Item) -> Option<Vec<Item>>) -> HashSet<Item> {
    let mut users: HashMap<Item, Vec<Item>> = HashMap::new();
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    let mut pending = roots;
    while let Some(item) = pending.pop() {
        if !seen.insert(item) {
            continue;
        }
        let Some(parts) = parts_of(item) else {
            sources.push(item);
            continue;
        };
        for part in parts {
            users.entry(part).or_default().push(item);
            pending.push(part);
        }
    }
    let mut found = HashSet::new();
    while let Some(item) = sources.pop() {
        found.insert(item);
        sources.extend(users.remove(&item).unwrap_or_default());
    }
    found
}

fn known_body(module: &Module, func: Func) -> Option<&Body> {
    let body = &module.bodies[func];
    (!body.is_declaration() && module.functions[func].symbol.linkage != Linkage::Weak).then_some(body)
}

/// The callees of a function that has no effect by itself, whatever pointers it gets.
fn callees_if_writes_locally(module: &Module, item: Item) -> Option<Vec<Item>> {
    let Item::Function(func) = item else { return None };
    let body = known_body(module, func)?;
    let mut own = HashSet::new();
    for inst in body.all_insts() {
        let first_is_own = body.operands(inst).first().and_then(|it| it.as_reg()).is_some_and(|it| own.contains(&it));
        match body[inst].op {
            op::G_ALLOCA => own.extend([inst]),
            op::G_GEP | op::G_ADDRSPACE_CAST if first_is_own => own.extend([inst]),
            op::G_STORE | op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET if !first_is_own => return None,
            op::G_CALL_INDIRECT => return None,
            opcode if opcode != op::G_INTTOPTR && !is_harmless(opcode) => return None,
            _ => {}
        }
    }
    Some(calls(body).map(|(_, callee)| Item::Function(callee)).collect())
}

/// What `item` names, unless it has effects by itself.
fn parts_if_harmless(module: &Module, item: Item) -> Option<Vec<Item>> {
    let registry = &module.registry;
    match item {
        Item::Function(func) => {
            let body = known_body(module, func)?;
            let parts = || body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(Item::of).collect();
            body.all_insts().all(|inst| is_harmless(body[inst].op)).then(parts)
        }
        Item::Constant(constant) => match *registry.const_data(constant) {
            ConstData::Function(func) => Some(vec![Item::Function(func)]),
            ConstData::Global(global) => {
                let data = &registry.globals[global];
                data.init.filter(|_| data.constant).map(|init| vec![Item::Constant(init)])
            }
            ConstData::Op { op: op::G_INTTOPTR, .. } => None,
            _ => Some(registry.const_parts(constant).iter().filter_map(Item::of).collect()),
        },
    }
}

/// Whether it makes no pointer from nothing, and acts only through those that it is given.
fn is_harmless(opcode: Opcode) -> bool {
    match opcode {
        op::G_ALLOCA | op::G_LOAD | op::G_STORE | op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET => true,
        op::G_CALL | op::G_CALL_INDIRECT | op::G_TRAP => true,
        op::G_ASSUME | op::G_LIFETIME_START | op::G_LIFETIME_END | op::G_LOOP_HINT | op::G_BRANCH_HINT => true,
        op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE => true,
        op::G_INTTOPTR => false,
        _ => opcode.is_generic() && (opcode.has(Traits::Pure) || opcode.is_terminator()),
    }
}
