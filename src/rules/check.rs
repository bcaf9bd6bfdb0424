//! Checks what a rule from a file builds, before folding or any pass relies on it. The built-in rules have tests.

use cranelift_entity::EntityRef;

use super::evaluate::{Evaluated, Evaluator, Stop};
use crate::base::{Block, Inst};
use crate::ir::{Kind, Operand, Stage, Type};
use crate::tables::schema::Function;
use crate::tables::{Opcode, RuleSet, op};
use crate::verify::{Checker, is_storable};

impl Evaluator<'_> {
    /// An instruction that is about to be folded or made.
    #[cold]
    pub(super) fn check_inst(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Evaluated<()> {
        let body = &*self.cursor.body;
        let registry = self.cursor.registry;
        if operands.contains(&self.root.into()) {
            return Err(self.mistake("uses the instruction that it replaces"));
        }
        self.check_exists(ty)?;
        let is_cast = matches!(op, op::G_ZEXT | op::G_SEXT | op::G_TRUNC | op::G_FPEXT | op::G_FPTRUNC);
        if is_cast && matches!(*operands, [only] if only.is_value() && self.cursor.type_of(only) == ty) {
            return Ok(());
        }
        // Only a return can replace a return, so the root knows what the function returns.
        let returned = body.operands(self.root).first().map_or(Type::VOID, |&value| self.cursor.type_of(value));
        let stage = if self.rule.set == RuleSet::Selections.0 { Stage::Legalize } else { Stage::Prepare };
        let checker = Checker { registry, functions: self.functions, body, result: returned, stage };
        checker.inst(op, ty, operands).map_err(|why| self.mistake(&format!("is ill-typed here: {why}")))
    }

    /// A type that a function has computed, or that a number is to have.
    #[cold]
    pub(super) fn check_exists(&self, ty: Type) -> Evaluated<()> {
        let exists = match ty.kind() {
            // The legalizer computes in up to twice the width that it is given.
            Kind::Int | Kind::Signed => Type::checked_int(ty.bits().div_ceil(2).into()).is_ok(),
            Kind::Float => matches!(ty.bits(), 16 | 32 | 64),
            Kind::Struct => (0..2)
                .filter_map(|index| self.cursor.registry.member(ty, index))
                .all(|member| member.is_aggregate() || is_storable(self.cursor.registry, member)),
            _ => true,
        };
        match exists && (!ty.is_vector() || ty.scalar().checked_vector(ty.lanes().into()).is_ok()) {
            true => Ok(()),
            false => Err(self.mistake(&format!("asks for the type {ty:?}, and there is none"))),
        }
    }

    /// For the functions that make instructions.
    #[cold]
    pub(super) fn check_arguments(&self, function: Function, [x, y]: [Operand; 2]) -> Evaluated<()> {
        let [a, b] = [x, y].map(|operand| self.cursor.type_of(operand));
        let fits = match function {
            Function::Splat => x.is_value() && (a.is_numeric() || a.is_pointer() || !b.is_vector()),
            Function::ZExtOrTrunc | Function::SExtOrTrunc => y.is_value() && a.is_int() && b.is_int() && a.like(b) == a,
            Function::Pointing => y.is_value() && b.is_pointer(),
            _ => true,
        };
        if fits { Ok(()) } else { Err(self.mistake(&format!("cannot use {function:?} on these types"))) }
    }

    /// What is to stand where only a value can.
    #[cold]
    pub(super) fn check_value(&self, value: Operand) -> Evaluated<()> {
        match value.is_value() && value != self.root.into() && !self.cursor.type_of(value).is_void() {
            true => Ok(()),
            false => Err(self.mistake("needs a value where it has a type, a literal, or nothing")),
        }
    }

    /// Runs the rule, and checks all that it has made: hooks and functions make instructions too.
    #[cold]
    pub(super) fn replace_root_checked(&mut self) -> Evaluated<()> {
        let since = self.cursor.body.inst_count();
        let flow = self.flow_of(self.root);
        let outcome = self.replace_root();
        if let Err(Stop::Failed(_)) = outcome {
            return outcome;
        }
        let body = &*self.cursor.body;
        for made in (since..body.inst_count()).map(Inst::new).filter(|&made| body.block_of(made).is_some()) {
            if self.flow_of(made) != Flow::None {
                return Err(self.mistake(&format!("puts {} in the middle of a block", body[made].op)));
            }
            self.check_inst(body[made].op, body[made].ty, &body.resolved_operands(made))?;
        }
        let is_lost = body.block_of(self.root).is_none() && body.resolve(self.root.into()) == self.root.into();
        if is_lost && !matches!(body[self.root].ty, Type::VOID | Type::TOKEN) {
            return Err(self.mistake("erases an instruction that has a value"));
        }
        match (flow, self.flow_of(self.root)) {
            (before, after) if before == after => outcome,
            (Flow::Phi(_), Flow::None) if body.block_of(self.root).is_none() => outcome,
            _ => Err(self.mistake("changes the control flow, which no rule can")),
        }
    }

    fn flow_of(&self, inst: Inst) -> Flow {
        let body = &*self.cursor.body;
        let mut blocks: Vec<_> = body.operands(inst).iter().filter_map(|operand| operand.as_block()).collect();
        blocks.sort_unstable();
        blocks.dedup();
        match body[inst].op {
            _ if body.block_of(inst).is_none() => Flow::None,
            op if op.is_phi() => Flow::Phi(blocks),
            op if op.is_terminator() => Flow::Exit(blocks),
            _ => Flow::None,
        }
    }
}

/// The part that an instruction has in the control flow.
#[derive(PartialEq, Eq)]
enum Flow {
    None,
    Phi(Vec<Block>),
    Exit(Vec<Block>),
}
