//! Finds the types that hand-written text leaves out. The printer leaves out none.

use super::constants::Written;
use crate::ir::{Body, Function, Module, Operand, Registry, Space, Type, operand_type, result_type};
use crate::tables::grammar::{self, Set};
use crate::tables::{Opcode, OperandRule, Traits, op};

/// What a bare number stands for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Value(Type),
    Literal,
    Unknown,
}

/// One instruction, as far as it is written.
pub(super) struct Context<'a> {
    pub registry: &'a Registry,
    pub body: &'a Body,
    pub module: Option<&'a Module>,
    pub op: Opcode,
    pub written: &'a [Written<'a>],
    /// The type written for the result.
    pub stated: Option<Type>,
    /// What the function returns.
    pub result: Type,
}

impl Context<'_> {
    fn known(&self, index: usize) -> Option<Type> {
        let &Written::Complete(operand) = self.written.get(index)? else { return None };
        Some(self.body.type_of(self.registry, operand)).filter(|ty| operand.is_value() && !ty.is_void())
    }

    fn callee(&self) -> Option<&Function> {
        let &Written::Complete(Operand::Func(func)) = self.written.first()? else { return None };
        Some(&self.module?.functions[func])
    }

    pub fn wanted(&self, index: usize) -> Wanted {
        if let Written::Complete(_) = self.written[index] {
            return Wanted::Unknown;
        }
        let ty = match (self.op, self.op.info().operands.get(index)) {
            (_, Some(OperandRule::Value(_) | OperandRule::Same)) => {
                operand_type(self.op, index, |other| self.known(other), self.stated)
            }
            (op::G_PHI, None) => self.stated,
            (op::G_SWITCH, None) => self.known(0),
            (op::G_RET, None) => Some(self.result),
            (op::G_GEP | op::G_ALLOCA, None) => Some(Type::I32),
            (op::G_CONSTRUCT, None) => self.stated.and_then(|ty| self.registry.member(ty, index as u64)),
            (op::G_CALL, None) => self.callee().and_then(|callee| callee.params.get(index - 1)).map(|param| param.ty),
            (op::G_ROUTINE | op::G_INTRINSIC | op::G_CALL_INDIRECT, None) => None,
            _ if self.is_extended_maths() => {
                (0..self.written.len()).find_map(|other| self.known(other)).or(self.stated)
            }
            _ => return Wanted::Literal,
        };
        ty.map_or(Wanted::Unknown, Wanted::Value)
    }

    fn is_extended_maths(&self) -> bool {
        self.op.has(Traits::Pure) && grammar::instruction(self.op.index()).is_some_and(|found| found.set != Set::CORE)
    }

    pub fn result_type(&self, operands: &[Operand]) -> Option<Type> {
        let type_of =
            |index: usize| operands.get(index).map_or(Type::VOID, |&found| self.body.type_of(self.registry, found));
        match self.op {
            op::G_ALLOCA => Some(Type::pointer(Space::Function)),
            op::G_CALL => self.callee().map(|callee| callee.result),
            op::G_EXTRACT => self.registry.member_along(type_of(0), operands.get(1..)?),
            op::G_GEP => Some(type_of(0)),
            _ if self.is_extended_maths() && self.op.has(Traits::Elementwise) => Some(type_of(0)),
            _ => result_type(self.registry, self.op, type_of),
        }
    }
}
