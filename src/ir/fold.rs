//! Constant folding: the value of an instruction, where no instruction is needed to get it.
//!
//! Folding covers numbers of up to 64 bits. It leaves alone whatever is undefined, or is up to the device.

use smallvec::SmallVec;

use super::transform::addresses::fixed_offset;
use super::{Body, Flags};
use crate::base::Const;
use crate::ir::{Operand, Registry, Type, mask, sign_extend};
use crate::tables::{Opcode, op};

#[inline(always)]
pub fn fold(
    registry: &Registry,
    body: &Body,
    op: Opcode,
    ty: Type,
    operands: &[Operand],
    flags: Flags,
) -> Option<Operand> {
    if may_fold(body, op, ty, operands) { fold_any(registry, body, op, ty, operands, flags) } else { None }
}

/// Most instructions start with a register, and few of those can fold.
#[inline(always)]
pub fn may_fold(body: &Body, op: Opcode, ty: Type, operands: &[Operand]) -> bool {
    match (op, operands) {
        (_, &[Operand::Const(_), ..]) | (op::G_COPY, &[Operand::Reg(_), ..]) => true,
        (op::G_GEP, [Operand::Reg(_), rest @ ..]) => !matches!(rest, [_, .., Operand::Reg(_)]),
        (op::G_EXTRACT, &[whole @ Operand::Reg(_), ref path @ ..]) => {
            path.is_empty() || body.defined_by(whole, op::G_CONSTRUCT).is_some()
        }
        (_, &[Operand::Reg(source)]) => body[source].ty == ty,
        _ => false,
    }
}

fn fold_any(
    registry: &Registry,
    body: &Body,
    op: Opcode,
    ty: Type,
    operands: &[Operand],
    flags: Flags,
) -> Option<Operand> {
    let first = operands[0];
    match (op, operands) {
        (op::G_COPY, _) => Some(first),
        (op::G_BITCAST | op::G_ZEXT | op::G_SEXT | op::G_TRUNC | op::G_FPEXT | op::G_FPTRUNC, _)
        | (op::G_ADDRSPACE_CAST, _)
            if body.type_of(registry, first) == ty =>
        {
            Some(first)
        }
        (op::G_SELECT, &[_, if_true, if_false]) => {
            registry.as_bits(first).map(|bit| if bit == 0 { if_false } else { if_true })
        }
        (op::G_GEP, [_, _, indices @ ..]) => {
            // A struct may state that its first member starts further on.
            let stays = indices.iter().all(|&index| registry.as_bits(index) == Some(0))
                && (indices.len() < 2 || fixed_offset(registry, operands) == Some(0));
            (stays && body.type_of(registry, first) == ty).then_some(first)
        }
        (op::G_EXTRACT, [_, path @ ..]) => path.iter().try_fold(first, |composite, index| {
            let index = index.as_lit()?;
            match composite {
                Operand::Const(constant) => registry.const_member(constant, index.into()).map(Operand::Const),
                _ => body.operands(body.defined_by(composite, op::G_CONSTRUCT)?).get(index as usize).copied(),
            }
        }),
        _ if !operands.iter().all(|operand| matches!(operand, Operand::Const(_))) => None,
        (op::G_CONSTRUCT, _) => {
            let members: SmallVec<[Const; 16]> = operands.iter().filter_map(|operand| operand.as_const()).collect();
            // An address is no member of a SPIR-V constant inside a function.
            let plain = members.iter().all(|&member| !registry.const_type(member).is_pointer());
            plain.then(|| registry.composite(ty, &members).into())
        }
        _ if flags.intersects(Flags::ROUNDING | Flags::SATURATE) => None,
        _ => fold_lanes(registry, op, ty, operands).map(Operand::Const),
    }
}

fn fold_lanes(registry: &Registry, op: Opcode, ty: Type, operands: &[Operand]) -> Option<Const> {
    let source = registry.const_type(operands[0].as_const()?);
    if !(1..=64).contains(&ty.bits()) || !(1..=64).contains(&source.bits()) || ty.like(source) != ty {
        return None;
    }
    let lane = |index: u64| {
        let scalar = |operand: &Operand| match ty.is_vector() {
            true => registry.const_member(operand.as_const()?, index).map(Operand::Const),
            false => Some(*operand),
        };
        let a = scalar(operands.first()?)?;
        let b = scalar(operands.last()?)?;
        match op {
            op::G_BITCAST => Some(registry.bits(ty.scalar(), registry.as_bits(a)?)),
            _ if source.is_float() => fold_float(registry, op, ty.scalar(), a, b),
            op::G_SITOFP => exact_float(registry, ty.scalar(), registry.as_signed(a)?.into()),
            op::G_UITOFP => exact_float(registry, ty.scalar(), registry.as_bits(a)?.into()),
            _ => {
                let bits = fold_int(op, source.bits(), registry.as_bits(a)?, registry.as_bits(b)?)?;
                Some(registry.bits(ty.scalar(), bits))
            }
        }
    };
    if !ty.is_vector() {
        return lane(0);
    } else if operands.iter().all(|&operand| registry.as_bits(operand).is_some()) {
        return Some(registry.splat(ty, lane(0)?));
    }
    let lanes: SmallVec<[Const; 16]> = (0..ty.lanes().into()).map(lane).collect::<Option<_>>()?;
    Some(registry.composite(ty, &lanes))
}

/// Only where `f64` holds the integer exactly, so that the result is rounded once.
fn exact_float(registry: &Registry, ty: Type, value: i128) -> Option<Const> {
    let exact_bits = if ty.bits() < 32 { ty.mantissa_bits() + 1 } else { f64::MANTISSA_DIGITS };
    (value.unsigned_abs() <= 1 << exact_bits).then(|| registry.float(ty, value as f64))
}

/// The caller cuts the result to its width.
fn fold_int(op: Opcode, width: u32, a: u64, b: u64) -> Option<u64> {
    let sa = sign_extend(a, width);
    let sb = sign_extend(b, width);
    let shift = (b < width.into()).then_some(b);
    Some(match op {
        op::G_ADD => a.wrapping_add(b),
        op::G_SUB => a.wrapping_sub(b),
        op::G_MUL => a.wrapping_mul(b),
        op::G_UDIV => a.checked_div(b)?,
        op::G_UREM => a.checked_rem(b)?,
        op::G_SDIV => sa.checked_div(sb)? as u64,
        op::G_SREM => sa.checked_rem(sb)? as u64,
        op::G_AND => a & b,
        op::G_OR => a | b,
        op::G_XOR => a ^ b,
        op::G_SHL => a << shift?,
        op::G_LSHR => a >> shift?,
        op::G_ASHR => (sa >> shift?) as u64,
        op::G_UMIN => a.min(b),
        op::G_UMAX => a.max(b),
        op::G_SMIN => sa.min(sb) as u64,
        op::G_SMAX => sa.max(sb) as u64,
        op::G_ABS => sa.unsigned_abs(),
        op::G_CTPOP => a.count_ones().into(),
        op::G_CTLZ => (a.leading_zeros() - (64 - width)).into(),
        op::G_CTTZ => a.trailing_zeros().min(width).into(),
        op::G_TRUNC | op::G_ZEXT | op::G_FREEZE => a,
        op::G_SEXT => sa as u64,
        op::G_ICMP_EQ => (a == b).into(),
        op::G_ICMP_NE => (a != b).into(),
        op::G_ICMP_ULT => (a < b).into(),
        op::G_ICMP_ULE => (a <= b).into(),
        op::G_ICMP_UGT => (a > b).into(),
        op::G_ICMP_UGE => (a >= b).into(),
        op::G_ICMP_SLT => (sa < sb).into(),
        op::G_ICMP_SLE => (sa <= sb).into(),
        op::G_ICMP_SGT => (sa > sb).into(),
        op::G_ICMP_SGE => (sa >= sb).into(),
        _ => return None,
    })
}

fn fold_float(registry: &Registry, op: Opcode, ty: Type, a: Operand, b: Operand) -> Option<Const> {
    let sign = !mask(ty.bits() - 1);
    let x = registry.as_float(a)?;
    let y = registry.as_float(b)?;
    // Rounding the double result again is exact for these operations, since a double has over twice a float's digits.
    let value = match op {
        op::G_FNEG => return Some(registry.bits(ty, registry.as_bits(a)? ^ sign)),
        op::G_FABS => return Some(registry.bits(ty, registry.as_bits(a)? & !sign)),
        op::G_FPEXT => x,
        _ if ty.bits() < 32 => return None,
        op::G_FPTRUNC => x,
        op::G_FADD => x + y,
        op::G_FSUB => x - y,
        op::G_FMUL => x * y,
        op::G_FDIV => x / y,
        _ => return None,
    };
    // Which NaN comes out depends on the host.
    (!value.is_nan()).then(|| registry.float(ty, value))
}
