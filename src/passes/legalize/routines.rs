//! Calls of the library's routines. Each is legalized as a function of its own, and then inlined.

use std::rc::Rc;

use hashbrown::HashMap;

use super::driver::Caches;
use super::parts::Editor;
use super::types::LegalTypes;
use crate::base::limits::DECLARED_NESTING;
use crate::base::{Error, Inst, Result};
use crate::ir::{Body, Cursor, Flags, History, Operands, Type};
use crate::rules::routines;
use crate::tables::{Rules, op};

/// All that an instance depends on: the call's type, its flags, and its operands with types in place of registers.
type Key = (Type, Flags, Operands);

/// The routines that have been legalized. They are kept from one function to the next.
#[derive(Default)]
pub struct Instances {
    known: HashMap<Key, Rc<Body>>,
    /// How many are being legalized, one inside another.
    depth: usize,
}

/// Replaces a `G_ROUTINE` with a call on legal types, and gives that call and what to inline there.
pub fn call_routine(
    body: &mut Body,
    inst: Inst,
    types: &LegalTypes,
    rules: &Rules,
    caches: &mut Caches,
    legalize: impl FnOnce(&mut Caches, &mut Body) -> Result<()>,
) -> Result<(Inst, Rc<Body>)> {
    let operands = body.resolved_operands(inst);
    let ty = body[inst].ty;
    let since = body.inst_count();
    let abstracted = operands.iter().map(|&operand| operand.as_reg().map_or(operand, |reg| body[reg].ty.into()));
    let key = (ty, body[inst].flags, abstracted.collect());
    let instance = match caches.instances.known.get(&key) {
        Some(known) => known.clone(),
        None => {
            let mut instance = routines::instantiate(types.registry, rules, body, inst)?;
            let empty = |history: &History| Box::new(History { stage: history.stage, steps: Vec::new() });
            instance.history = body.history.as_deref().map(empty);
            if caches.instances.depth == DECLARED_NESTING {
                let message = format!("routines call one another without end, or more than {DECLARED_NESTING} deep");
                return Err(Error::limit(body[inst].loc, message));
            }
            caches.instances.depth += 1;
            legalize(caches, &mut instance)?;
            caches.instances.depth -= 1;
            instance.commit();
            caches.instances.known.entry(key).insert(Rc::new(instance)).get().clone()
        }
    };
    for step in instance.history.iter().flat_map(|history| &history.steps) {
        body.record(inst, since, || step.cause.clone());
    }
    let mut editor = Editor { cursor: &mut Cursor::before(body, types.registry, inst), types };
    let registers = operands.iter().filter(|operand| operand.as_reg().is_some()).take(instance.params.len());
    let arguments: Operands = operands[..1].iter().chain(registers).map(|&operand| editor.pack(operand)).collect();
    let call = editor.insert(op::G_CALL, types.carrier(ty), &arguments);
    let result = editor.unpack(ty, call.into());
    body.replace(inst, result);
    body.record_pass(inst, since, "routine");
    Ok((call, instance))
}
