//! What the builtins that take pointers need to know of them.

use crate::ir::{ConstData, Cursor, Operand, Type};
use crate::tables::op;

/// `pointer` with this pointee. Any other value stays as it is.
pub(super) fn pointing(cursor: &mut Cursor, pointer: Operand, pointee: Type) -> Operand {
    match cursor.type_of(pointer).space() {
        Some(space) => cursor.bitcast(cursor.registry.pointer_to(pointee, space), pointer),
        None => pointer,
    }
}

/// What `pointer` is once casts, and steps to a first member, are taken off.
pub(super) fn origin(cursor: &Cursor, mut pointer: Operand) -> Operand {
    loop {
        let (op, operands) = match pointer {
            Operand::Reg(inst) => (cursor.body[inst].op, cursor.body.operands(inst)),
            Operand::Const(constant) if let ConstData::Op { op, operands } = cursor.registry.const_data(constant) => {
                (*op, &operands[..])
            }
            _ => return pointer,
        };
        pointer = match (op, operands) {
            (op::G_BITCAST | op::G_ADDRSPACE_CAST, &[inner]) => cursor.body.resolve(inner),
            (op::G_GEP, &[base, _, ref indices @ ..])
                if indices.iter().all(|&index| cursor.registry.as_bits(index) == Some(0)) =>
            {
                cursor.body.resolve(base)
            }
            _ => return pointer,
        };
    }
}

/// The type of the variable at whose start `pointer` points, if that is known.
pub(super) fn variable_type(cursor: &Cursor, pointer: Operand) -> Option<Type> {
    let origin = origin(cursor, pointer);
    match cursor.registry.as_global(origin) {
        Some(global) => Some(cursor.registry.globals[global].ty),
        None => cursor.body.operands(cursor.body.defined_by(origin, op::G_ALLOCA)?)[0].as_type(),
    }
}
