//! The signatures that the build script makes from `td/signatures`, where `classes.td` says what each part means.
//! It also makes the enumerations `Constraint`, `Source` and `Relation`, with a variant for each operator there.

use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, TypeSet, op};

include!(concat!(env!("OUT_DIR"), "/signatures.rs"));

/// Constraints that must all hold.
pub type Constraints = &'static [Constraint];

pub struct Signature {
    pub result: Constraints,
    /// One for each operand.
    pub operands: Constraints,
    pub is_node: bool,
}

#[inline]
pub fn has_signature(op: Opcode) -> bool {
    OF_OPCODE.get(op.index()).is_some_and(|&group| group != 0)
}

pub fn of_opcode(op: Opcode) -> &'static [Signature] {
    OF_OPCODE.get(op.index()).map_or(&[], |&group| GROUPS[usize::from(group)])
}

pub fn of_enumerant(kind: OperandKind, value: u32) -> &'static [Signature] {
    GROUPS[group_of_enumerant(kind, value)]
}
