//! Turns the constants that a function cannot refer to into instructions: expressions, and composites of addresses.

use super::types::LegalTypes;
use crate::base::{Const, Error, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::transform::addresses::place_for_operand;
use crate::ir::{Body, ConstData, Cursor, Operand, Operands};
use crate::tables::op;

impl LegalTypes<'_> {
    #[inline]
    pub fn needs_instructions(&self, constant: Const) -> bool {
        match self.registry.const_data(constant) {
            ConstData::Op { op, .. } if op.is_generic() => true,
            // These have no parts to be taken apart into.
            ConstData::Op { .. } | ConstData::Spec { .. } => !self.is_legal(self.registry.const_type(constant)),
            ConstData::Composite(members) => self.has_computed_member(constant, members),
            _ => false,
        }
    }

    fn has_computed_member(&self, composite: Const, members: &[Const]) -> bool {
        let is_computed = |&member: &Const| {
            matches!(self.registry.const_data(member), ConstData::Global(_) | ConstData::Function(_))
                || self.needs_instructions(member)
        };
        if self.registry.const_type(composite).is_vector() {
            return members.iter().any(is_computed);
        }
        if let Some(&known) = self.summaries.needs_instructions.borrow().get(&composite) {
            return known;
        }
        let found = members.iter().any(is_computed);
        self.summaries.needs_instructions.borrow_mut().insert(composite, found);
        found
    }

    /// One level of `constant` as an instruction. Its operands have their turn when that is legalized.
    fn materialize(&self, cursor: &mut Cursor, constant: Const) -> Result<Operand> {
        let ty = self.registry.const_type(constant);
        match self.registry.const_data(constant) {
            ConstData::Op { op, operands } if op.is_generic() => Ok(cursor.insert(*op, ty, operands).into()),
            ConstData::Composite(members) => {
                let members: Operands = members.iter().map(|&member| member.into()).collect();
                Ok(cursor.insert(op::G_CONSTRUCT, ty, &members).into())
            }
            _ => {
                let name = type_name(self.registry, ty);
                Err(Error::unsupported(cursor.loc, format!("the target has no specialization constant of {name}")))
            }
        }
    }

    /// Computes those operands of `inst` that need it: before it, or for a phi at the end of the predecessor.
    pub fn materialize_operands(&self, body: &mut Body, inst: Inst) -> Result<()> {
        for index in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[index];
            let Some(constant) = operand.as_const().filter(|&constant| self.needs_instructions(constant)) else {
                continue;
            };
            let place = place_for_operand(body, inst, index);
            let since = body.inst_count();
            let value = self.materialize(&mut Cursor::before(body, self.registry, place), constant)?;
            body.operands_mut(inst)[index] = value;
            body.record_pass(inst, since, "constant expression");
        }
        Ok(())
    }
}
