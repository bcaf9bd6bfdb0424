//! The pass `split-addresses`: keeps addresses from being the only reason for a module to need 64-bit integers.
//!
//! ```text
//! %sum: i64 = G_ADD %address, 4                 %low = G_ADD %address.low, 4
//! %words: <2 x i32> = G_BITCAST %sum            %high = G_ADD %address.high, (the carry)
//! ```

use super::derivation::is_comparison;
use crate::base::{Inst, Result};
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Body, Flags, Module, Settings, Type};
use crate::passes::{combine, legalize};
use crate::tables::{Opcode, TypeSet, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    let mut types = TypeSearch::default();
    let mut is_wide = |ty: Type| types.finds(registry, ty, &|ty| ty.is_int() && ty.bits() == 64);
    let makes_address = |body: &Body, cast: Inst| {
        let types = [body[cast].ty, body.type_of(registry, body.operand(cast, 0))];
        types.contains(&Type::I64) && types.contains(&Type::I32.vector(2))
    };
    if !module.bodies.values().any(|body| body.find_all(op::G_BITCAST).any(|cast| makes_address(body, cast))) {
        return Ok(());
    }
    // This is how unoptimized code takes the difference of two pointers.
    for body in module.bodies.values_mut() {
        for division in body.find_all(op::G_SDIV).collect::<Vec<_>>() {
            let divisor = registry.as_signed(body.operand(division, 1)).filter(|&it| it > 0 && it.count_ones() == 1);
            if let Some(divisor) = divisor.filter(|_| body[division].flags.contains(Flags::EXACT)) {
                let distance = registry.int(body[division].ty, divisor.ilog2().into());
                body.mutate(division, op::G_ASHR, &[body.operand(division, 0), distance.into()]);
            }
        }
    }
    let mut needs_them = |body: &Body, inst: Inst| {
        let operands = body.operands(inst).iter().map(|&operand| body.type_of(registry, operand));
        !is_cheap_in_halves(body[inst].op)
            && operands.chain([body[inst].ty]).any(|ty| is_wide(ty) || is_wide(registry.pointee(ty)))
    };
    if module.bodies.values().any(|body| body.all_insts().any(|inst| needs_them(body, inst))) {
        return Ok(());
    }
    legalize::run_for(module, settings, settings.device.legal_types() - TypeSet::I64)?;
    combine::run(module, settings)
}

fn is_cheap_in_halves(opcode: Opcode) -> bool {
    is_comparison(opcode)
        || matches!(
            opcode,
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR | op::G_SHL | op::G_LSHR | op::G_ASHR
        )
        || matches!(
            opcode,
            op::G_ZEXT
                | op::G_SEXT
                | op::G_TRUNC
                | op::G_BITCAST
                | op::G_EXTRACT
                | op::G_EXTRACT_DYNAMIC
                | op::G_CONSTRUCT
        )
        || matches!(opcode, op::G_PHI | op::G_SELECT | op::G_FREEZE | op::G_CALL | op::G_RET)
}
