//! Turns the constants that a function cannot refer to into instructions: expressions, and composites of addresses.

use super::types::{LegalTypes, memoized};
use crate::base::{Const, Error, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::transform::expand_constants;
use crate::ir::{Body, ConstData};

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
        memoized(&self.summaries.needs_instructions, composite, || members.iter().any(is_computed))
    }

    /// Computes those operands of `inst` that need it.
    pub fn materialize_operands(&self, body: &mut Body, inst: Inst) -> Result<()> {
        let registry = self.registry;
        let since = body.inst_count();
        let mut refused = None;
        expand_constants(body, registry, inst, &mut |constant| match registry.const_data(constant) {
            _ if !self.needs_instructions(constant) => false,
            ConstData::Op { op, .. } if op.is_generic() => true,
            ConstData::Composite(_) => true,
            _ => {
                refused = Some(type_name(registry, registry.const_type(constant)));
                false
            }
        });
        if let Some(name) = refused {
            return Err(Error::unsupported(
                body[inst].loc,
                format!("the target has no specialization constant of {name}"),
            ));
        } else if body.inst_count() > since {
            body.record_pass(inst, since, "constant expression");
        }
        Ok(())
    }
}
