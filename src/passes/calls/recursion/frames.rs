//! The stack. Each variable of a recursive function, and each value that lives across an inner call, becomes an array that
//! the function's depth indexes. Unlike frames in one array of bytes, these keep their types, and on Vulkan a pointer in
//! one is not taken for what another holds.
//!
//! ```text
//! %v = G_ALLOCA i32              %vs = G_ALLOCA [64 x i32]
//! G_STORE %v, 1            =>    G_STORE (G_GEP %vs, i32, %depth), 1
//! ```

use cranelift_entity::SecondaryMap;

use super::Variable;
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::analysis::{Cfg, Dominators};
use crate::ir::transform::place_for_operand;
use crate::ir::{Body, Cursor, Flags, Operand, Registry, Type, TypeData, round_up};
use crate::tables::op;
use crate::verify;

/// Unless the user gives a size, a stack has this many bytes, or room for [`LEAST_DEPTH`] if that is more.
const STACK_BYTES: u64 = 8192;
const LEAST_DEPTH: u64 = 32;

/// How much room there is for frames.
#[derive(Clone, Copy)]
pub enum Stack {
    Default,
    Bytes(u32),
    /// For each function, since none of them is recursive.
    OneFrame,
}

/// What the merged function has for one function of the cycle.
pub struct Activation {
    /// Its instructions are those from this one up to the next function's.
    pub first: Inst,
    /// The index of its innermost frame.
    pub depth: Variable,
    /// The comparison of the depth with its limit, which is still to be filled in.
    pub overflows: Inst,
}

/// A `G_ALLOCA` that is to become an array.
#[derive(Clone, Copy)]
struct Slot {
    depth: Variable,
    element: Type,
}

/// `name` is that of a function of the cycle.
pub fn allocate(
    body: &mut Body,
    registry: &Registry,
    activations: &[Activation],
    stack: Stack,
    name: &str,
) -> Result<()> {
    let owner = |inst: Inst| activations[..activations.partition_point(|it| it.first <= inst)].last();
    let mut slots = SecondaryMap::<Inst, Option<Slot>>::new();
    for alloca in body.find_all(op::G_ALLOCA).collect::<Vec<_>>() {
        let Some(activation) = owner(alloca) else { continue };
        let element = element_type(body, registry, alloca).ok_or_else(|| {
            Error::unsupported(body[alloca].loc, "a recursive function cannot have an alloca of a run-time size")
        })?;
        slots[alloca] = Some(Slot { depth: activation.depth, element });
        body.remove(alloca);
        body.prepend(alloca);
    }
    for (value, variable) in spill(body, registry) {
        if let (Some(activation), Operand::Reg(alloca)) = (owner(value), variable.address) {
            slots[alloca] = Some(Slot { depth: activation.depth, element: variable.ty });
        }
    }

    let bytes =
        slots.values().flatten().fold(0u64, |sum, slot| sum.saturating_add(registry.size_of(slot.element))).max(1);
    let limit = match stack {
        Stack::Default => (STACK_BYTES / bytes).max(LEAST_DEPTH),
        Stack::Bytes(size) => u64::from(size) / bytes,
        Stack::OneFrame => 1,
    };
    if limit == 0 {
        let message =
            format!("`{name}` is recursive, and one call of it needs a `Options::stack_size` of {bytes} bytes");
        return Err(Error::limit(Loc::UNKNOWN, message));
    }
    activations.iter().for_each(|it| body.operands_mut(it.overflows)[1] = registry.bits(Type::I32, limit).into());
    for user in body.all_insts().collect::<Vec<_>>() {
        for position in 0..body.operands(user).len() {
            let array = body.operands(user)[position];
            let Some(slot) = array.as_reg().and_then(|inst| slots[inst]) else { continue };
            let mut cursor = Cursor::before(body, registry, place_for_operand(body, user, position));
            let depth = slot.depth.get(&mut cursor);
            let operands = [array, slot.element.into(), depth];
            let address = cursor.build_with(op::G_GEP, cursor.type_of(array), &operands, Flags::INBOUNDS);
            body.operands_mut(user)[position] = address;
        }
    }
    for (alloca, slot) in slots.iter().filter_map(|(alloca, &slot)| Some((alloca, slot?))) {
        let array = TypeData::Array { element: slot.element, length: Some(limit), stride: None };
        body.set_operands(alloca, &[verify::intern_type(registry, array)?.into(), body.operand(alloca, 1)]);
    }
    Ok(())
}

/// What `alloca` holds, padded to its alignment. `None` if its size is not constant.
fn element_type(body: &Body, registry: &Registry, alloca: Inst) -> Option<Type> {
    let [Operand::Type(ty), Operand::Lit(align), ref count @ ..] = *body.operands(alloca) else { return None };
    let ty = count.first().map_or(Some(ty), |&count| Some(registry.array(ty, registry.as_bits(count)?)))?;
    let size = registry.size_of(ty);
    Some(match round_up(size.max(1), align.max(1).into()) - size {
        0 => ty,
        padding => registry.tuple(&[ty, registry.array(Type::I8, padding)]),
    })
}

/// Gives a variable to each value whose definition no longer dominates a use, since a call lies between them.
fn spill(body: &mut Body, registry: &Registry) -> Vec<(Inst, Variable)> {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let node = |body: &Body, inst| cfg.node(body.block_of(inst)?);
    let mut variables = SecondaryMap::<Inst, Option<Variable>>::new();
    for user in body.all_insts().collect::<Vec<_>>() {
        for position in 0..body.operands(user).len() {
            let Operand::Reg(value) = body.operands(user)[position] else { continue };
            let place = place_for_operand(body, user, position);
            if node(body, value).zip(node(body, place)).is_none_or(|(from, to)| dominators.dominates(from, to)) {
                continue;
            }
            let variable = *variables[value].get_or_insert_with(|| {
                let mut cursor = Cursor::after(body, registry, value);
                let ty = cursor.body[value].ty;
                let variable = Variable::new(&mut cursor, ty);
                variable.set(&mut cursor, value.into());
                variable
            });
            let reloaded = variable.get(&mut Cursor::before(body, registry, place));
            body.operands_mut(user)[position] = reloaded;
        }
    }
    variables.iter().filter_map(|(value, &variable)| Some((value, variable?))).collect()
}
