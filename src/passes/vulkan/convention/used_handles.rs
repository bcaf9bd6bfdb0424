//! Which resources a function uses, as an optimizing front end would find. The bindings must not depend on whether the
//! front end optimized.

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::Inst;
use crate::ir::transform::addresses::fixed_offset;
use crate::ir::transform::simplify_branches;
use crate::ir::{Body, DeadCode, InstData, Operand, Registry, Space, Type, Walk, fold};
use crate::tables::{Opcode, op};

/// How far back a pointer is followed.
const MAX_STEPS: usize = 32;

pub(super) fn is_request(opcode: Opcode) -> bool {
    matches!(opcode, op::G_RESOURCE | op::G_IMPLICIT_RESOURCE | op::G_COUNTER | op::G_IMPLICIT_COUNTER)
}

pub(super) fn drop_unused(body: &mut Body, registry: &Registry) {
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        body.refresh(inst);
        let op = body[inst].op;
        let InstData { ty, flags, .. } = body[inst];
        fold(registry, body, op, ty, body.operands(inst), flags)
            .into_iter()
            .for_each(|value| body.replace(inst, value));
    }
    body.commit();
    simplify_branches(body, registry);
    DeadCode::default().remove(body);
}

/// The local variable that `pointer` is in, with its offset if that is constant.
fn locate(body: &Body, registry: &Registry, mut pointer: Operand) -> Option<(Inst, Option<i64>)> {
    let mut offset = Some(0i64);
    for _ in 0..MAX_STEPS {
        let inst = pointer.as_reg()?;
        match body[inst].op {
            op::G_ALLOCA => return Some((inst, offset)),
            op::G_GEP => {
                offset = offset.zip(fixed_offset(registry, body.operands(inst))).map(|(a, b)| a.wrapping_add(b))
            }
            op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_COPY => {}
            _ => return None,
        }
        pointer = body.operand(inst, 0);
    }
    None
}

/// Whether a handle can move from one place in memory to another as something else: in an aggregate, or as bytes.
fn moves_unseen(body: &Body, registry: &Registry) -> bool {
    let is_handle = |value: Operand| body.type_of(registry, value).is_handle();
    let stores = body.find_all(op::G_STORE).filter(|&store| is_handle(body.operand(store, 1)));
    let mut holders = EntitySet::new();
    let mut is_anywhere = false;
    for store in stores.filter(|&store| body.operand(store, 1).as_reg().is_some()) {
        match locate(body, registry, body.operand(store, 0)) {
            Some((variable, _)) => _ = holders.insert(variable),
            None => is_anywhere = true,
        }
    }
    let may_hold = |pointer: Operand| {
        matches!(body.type_of(registry, pointer).space(), Some(Space::Function | Space::Private | Space::Generic))
            && locate(body, registry, pointer).is_none_or(|(variable, _)| is_anywhere || holders.contains(variable))
    };
    body.all_insts().any(|inst| match (body[inst].op, body.operands(inst)) {
        (op::G_INSERT | op::G_CONSTRUCT, values) => values.iter().any(|&value| is_handle(value)),
        (op::G_LOAD, &[from, _]) => !body[inst].ty.is_handle() && may_hold(from),
        (op::G_MEMCPY | op::G_MEMMOVE, &[_, from, ..]) => may_hold(from),
        _ => false,
    })
}

/// The handles that reach an access. Asking for a buffer's counter does not use the buffer, and a handle that is put
/// in memory is used only if one of its type that may come from there is.
pub(super) fn used_handles(body: &Body, registry: &Registry) -> EntitySet<Inst> {
    let handles = |inst| {
        body.operands(inst).iter().filter_map(|operand| operand.as_reg()).filter(|&reg| body[reg].ty.is_handle())
    };
    let is_exact = !moves_unseen(body, registry);
    // The variable and the offset that a load or a store accesses, if both are known.
    let cell = |inst: Inst| {
        let is_access = is_exact && matches!(body[inst].op, op::G_LOAD | op::G_STORE);
        let (variable, offset) = locate(body, registry, body.operand(inst, 0)).filter(|_| is_access)?;
        Some((variable, offset?))
    };
    let mut pending = Vec::new();
    let mut stored = HashMap::<Type, HashMap<_, Vec<Inst>>>::new();
    for inst in body.all_insts().filter(|&inst| !body[inst].ty.is_handle()) {
        match body[inst].op {
            op::G_DEBUG_VALUE => {}
            op::G_STORE | op::G_INSERT | op::G_CONSTRUCT => {
                handles(inst)
                    .for_each(|it| stored.entry(body[it].ty).or_default().entry(cell(inst)).or_default().push(it));
            }
            _ => pending.extend(handles(inst)),
        }
    }
    let mut used = EntitySet::new();
    while let Some(handle) = pending.pop() {
        if !used.insert(handle) || is_request(body[handle].op) {
            continue;
        }
        pending.extend(handles(handle));
        let ty = body[handle].ty;
        if matches!(body[handle].op, op::G_LOAD | op::G_EXTRACT) {
            match cell(handle).zip(stored.get_mut(&ty)) {
                Some((own, cells)) => {
                    pending.extend([Some(own), None].iter().filter_map(|key| cells.remove(key)).flatten())
                }
                None => pending.extend(stored.remove(&ty).into_iter().flat_map(HashMap::into_values).flatten()),
            }
        }
    }
    used
}
