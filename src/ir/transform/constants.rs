//! Turns constant expressions into instructions.
//!
//! ```text
//! G_STORE expr G_GEP(@table, i32, 2), %x    =>    %p = G_GEP @table, i32, 2
//!                                                 G_STORE %p, %x
//! ```

use hashbrown::HashMap;

use super::blocks::place_for_operand;
use crate::base::{Const, Inst};
use crate::ir::{Body, ConstData, Cursor, Operand, Registry};
use crate::tables::op;

/// Computes each constant operand of `inst` that `is_chosen`, with those of its parts that are: before `inst`, or for a
/// phi at the end of the predecessor. Only an expression or a composite may be chosen.
#[inline]
pub(crate) fn expand_constants(
    body: &mut Body,
    registry: &Registry,
    inst: Inst,
    is_chosen: &mut impl FnMut(Const) -> bool,
) {
    for slot in 0..body.operands(inst).len() {
        if let Some(constant) = body.operands(inst)[slot].as_const().filter(|&constant| is_chosen(constant)) {
            let mut cursor = Cursor::before(body, registry, place_for_operand(body, inst, slot));
            body.operands_mut(inst)[slot] = expand(&mut cursor, constant, is_chosen, &mut HashMap::new());
        }
    }
}

fn expand(
    cursor: &mut Cursor,
    constant: Const,
    is_chosen: &mut impl FnMut(Const) -> bool,
    done: &mut HashMap<Const, Operand>,
) -> Operand {
    let registry = cursor.registry;
    let mut operands = registry.const_parts(constant);
    for operand in &mut operands {
        if let Some(part) = operand.as_const().filter(|&part| is_chosen(part)) {
            *operand = done.get(&part).copied().unwrap_or_else(|| expand(cursor, part, is_chosen, done));
        }
    }
    let opcode = if let &ConstData::Op { op, .. } = registry.const_data(constant) { op } else { op::G_CONSTRUCT };
    *done.entry(constant).or_insert(cursor.insert(opcode, registry.const_type(constant), &operands).into())
}
