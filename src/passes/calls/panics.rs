//! Makes a trap of a call that never returns and can change nothing that others see. Zig's panics format a message on
//! their way to a trap, which is often more code than the kernel has, and recursive.
//!
//! ```text
//! func @out_of_bounds(%index: i64) { G_CALL @format, %buffer, %index;  G_CALL @panic, %buffer }
//! … G_CALL @out_of_bounds, %i    =>    … G_TRAP
//! ```
//!
//! Such a call gets no pointer, and what it reaches names no global that can be written, so it has only its own variables.

use hashbrown::{HashMap, HashSet};

use crate::base::{Const, Func, Inst, Result};
use crate::ir::analysis::calls;
use crate::ir::transform::addresses::References;
use crate::ir::{Body, ConstData, Flags, Linkage, Module, Operand, Settings, Type};
use crate::tables::{Opcode, Traits, op};

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let is_final =
        |func: Func| module.functions[func].symbol.linkage != Linkage::Weak && never_returns(&module.bodies[func]);
    let endless: HashSet<Func> = module.functions.keys().filter(|&func| is_final(func)).collect();
    if endless.is_empty() {
        return Ok(());
    }
    let mut references = References::default();
    let mut candidates: Vec<(Func, Inst)> = Vec::new();
    for (caller, body) in module.bodies.iter() {
        for (call, _) in calls(body).filter(|(_, callee)| endless.contains(callee)) {
            let mut registers = body.operands(call).iter().filter_map(|operand| operand.as_reg());
            if !registers.any(|register| references.inside(&module.registry, body[register].ty)) {
                candidates.push((caller, call));
            }
        }
    }
    let named = |&(caller, call): &(Func, Inst)| module.bodies[caller].operands(call).iter().filter_map(Item::of);
    let visible = with_effects(module, candidates.iter().flat_map(named).collect());
    candidates.retain(|candidate| !named(candidate).any(|item| visible.contains(&item)));
    for (caller, call) in candidates {
        let body = &mut module.bodies[caller];
        if body[call].ty == Type::VOID {
            body.mutate(call, op::G_TRAP, &[]);
            body[call].flags = Flags::empty();
        }
    }
    Ok(())
}

/// One that traps by itself is left alone, so that the trap keeps its place.
fn never_returns(body: &Body) -> bool {
    let backwards = std::iter::successors(body.last_block(), |&block| body.prev_block(block));
    let mut terminators = backwards.filter_map(|block| body.last_inst(block)).map(|last| body[last].op);
    !body.is_declaration()
        && terminators.all(|opcode| opcode.is_generic() && opcode != op::G_RET)
        && body.find_all(op::G_TRAP).next().is_none()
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

/// Of `roots` and all that they name, those through which something can happen that others see.
fn with_effects(module: &Module, roots: Vec<Item>) -> HashSet<Item> {
    let mut users: HashMap<Item, Vec<Item>> = HashMap::new();
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    let mut pending = roots;
    while let Some(item) = pending.pop() {
        if !seen.insert(item) {
            continue;
        }
        let Some(parts) = parts_if_harmless(module, item) else {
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

/// What `item` names, unless it has effects by itself.
fn parts_if_harmless(module: &Module, item: Item) -> Option<Vec<Item>> {
    let registry = &module.registry;
    match item {
        Item::Function(func) => {
            let body = &module.bodies[func];
            let is_known = !body.is_declaration() && module.functions[func].symbol.linkage != Linkage::Weak;
            let parts = || body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(Item::of).collect();
            (is_known && body.all_insts().all(|inst| is_harmless(body[inst].op))).then(parts)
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
