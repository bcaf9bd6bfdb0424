//! The signatures that the build script makes from `td/signatures`, where `classes.td` says what each part means.

use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, TypeSet, op};

include!(concat!(env!("OUT_DIR"), "/signatures.rs"));

/// Constraints that must all hold.
pub type Constraints = &'static [Constraint];
type Numbers = &'static [u32];

pub struct Signature {
    pub result: Constraints,
    /// One for each operand.
    pub operands: Constraints,
    pub is_node: bool,
}

pub enum Source {
    ResultType,
    SizeType,
    ReturnedType,
    Operand(usize),
    ElementOf(&'static Source),
    PointeeOf(&'static Source),
    TexelOf(&'static Source),
    Wider(&'static Source),
    Indexed(&'static Source, usize),
}

pub enum Constraint {
    All(Constraints),
    OneOf(Constraints),
    NoneOf(Constraints),
    If(Constraints, Constraints),
    Also(&'static Source, Constraints),
    Says(&'static str, Constraints),
    Vulkan(Constraints),
    OpenCL(Constraints),
    PlainImages(Constraints),
    Rest(Constraints),

    Types(TypeSet),
    Is(&'static Source),
    LanesOf(&'static Source),
    WidthOf(&'static Source),
    SpaceOf(&'static Source),
    BitsOf(&'static Source),
    Wide(Numbers),
    Counts(Numbers),
    Into(Numbers),
    Declared(&'static [Opcode]),
    PointerTo(Constraints),
    Fields(Constraints),
    Elements(Constraints),
    Texels(Constraints),
    Contains(Constraints),
    AType(Constraints),
    Block,
    Spaced,
    Field(usize, Numbers),
    FieldOf(&'static Source, usize, usize),
    Spans(&'static Source),
    Locates(&'static Source, u32),
    Measures(&'static Source),

    Label,
    Literal,
    Callee,
    Text,
    NodeOperand,
    Constant,
    Known,
    Among(Numbers),
    Between(u64, u64),
    CountOf(&'static Source),
    PowerOfTwo,
    HasAny(Numbers),
    HasNone(Numbers),
    HasOnly(Numbers),
    HasOneAtMost(Numbers),
    With(OperandKind, u32, Constraints),

    MadeBy(&'static [Opcode]),
    Decorated(Numbers),
    Reached,
    Stages(Numbers),
    Modes(usize, usize, Numbers),
    Stated(Numbers),
    Since(u8),
    Relation(Relation),
}

#[derive(Clone, Copy)]
pub enum Relation {
    Constituents,
    ChosenLanes,
    Arguments,
    Counterpart,
    LastMember,
    LaidOut,
    Volume,
    OneMask,
}

#[inline]
pub fn has_signature(op: Opcode) -> bool {
    OF_OPCODE[op.index()] != 0
}

pub fn of_opcode(op: Opcode) -> &'static [Signature] {
    GROUPS[usize::from(OF_OPCODE[op.index()])]
}

pub fn of_enumerant(kind: OperandKind, value: u32) -> &'static [Signature] {
    GROUPS[group_of_enumerant(kind, value)]
}
