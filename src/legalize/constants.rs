//! Turns the constants that a function cannot refer to into instructions: expressions, and composites of addresses.

use super::types::LegalTypes;
use crate::entity::{Const, Inst};
use crate::error::{Error, Result};
use crate::mir::{Body, Cursor};
use crate::registry::{ConstData, Operand, Operands};
use crate::tables::op;

impl LegalTypes<'_> {
    #[inline]
    pub fn needs_instructions(&self, constant: Const) -> bool {
        match self.registry.const_data(constant) {
            ConstData::Op { op, .. } => op.is_generic(),
            ConstData::Spec { .. } => !self.is_legal(self.registry.const_type(constant)),
            ConstData::Composite(members) => members.iter().any(|&member| {
                matches!(self.registry.const_data(member), ConstData::Global(_) | ConstData::Function(_))
                    || self.needs_instructions(member)
            }),
            _ => false,
        }
    }

    /// One level of `constant` as an instruction. Its operands have their turn when that is legalized.
    fn materialize(&self, cursor: &mut Cursor, constant: Const) -> Result<Operand> {
        let ty = self.registry.const_type(constant);
        match self.registry.const_data(constant) {
            ConstData::Op { op, operands } => Ok(cursor.insert(*op, ty, operands).into()),
            ConstData::Composite(members) => {
                let members: Operands = members.iter().map(|&member| member.into()).collect();
                Ok(cursor.insert(op::G_CONSTRUCT, ty, &members).into())
            }
            _ => Err(Error::unsupported(cursor.loc, format!("the target has no specialization constant of {ty:?}"))),
        }
    }

    /// Computes those operands of `inst` that need it: before it, or for a phi at the end of the predecessor.
    pub fn materialize_operands(&self, body: &mut Body, inst: Inst) -> Result<()> {
        for index in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[index];
            let Some(constant) = operand.as_const().filter(|&constant| self.needs_instructions(constant)) else {
                continue;
            };
            let predecessor = body.operands(inst).get(index + 1).and_then(|operand| operand.as_block());
            let mut place = predecessor.filter(|_| body[inst].op.is_phi()).and_then(|block| body.last_inst(block));
            // A hint stays next to its branch.
            let is_hint = |inst: &Inst| matches!(body[*inst].op, op::G_LOOP_HINT | op::G_BRANCH_HINT);
            while let Some(hint) = place.and_then(|place| body.prev_inst(place)).filter(is_hint) {
                place = Some(hint);
            }
            let since = body.inst_count();
            let value = self.materialize(&mut Cursor::before(body, self.registry, place.unwrap_or(inst)), constant)?;
            body.operands_mut(inst)[index] = value;
            body.record_pass(inst, since, "constant expression");
        }
        Ok(())
    }
}
