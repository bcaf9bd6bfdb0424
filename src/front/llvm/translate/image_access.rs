//! Images whose types leave their access to the kernel's metadata, as in SPIR 1.2.
//!
//! They are read as read-only. Afterwards the others get their own type, which follows them through variables and
//! calls: all that OpenCL C lets an image do.

use hashbrown::HashMap;

use crate::base::{Func, Inst};
use crate::ir::{Kind, Module, Operand, Operands, Registry, Type, Walk, image};
use crate::tables::grammar::spv::AccessQualifier;
use crate::tables::op;

/// A parameter by its position, and the `AccessQualifier` that its kernel states for it.
pub(super) type StatedAccess = (Func, usize, u32);

pub(super) fn apply(module: &mut Module, stated: &[StatedAccess]) {
    if stated.is_empty() {
        return;
    }
    // The reader has checked calls and stores against the types that change here.
    for body in module.bodies.values_mut() {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            body[inst].is_checked = false;
        }
    }
    let mut changed = Vec::new();
    for &(func, position, access) in stated {
        let param = &mut module.functions[func].params[position];
        param.ty = with_access(&module.registry, param.ty, access);
        changed.push(func);
    }
    changed.dedup();
    let mut overloads = HashMap::new();
    while let Some(func) = changed.pop() {
        let body = &mut module.bodies[func];
        for (param, declared) in body.params.clone().into_iter().zip(&module.functions[func].params) {
            body[param].ty = declared.ty;
        }
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(&module.bodies[func]) {
            match module.bodies[func][inst].op {
                op::G_CALL => changed.extend(follow_call(module, func, inst, &mut overloads)),
                _ => follow_variable(module, func, inst),
            }
        }
    }
}

fn with_access(registry: &Registry, ty: Type, access: u32) -> Type {
    let Some(operands) = registry.builtin_operands(ty, op::OpTypeImage) else { return ty };
    let operands: Operands = operands.iter().copied().take(image::ACCESS).chain([Operand::Lit(access)]).collect();
    registry.builtin_type(op::OpTypeImage, &operands)
}

/// Whether `written` is how the image type `actual` was first read.
fn stands_for(registry: &Registry, written: Type, actual: Type) -> bool {
    written != actual
        && actual.kind() == Kind::Image
        && with_access(registry, actual, AccessQualifier::ReadOnly) == written
}

fn follow_variable(module: &mut Module, func: Func, inst: Inst) {
    let registry = &module.registry;
    let body = &mut module.bodies[func];
    let Some(variable) = body.operands(inst).first().and_then(|&pointer| body.defined_by(pointer, op::G_ALLOCA)) else {
        return;
    };
    let type_at = |inst, position| body.type_of(registry, body.operand(inst, position));
    let held = type_at(variable, 0);
    match body[inst].op {
        op::G_STORE if stands_for(registry, held, type_at(inst, 1)) => {
            let stored = type_at(inst, 1);
            body.operands_mut(variable)[0] = stored.into();
        }
        op::G_LOAD if stands_for(registry, body[inst].ty, held) => body[inst].ty = held,
        _ => {}
    }
}

/// Returns the callee if it has a body, and its parameters have changed.
fn follow_call(
    module: &mut Module,
    func: Func,
    call: Inst,
    overloads: &mut HashMap<(Func, Vec<Type>), Func>,
) -> Option<Func> {
    let registry = &module.registry;
    let body = &module.bodies[func];
    let callee = body.operand(call, 0).as_func()?;
    let arguments = &body.operands(call)[1..];
    let types: Vec<Type> = arguments.iter().map(|&argument| body.type_of(registry, argument)).collect();
    let params = &module.functions[callee].params;
    let differing: Vec<usize> =
        (0..params.len()).filter(|&at| stands_for(registry, params[at].ty, types[at])).collect();
    if differing.is_empty() {
        return None;
    }
    // One builtin, such as `get_image_width`, serves images of any access.
    let is_declaration = module.bodies[callee].is_declaration();
    let target = match is_declaration {
        true => *overloads.entry((callee, types.clone())).or_insert_with(|| add_overload(module, callee)),
        false => callee,
    };
    differing.into_iter().for_each(|at| module.functions[target].params[at].ty = types[at]);
    module.bodies[func].operands_mut(call)[0] = target.into();
    (!is_declaration).then_some(callee)
}

/// Declares a copy of `func`. A number after a dot keeps the names apart, as it does in LLVM.
fn add_overload(module: &mut Module, func: Func) -> Func {
    let mut copy = module.functions[func].clone();
    copy.symbol.name = module.registry.intern_str(&format!("{}.{}", module.name_of(func), module.functions.len()));
    module.add_function(copy)
}
