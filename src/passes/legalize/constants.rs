//! Turns the constants that a function cannot refer to into instructions: expressions, composites of addresses, and
//! specialization constants of numbers that the device lacks.
//!
//! ```text
//! spec 7: half    =>    G_BITCAST (G_TRUNC (spec 7: i32))
//! ```

use std::collections::BTreeSet;

use super::types::{Action, LegalTypes, memoized};
use crate::base::{Const, Error, Inst, Loc, Result};
use crate::ir::text::type_name;
use crate::ir::transform::expand_constants;
use crate::ir::{Body, ConstData, Implicit, Module, Operand, Registry, Type};
use crate::tables::op;

impl LegalTypes<'_> {
    #[inline]
    pub fn needs_instructions(&self, constant: Const) -> bool {
        match self.registry.const_data(constant) {
            ConstData::Op { op, .. } if op.is_generic() => true,
            // These have no parts to be taken apart into.
            ConstData::Op { .. } | ConstData::Spec { .. } if !self.is_legal(self.registry.const_type(constant)) => true,
            ConstData::Op { operands, .. } => self.has_emulated_operand(constant, operands),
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

    fn has_emulated_operand(&self, expression: Const, operands: &[Operand]) -> bool {
        let is_emulated = |operand: Const| {
            let ty = self.registry.const_type(operand);
            ty.is_numeric() && self.is_usual(ty) && (!self.is_legal(ty) || self.needs_instructions(operand))
        };
        let finds = || operands.iter().filter_map(|operand| operand.as_const()).any(is_emulated);
        memoized(&self.summaries.needs_instructions, expression, finds)
    }

    /// An expression for a specialization constant, in constants that are a step closer to legal. The first has its id.
    fn respecialized(&self, ty: Type, id: u32, default: Const) -> Option<Const> {
        let registry = self.registry;
        let bits = registry.as_bits(default.into()).filter(|_| self.is_usual(ty))?;
        let spec = |ty, id, bits| registry.intern_const(ty, ConstData::Spec { id, default: registry.bits(ty, bits) });
        let (op, operand) = match self.action(ty) {
            Action::Widen(held) => (if ty.is_float() { op::G_BITCAST } else { op::G_TRUNC }, spec(held, id, bits)),
            _ => {
                let &(high, _) = self.implicit.iter().find(|known| known.1 == Implicit::HighWord { id })?;
                let words = [spec(Type::I32, id, bits), spec(Type::I32, high, bits >> 32)];
                (op::G_BITCAST, registry.composite(Type::I32.vector(2), &words))
            }
        };
        Some(registry.intern_const(ty, ConstData::Op { op, operands: [operand.into()].into() }))
    }

    /// Computes those operands of `inst` that need it.
    pub fn materialize_operands(&self, body: &mut Body, inst: Inst) -> Result<()> {
        let registry = self.registry;
        let since = body.inst_count();
        for slot in 0..body.operands(inst).len() {
            if let Some(constant) = body.operands(inst)[slot].as_const().filter(|&it| self.needs_instructions(it))
                && let ConstData::Spec { id, default } = *registry.const_data(constant)
            {
                let ty = registry.const_type(constant);
                let expression = self.respecialized(ty, id, default).ok_or_else(|| no_constant_of(registry, ty))?;
                body.operands_mut(inst)[slot] = expression.into();
            }
        }
        let mut refused = None;
        expand_constants(body, registry, inst, &mut |constant| match registry.const_data(constant) {
            _ if !self.needs_instructions(constant) => false,
            // One that stands in an expression is seen again, as an operand of its instruction.
            ConstData::Spec { .. } => false,
            ConstData::Op { op, .. } if !op.is_generic() && !self.is_usual(registry.const_type(constant)) => {
                refused = Some(registry.const_type(constant));
                false
            }
            _ => true,
        });
        if let Some(ty) = refused {
            return Err(no_constant_of(registry, ty));
        } else if body.inst_count() > since {
            body.record_pass(inst, since, "constant expression");
        }
        Ok(())
    }
}

fn no_constant_of(registry: &Registry, ty: Type) -> Error {
    Error::unsupported(
        Loc::UNKNOWN,
        format!("the target has no specialization constant of {}", type_name(registry, ty)),
    )
}

/// Sets an id aside for the high word of each specialization constant of 64 bits.
pub fn add_high_words(module: &mut Module) {
    let registry = &module.registry;
    let long_id = |constant: Const| match *registry.const_data(constant) {
        ConstData::Spec { id, .. } if registry.const_type(constant).bits() == 64 => Some(id),
        _ => None,
    };
    let ids: BTreeSet<u32> = (0..registry.const_count() as u32).map(Const::from_u32).filter_map(long_id).collect();
    for id in ids {
        module.host.constant(registry, Implicit::HighWord { id });
    }
}
