//! Keeps float arithmetic as it is written. naga drops `NoContraction`, and WebGPU lets a driver fuse, reassociate, and
//! ignore the sign of a zero, which would undo the precise routines.
//!
//! ```text
//! %s = OpFAdd %a, %b    =>    %s = G_BITCAST (G_UMIN (G_BITCAST (OpFAdd %a, %b)), 0xfffffffe)
//! ```
//!
//! The minimum only turns one NaN into another, but no compiler sees through it.

use crate::base::Inst;
use crate::ir::{Body, Cursor, Flags, Operand, Registry, Type};
use crate::tables::op;

/// The last bit pattern but one, which is a NaN as the last is.
const ALMOST_ALL_ONES: i64 = -2;

pub(super) fn protect(body: &mut Body, registry: &Registry) {
    let is_exact = |&inst: &Inst| {
        let data = &body[inst];
        let may_change = if data.op == op::OpFMul { Flags::REASSOC | Flags::CONTRACT } else { Flags::REASSOC };
        data.ty.scalar() == Type::F32 && !data.flags.intersects(may_change)
    };
    let arithmetic = body.find_where(|opcode| matches!(opcode, op::OpFAdd | op::OpFSub | op::OpFMul));
    for inst in arithmetic.filter(is_exact).collect::<Vec<_>>() {
        let since = body.inst_count();
        let data = body[inst];
        let [a, b] = [0, 1].map(|slot| body.operand(inst, slot));
        let mut cursor = Cursor::before(body, registry, inst);
        let operands = [hide_zero(&mut cursor, a, b), hide_zero(&mut cursor, b, a)];
        let result = cursor.insert(data.op, data.ty, &operands);
        cursor.body[result].flags = data.flags;
        let bits = cursor.bitcast(data.ty.as_int(), result.into());
        let hidden = cursor.op_imm(op::G_UMIN, bits, ALMOST_ALL_ONES);
        body.mutate(inst, op::G_BITCAST, &[hidden]);
        body[inst].flags = Flags::empty();
        body.record_pass(inst, since, "exact arithmetic");
    }
}

/// If `value` has a zero, the same by way of `other`: it differs only where that is a NaN.
fn hide_zero(cursor: &mut Cursor, value: Operand, other: Operand) -> Operand {
    let registry = cursor.registry;
    let is_zero = |lane: &Operand| registry.as_float(*lane) == Some(0.0);
    if !value.as_const().is_some_and(|constant| is_zero(&value) || registry.const_parts(constant).iter().any(is_zero)) {
        return value;
    }
    let ty = cursor.type_of(value);
    let [bits, word] = [value, other].map(|operand| cursor.bitcast(ty.as_int(), operand));
    let flipped = cursor.op_imm(op::G_XOR, bits, ALMOST_ALL_ONES);
    let almost_ones = cursor.op_imm(op::G_UMAX, word, ALMOST_ALL_ONES);
    let hidden = cursor.op(op::G_XOR, &[almost_ones, flipped]);
    cursor.bitcast(ty, hidden)
}
