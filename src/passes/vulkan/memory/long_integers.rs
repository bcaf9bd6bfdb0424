//! The pass `legalize-addressing`: legalizes what the access chains brought, and the integers that the device lacks.
//!
//! A module that only counts and computes addresses in 64 bits is compiled as if the device lacked those too, so that
//! it need not ask for them. High words that are known or unused then fold away.
//!
//! ```text
//! %sum: i64 = G_ADD %address, 4                 %low = G_ADD %address.low, 4
//! %words: <2 x i32> = G_BITCAST %sum            %high = G_ADD %address.high, (the carry)
//! ```

use cranelift_entity::PrimaryMap;

use super::derivation::is_comparison;
use super::ranges::Ranges;
use crate::base::{Func, Result};
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Body, ConstData, DeadCode, Module, Operand, Registry, Settings, Type};
use crate::passes::combine;
use crate::passes::legalize::{self, OPTIONAL_INTEGERS};
use crate::tables::{Opcode, TypeSet, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut legal = settings.device.legal_types();
    if legal.contains(TypeSet::I64) && is_better_in_words(module) {
        legal -= TypeSet::I64;
    }
    let sizes: PrimaryMap<Func, usize> = module.bodies.values().map(Body::inst_count).collect();
    legalize::run_for(module, settings, legal)?;
    if legal.contains(OPTIONAL_INTEGERS) {
        return Ok(());
    }
    module.for_each_body(settings, |dead_code: &mut DeadCode, cx, func, body| {
        let has_changed = sizes.get(func) != Some(&body.inst_count());
        if has_changed { combine::function(cx, body, dead_code) } else { Ok(()) }
    })
}

/// Whether the module has 64-bit integers, and all that it does with them is cheap in pairs of words.
fn is_better_in_words(module: &Module) -> bool {
    let registry = &module.registry;
    let has_longs = |body: &Body| body.has(|data| data.ty.scalar() == Type::I64);
    let mut types = TypeSearch::default();
    let mut is_long = |ty: Type| types.finds(registry, ty, &|ty| ty.is_int() && ty.bits() == 64);
    let mut needs_them = |body: &Body| {
        let mut ranges = None;
        body.all_insts().any(|inst| {
            let operands = body.operands(inst);
            let types = operands.iter().map(|&operand| body.type_of(registry, operand));
            if !types.chain([body[inst].ty]).any(|ty| is_long(ty) || is_long(registry.pointee(ty))) {
                return false;
            }
            let mut is_long_factor = |&factor: &Operand| {
                ranges.get_or_insert_with(|| Ranges::new(body, registry)).of(factor).extension().is_none()
            };
            !is_cheap_in_words(body[inst].op)
                || operands.iter().any(|&operand| is_specialized(registry, operand))
                || body[inst].op == op::G_MUL && operands.iter().all(&mut is_long_factor)
        })
    };
    module.bodies.values().any(has_longs) && !module.bodies.values().any(&mut needs_them)
}

/// A host that sets such a constant would have to know that it is in two.
fn is_specialized(registry: &Registry, operand: Operand) -> bool {
    let Some(constant) = operand.as_const() else { return false };
    match registry.const_data(constant) {
        ConstData::Spec { .. } | ConstData::Op { .. } => registry.const_type(constant).bits() == 64,
        ConstData::Composite(members) => members.iter().any(|&member| is_specialized(registry, member.into())),
        _ => false,
    }
}

fn is_cheap_in_words(opcode: Opcode) -> bool {
    is_comparison(opcode)
        || matches!(opcode, op::G_ADD | op::G_SUB | op::G_MUL | op::G_AND | op::G_OR | op::G_XOR)
        || matches!(opcode, op::G_SHL | op::G_LSHR | op::G_ASHR)
        || matches!(opcode, op::G_UMIN | op::G_UMAX | op::G_SMIN | op::G_SMAX | op::G_ABS)
        || matches!(opcode, op::G_ZEXT | op::G_SEXT | op::G_TRUNC | op::G_BITCAST)
        || matches!(opcode, op::G_EXTRACT | op::G_EXTRACT_DYNAMIC | op::G_INSERT | op::G_CONSTRUCT | op::G_SHUFFLE)
        || matches!(opcode, op::G_PHI | op::G_SELECT | op::G_FREEZE | op::G_CALL | op::G_RET | op::G_DEBUG_VALUE)
}
