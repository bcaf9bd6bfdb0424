//! The type that an operand must have, as far as `td/opcodes` and the other operands decide it. MIR text and the
//! Builder use it for numbers that state no type.

use crate::ir::Type;
use crate::tables::{Opcode, OperandRule, ResultRule, TypeSet, op};

/// The one type in a set such as `i32`.
fn only_type(types: TypeSet) -> Option<Type> {
    let candidates = [(TypeSet::I1, Type::BOOL), (TypeSet::I8, Type::I8), (TypeSet::I32, Type::I32)];
    candidates.into_iter().find(|&(element, _)| types - TypeSet::SIGNS == element | TypeSet::Scalar).map(|(_, ty)| ty)
}

/// `known` gives the types of the operands that have one, and `result` that of the result if it was stated.
pub fn operand_type(
    op: Opcode,
    index: usize,
    known: impl Fn(usize) -> Option<Type>,
    result: Option<Type>,
) -> Option<Type> {
    match (op, index) {
        (op::G_INSERT_DYNAMIC, 1) => return known(0).map(Type::scalar),
        (op::G_VECREDUCE_FADD | op::G_VECREDUCE_FMUL, 0) => return known(1).map(Type::scalar),
        (op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC, 1..) => return Some(Type::I32),
        _ => {}
    }
    let info = op.info();
    let first = info.operands.get(..=index)?.iter().rposition(|&rule| rule != OperandRule::Same)?;
    let count = 1 + info.operands[first + 1..].iter().take_while(|&&rule| rule == OperandRule::Same).count();
    let mut group = first..first + count;
    let of_result = matches!(info.result, ResultRule::OfOperand(other) if group.contains(&other.into()));
    let fixed = || if let OperandRule::Value(types) = info.operands[first] { only_type(types) } else { None };
    group.find_map(known).or(result.filter(|_| of_result)).or_else(fixed)
}
