//! Finds the types that hand-written text leaves out. The printer leaves out none.

use super::constants::Written;
use crate::grammar::{self, Set};
use crate::mir::{Body, Function, Module, result_type};
use crate::registry::{Operand, Registry, Space, Type};
use crate::tables::{Opcode, OperandRule, ResultRule, Traits, TypeSet, op};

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

/// The one type in a set such as `i32`.
fn only_type(types: TypeSet) -> Option<Type> {
    let candidates = [(TypeSet::I1, Type::BOOL), (TypeSet::I8, Type::I8), (TypeSet::I32, Type::I32)];
    candidates.into_iter().find(|&(element, _)| types - TypeSet::SIGNS == element | TypeSet::Scalar).map(|(_, ty)| ty)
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
            (op::G_INSERT_DYNAMIC, _) if index == 1 => self.known(0).map(Type::scalar),
            (op::G_EXTRACT_DYNAMIC | op::G_INSERT_DYNAMIC, _) if index > 0 => Some(Type::I32),
            (_, Some(OperandRule::Value(_) | OperandRule::Same)) => self.of_listed_value(index),
            (op::G_PHI, None) => self.stated,
            (op::G_SWITCH, None) => self.known(0),
            (op::G_RET, None) => Some(self.result),
            (op::G_GEP | op::G_ALLOCA, None) => Some(Type::I32),
            (op::G_CONSTRUCT, None) => self.stated.and_then(|ty| self.registry.member(ty, index as u64)),
            (op::G_CALL, None) => self.callee().and_then(|callee| callee.params.get(index - 1)).map(|param| param.ty),
            (op::G_ROUTINE | op::G_CALL_INDIRECT, None) => None,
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

    /// Looks at the operands that have the same type, then at the result.
    fn of_listed_value(&self, index: usize) -> Option<Type> {
        let info = self.op.info();
        let first = (0..=index).rfind(|&other| info.operands[other] != OperandRule::Same)?;
        let count = 1 + info.operands[first + 1..].iter().take_while(|&&rule| rule == OperandRule::Same).count();
        let mut group = first..first + count;
        let of_result = matches!(info.result, ResultRule::OfOperand(other) if group.contains(&other.into()));
        let fixed = if let OperandRule::Value(types) = info.operands[first] { only_type(types) } else { None };
        group.find_map(|other| self.known(other)).or(self.stated.filter(|_| of_result)).or(fixed)
    }

    pub fn result_type(&self, operands: &[Operand]) -> Option<Type> {
        let type_of =
            |index: usize| operands.get(index).map_or(Type::VOID, |&found| self.body.type_of(self.registry, found));
        match self.op {
            op::G_ALLOCA => Some(Type::pointer(Space::Function)),
            op::G_CALL => self.callee().map(|callee| callee.result),
            op::G_EXTRACT => operands
                .get(1..)?
                .iter()
                .try_fold(type_of(0), |ty, index| self.registry.member(ty, index.as_lit()?.into())),
            op::G_GEP => Some(type_of(0)),
            _ if self.is_extended_maths() && self.op.has(Traits::Elementwise) => Some(type_of(0)),
            _ => result_type(self.registry, self.op, type_of),
        }
    }
}
