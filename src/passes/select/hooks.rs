//! What the selection patterns cannot say. `td/select/classes.td` describes each hook.

use hashbrown::HashMap;

use crate::base::{Const, Inst, Result};
use crate::ir::{Body, ConstData, Context, Cursor, Decoration, Operand, Registry, Space};
use crate::rules::{Hooked, Hooks};
use crate::tables::grammar::spv;
use crate::tables::hooks::SelectHook;
use crate::tables::op;

pub struct SelectHooks<'a> {
    pub cx: Context<'a>,
    erases_lifetimes: bool,
}

impl<'a> SelectHooks<'a> {
    pub fn new(cx: Context<'a>) -> SelectHooks<'a> {
        SelectHooks { cx, erases_lifetimes: false }
    }

    /// Does what had to wait until all of `body` was selected.
    pub fn finish(&self, body: &mut Body) {
        if self.erases_lifetimes {
            let is_marker = |&inst: &Inst| matches!(body[inst].op, op::OpLifetimeStart | op::OpLifetimeStop);
            let markers: Vec<Inst> = body.all_insts().filter(is_marker).collect();
            markers.into_iter().for_each(|inst| body.remove(inst));
        }
    }
}

impl Hooks for SelectHooks<'_> {
    type Hook = SelectHook;

    fn run(&mut self, hook: SelectHook, cursor: &mut Cursor, root: Inst, arguments: &[Operand]) -> Result<Hooked> {
        let registry = cursor.registry;
        Ok(match (hook, arguments) {
            (SelectHook::Erase | SelectHook::EraseLifetimes, _) => {
                self.erases_lifetimes |= matches!(hook, SelectHook::EraseLifetimes);
                cursor.body.remove(root);
                Hooked::Done
            }
            (SelectHook::HoistVariable, &[align]) => {
                if self.cx.device.is_opencl() {
                    cursor.body.decorate(root, Decoration::new(spv::Decoration::Alignment, &[align]));
                }
                hoist_variable(cursor.body, root);
                Hooked::Done
            }
            (SelectHook::BuiltInAddress, &[Operand::Lit(builtin)]) => {
                let pointer = registry.pointer_to(cursor.body[root].ty, Space::Input);
                Hooked::Value(registry.intern_const(pointer, ConstData::BuiltIn(builtin)).into())
            }
            (SelectHook::WithoutUndef, &[Operand::Const(value)]) => {
                Hooked::Value(defined(registry, value, &mut HashMap::new()).into())
            }
            (SelectHook::WithoutUndef, &[value]) => Hooked::Value(value),
            (SelectHook::LesserLit, &[Operand::Lit(a), Operand::Lit(b)]) => Hooked::Value(Operand::Lit(a.min(b))),
            _ => Hooked::Declined,
        })
    }
}

/// Selection runs backwards, so putting each variable first keeps their order.
fn hoist_variable(body: &mut Body, alloca: Inst) {
    body.mutate(alloca, op::OpVariable, &[Operand::Lit(spv::StorageClass::Function)]);
    if let Some(entry) = body.entry() {
        body.remove(alloca);
        body.insert(alloca, entry, body.first_inst(entry));
    }
}

/// `constant` with zeros for its undefined parts. `done` holds the composites so far, since members may be shared.
fn defined(registry: &Registry, constant: Const, done: &mut HashMap<Const, Const>) -> Const {
    let ty = registry.const_type(constant);
    match registry.const_data(constant) {
        ConstData::Undef if !ty.is_handle() => registry.null(ty),
        ConstData::Composite(_) if let Some(&known) = done.get(&constant) => known,
        ConstData::Composite(members) => {
            let members: Vec<_> = members.iter().map(|&member| defined(registry, member, done)).collect();
            *done.entry(constant).or_insert(registry.composite(ty, &members))
        }
        _ => constant,
    }
}
