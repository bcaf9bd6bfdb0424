//! What `td/opcodes` says of an opcode.

use super::TypeSet;

bitflags::bitflags! {
    /// See `td/classes/opcodes.td`.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u16 {
        const Pure = 1;
        const ReadsOnly = 1 << 1;
        const Elementwise = 1 << 2;
        const Commutative = 1 << 3;
        const Convergent = 1 << 4;
        const Terminator = 1 << 5;
        const Phi = 1 << 6;
        const Variadic = 1 << 7;
        const IsAtomic = 1 << 8;
        const NamesMembers = 1 << 9;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OperandRule {
    Value(TypeSet),
    /// A value of the type of the operand before it.
    Same,
    Label,
    Literal,
    TypeOperand,
    Callee,
    Text,
    NodeOperand,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ResultRule {
    Nothing,
    OfOperand(u8),
    BoolLikeFirst,
    ElementOfOperand(u8),
    /// A struct of the operand's type and a boolean of its shape.
    WithFlag(u8),
    /// Whoever makes the instruction says.
    Given(TypeSet),
}

/// For a SPIR-V instruction `operands` is empty: the grammar describes those.
#[derive(Clone, Copy, Debug)]
pub struct OpcodeInfo<'a> {
    pub result: ResultRule,
    pub operands: &'a [OperandRule],
}
