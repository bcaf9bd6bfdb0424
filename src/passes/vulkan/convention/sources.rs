//! Follows a pointer or a handle back to where it comes from, through casts, selects and phis.

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Global, Inst};
use crate::ir::{ArgumentPlace, Body, Cursor, EntryPoint, Operand, Registry, Type};
use crate::tables::grammar::spv::Decoration;
use crate::tables::op;

/// `value` without the instructions that leave it the same address or handle.
pub(super) fn without_casts(body: &Body, mut value: Operand) -> Operand {
    while let Some(inst) = body.resolve(value).as_reg()
        && matches!(body[inst].op, op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_COPY | op::G_FREEZE)
    {
        value = body.operand(inst, 0);
    }
    body.resolve(value)
}

/// The global that the handle `value` is loaded from.
pub(super) fn loaded_from(body: &Body, registry: &Registry, value: Operand) -> Option<Global> {
    registry.as_global(body.operand(body.defined_by(value, op::G_LOAD)?, 0))
}

/// The globals that any of `pending` may be the address of; with `at_any_offset`, also those that it may point into.
pub(super) fn globals_behind(
    body: &Body,
    registry: &Registry,
    mut pending: Vec<Operand>,
    at_any_offset: bool,
) -> EntitySet<Global> {
    let mut seen = EntitySet::new();
    let mut globals = EntitySet::new();
    while let Some(value) = pending.pop() {
        globals.extend(registry.as_global(value));
        let Some(inst) = value.as_reg().filter(|&inst| body[inst].ty.is_pointer() && seen.insert(inst)) else {
            continue;
        };
        if is_derivation(body, inst) && (at_any_offset || body[inst].op != op::G_GEP) {
            pending.extend(body.resolved_operands(inst));
        }
    }
    globals
}

/// Whether `inst` makes a pointer of others, and does nothing else with them.
pub(super) fn is_derivation(body: &Body, inst: Inst) -> bool {
    use op::*;
    body[inst].ty.is_pointer()
        && matches!(body[inst].op, G_GEP | G_ADDRSPACE_CAST | G_BITCAST | G_COPY | G_FREEZE | G_SELECT | G_PHI)
}

/// The index of the kernel's argument that has become `global`.
pub(super) fn argument_of(entry: &EntryPoint, registry: &Registry, global: Global) -> Option<u32> {
    let number = |kind| registry.globals[global].symbol.decoration(kind)?.operands.first()?.as_lit();
    let place =
        ArgumentPlace::Binding(number(Decoration::Binding).filter(|_| number(Decoration::DescriptorSet) == Some(0))?);
    entry.arguments.iter().position(|argument| argument.place == place).map(|index| index as u32)
}

/// Computes a fact about a value that may be chosen at run time, by making the same choices among facts.
///
/// ```text
/// %image = G_SELECT %c, %a, %b    =>    %order = G_SELECT %c, order of %a, order of %b
/// ```
#[derive(Default)]
pub(super) struct Shadows(HashMap<Operand, Operand>);

impl Shadows {
    /// The fact about `value`, which is a `ty`. `of_source` gives it for what is no choice, at a place that the source's
    /// uses can see. If that fails, the body is left unfinished.
    pub fn of(
        &mut self,
        body: &mut Body,
        registry: &Registry,
        value: Operand,
        ty: Type,
        mut of_source: impl FnMut(&mut Body, Operand) -> Option<Operand>,
    ) -> Option<Operand> {
        let mut unfinished = Vec::new();
        let mut shadow = |body: &mut Body, unfinished: &mut Vec<Inst>, value| {
            let value = without_casts(body, value);
            if let Some(&known) = self.0.get(&value) {
                return Some(known);
            }
            let made = match value.as_reg().filter(|&inst| matches!(body[inst].op, op::G_SELECT | op::G_PHI)) {
                Some(choice) => {
                    let opcode = body[choice].op;
                    let operands = body.resolved_operands(choice);
                    let copy = Cursor::before(body, registry, choice).insert(opcode, ty, &operands);
                    unfinished.push(copy);
                    copy.into()
                }
                None if registry.is_undef(value) => registry.undef(ty).into(),
                None => of_source(body, value)?,
            };
            Some(*self.0.entry(value).or_insert(made))
        };
        let result = shadow(body, &mut unfinished, value)?;
        while let Some(copy) = unfinished.pop() {
            let count = body.operands(copy).len();
            let slots = if body[copy].op == op::G_PHI { (0..count).step_by(2) } else { (1..count).step_by(1) };
            for slot in slots {
                body.operands_mut(copy)[slot] = shadow(body, &mut unfinished, body.operand(copy, slot))?;
            }
        }
        Some(result)
    }
}
