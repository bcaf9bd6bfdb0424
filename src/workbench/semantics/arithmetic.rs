//! Float operations that round. They work in `f64`, which has over twice the digits of every narrower format, so
//! rounding twice is harmless for the basic operations.

use std::f64::consts::PI;

use super::rounding::{decode, encode, from_integer, to_integer};
use super::{Bits, Number, Operation};
use crate::ir::{Flags, Type};
use crate::tables::{Opcode, op};

/// The bits of the result, and whether it is poison.
pub fn compute(Operation { op, flags, ty }: Operation, operands: &[(Type, &Number)]) -> Option<(Number, bool)> {
    let &(from, first) = operands.first()?;
    if !from.is_float() {
        let bits = match op {
            op::G_SITOFP | op::G_UITOFP => from_integer(ty, first, op == op::G_SITOFP, flags),
            op::CL_nan => encode(ty, f64::NAN, 0, flags),
            _ => return None,
        };
        return Some((bits, flags.contains(Flags::NNEG) && first.is_negative()));
    }
    let number = |&(ty, bits): &(Type, &Number)| if ty.is_float() { decode(ty, bits) } else { bits.signed() as f64 };
    let numbers: Vec<f64> = operands.iter().map(number).collect();
    let value = match (op, &numbers[..]) {
        (op::G_FPTOSI | op::G_FPTOUI | op::G_FPTOSI_SAT | op::G_FPTOUI_SAT, &[x]) => {
            let (bits, clamped) = to_integer(x, ty.bits(), matches!(op, op::G_FPTOSI | op::G_FPTOSI_SAT), flags);
            let saturates = matches!(op, op::G_FPTOSI_SAT | op::G_FPTOUI_SAT) || flags.contains(Flags::SATURATE);
            return Some((bits, clamped && !saturates));
        }
        (op::CL_ilogb, &[x]) => return Some((Number::constant(ty.bits(), libm::ilogb(x) as u64), false)),
        _ if !ty.is_float() => return None,
        (op::G_FLDEXP, &[x, scale]) => return Some((encode(ty, x, scale.clamp(-1e5, 1e5) as i64, flags), false)),
        (op::CL_nextafter, &[x, to]) if x != to && !x.is_nan() && !to.is_nan() => {
            let start = encode(ty, if x == 0.0 { x.copysign(to) } else { x }, 0, flags);
            let outwards = x == 0.0 || (to > x) == (x > 0.0);
            return Some((if outwards { start.add(&start.like(1)) } else { start.sub(&start.like(1)) }, false));
        }
        (op::G_FMA | op::G_FMULADD, &[a, b, c]) if ty == Type::F32 => libm::fmaf(a as f32, b as f32, c as f32).into(),
        (op::G_FMA | op::G_FMULADD, &[a, b, c]) => libm::fma(a, b, c),
        (_, &[x]) => unary(op, x)?,
        (_, &[a, b]) => binary(op, a, b)?,
        _ => return None,
    };
    Some((encode(ty, value, 0, flags), false))
}

fn unary(op: Opcode, x: f64) -> Option<f64> {
    Some(match op {
        op::G_FPEXT | op::G_FPTRUNC => x,
        op::G_FCEIL => x.ceil(),
        op::G_FFLOOR => x.floor(),
        op::G_INTRINSIC_TRUNC => x.trunc(),
        op::G_INTRINSIC_ROUND => x.round(),
        op::G_INTRINSIC_ROUNDEVEN | op::G_FRINT | op::G_FNEARBYINT => x.round_ties_even(),
        op::G_FSQRT => x.sqrt(),
        op::G_FEXP => libm::exp(x),
        op::G_FEXP2 => libm::exp2(x),
        op::G_FEXP10 => libm::exp10(x),
        op::G_FLOG => libm::log(x),
        op::G_FLOG2 => libm::log2(x),
        op::G_FLOG10 => libm::log10(x),
        op::G_FSIN => libm::sin(x),
        op::G_FCOS => libm::cos(x),
        op::G_FTAN => libm::tan(x),
        op::G_FASIN => libm::asin(x),
        op::G_FACOS => libm::acos(x),
        op::G_FATAN => libm::atan(x),
        op::G_FSINH => libm::sinh(x),
        op::G_FCOSH => libm::cosh(x),
        op::G_FTANH => libm::tanh(x),
        op::CL_asinh => libm::asinh(x),
        op::CL_acosh => libm::acosh(x),
        op::CL_atanh => libm::atanh(x),
        op::CL_sinpi => sin_pi(x),
        op::CL_cospi => sin_pi(0.5 - (x % 2.0).abs()) + 0.0,
        op::CL_tanpi => sin_pi(x) / (sin_pi(0.5 - (x % 2.0).abs()) + 0.0),
        op::CL_cbrt => libm::cbrt(x),
        op::CL_erf => libm::erf(x),
        op::CL_erfc => libm::erfc(x),
        op::CL_expm1 => libm::expm1(x),
        op::CL_log1p => libm::log1p(x),
        op::CL_lgamma => libm::lgamma(x),
        op::CL_tgamma => libm::tgamma(x),
        op::CL_logb if x == 0.0 || !x.is_finite() => libm::log2(x.abs()),
        op::CL_logb => libm::ilogb(x).into(),
        _ => return None,
    })
}

fn sin_pi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { libm::sin(x % 2.0 * PI) }
}

fn binary(op: Opcode, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        op::G_FADD => a + b,
        op::G_FSUB => a - b,
        op::G_FMUL => a * b,
        op::G_FDIV => a / b,
        op::G_FREM => libm::fmod(a, b),
        op::G_FPOW | op::G_FPOWI => libm::pow(a, b),
        op::G_FATAN2 => libm::atan2(a, b),
        op::CL_hypot => libm::hypot(a, b),
        op::CL_remainder => libm::remainder(a, b),
        op::CL_nextafter if a.is_nan() => a,
        op::CL_nextafter => b,
        op::CL_rootn if b % 2.0 != 0.0 => libm::pow(a.abs(), 1.0 / b).copysign(a),
        op::CL_rootn if b == 0.0 || a < 0.0 => f64::NAN,
        op::CL_rootn => libm::pow(a, 1.0 / b),
        _ => return None,
    })
}
