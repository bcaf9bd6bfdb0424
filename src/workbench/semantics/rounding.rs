//! Between floats of any format and exact numbers, in every rounding mode.

use super::{Bits, Number};
use crate::ir::{Flags, Type};

fn exponent_bias(ty: Type) -> i64 {
    (1 << (ty.bits() - ty.mantissa_bits() - 2)) - 1
}

fn infinity(ty: Type) -> u64 {
    (exponent_bias(ty) as u64 * 2 + 1) << ty.mantissa_bits()
}

/// The number that `bits` encodes. Every format fits in an `f64`.
pub fn decode(ty: Type, bits: &Number) -> f64 {
    let magnitude = bits.resize(ty.bits() - 1).saturated();
    let fraction_bits = ty.mantissa_bits();
    let exponent = (magnitude >> fraction_bits).max(1);
    let significand = magnitude - ((exponent - 1) << fraction_bits);
    let value = match magnitude.cmp(&infinity(ty)) {
        std::cmp::Ordering::Greater => f64::NAN,
        std::cmp::Ordering::Equal => f64::INFINITY,
        _ => libm::ldexp(significand as f64, (exponent as i64 - exponent_bias(ty) - i64::from(fraction_bits)) as i32),
    };
    if bits.is_negative() { -value } else { value }
}

/// `value` times two to the `scale`, rounded once: to nearest, unless `flags` name a mode.
pub fn encode(ty: Type, value: f64, scale: i64, flags: Flags) -> Number {
    let sign = u64::from(value.is_sign_negative()) << (ty.bits() - 1);
    if value.is_nan() {
        return Number::constant(ty.bits(), infinity(ty) | 1 << (ty.mantissa_bits() - 1));
    } else if value.is_infinite() {
        return Number::constant(ty.bits(), sign | infinity(ty));
    }
    let (fraction, exponent) = libm::frexp(value.abs());
    round(ty, sign != 0, libm::ldexp(fraction, 53) as u64, i64::from(exponent) - 53 + scale, flags)
}

pub fn from_integer(ty: Type, value: &Number, signed: bool, flags: Flags) -> Number {
    let magnitude = if signed { value.magnitude().to_big() } else { value.to_big() };
    let dropped = magnitude.bits().saturating_sub(64);
    let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = u64::try_from(magnitude >> dropped).unwrap_or(u64::MAX);
    round(ty, signed && value.is_negative(), kept | u64::from(sticky), dropped as i64, flags)
}

/// The float nearest to `significand` times two to the `exponent`.
fn round(ty: Type, negative: bool, significand: u64, exponent: i64, flags: Flags) -> Number {
    let sign = u64::from(negative) << (ty.bits() - 1);
    let fraction_bits = i64::from(ty.mantissa_bits());
    let Some(top) = significand.checked_ilog2() else { return Number::constant(ty.bits(), sign) };
    let biased = (exponent + i64::from(top) + exponent_bias(ty)).max(1);
    let dropped = (biased - exponent_bias(ty) - fraction_bits - exponent).min(65);
    let scaled = u128::from(significand) << (-dropped).max(0);
    let unit = 1u128 << dropped.max(0);
    let kept = scaled / unit;
    let rest = scaled % unit;
    let away = flags.contains(if negative { Flags::RTN } else { Flags::RTP });
    let to_nearest = !flags.intersects(Flags::RTZ | Flags::RTP | Flags::RTN);
    let up = if to_nearest { 2 * rest > unit || (2 * rest == unit && kept % 2 == 1) } else { away && rest != 0 };
    let magnitude = ((biased as u128 - 1) << fraction_bits) + kept + u128::from(up);
    let greatest = infinity(ty) - u64::from(!to_nearest && !away);
    Number::constant(ty.bits(), sign | magnitude.min(greatest.into()) as u64)
}

/// `value` as an integer, towards zero unless `flags` name a mode; and whether it had to be clamped.
pub fn to_integer(value: f64, width: u32, signed: bool, flags: Flags) -> (Number, bool) {
    let whole = match flags & Flags::ROUNDING {
        Flags::RTE => value.round_ties_even(),
        Flags::RTP => value.ceil(),
        Flags::RTN => value.floor(),
        _ => value.trunc(),
    };
    let least = if signed { Number::sign_bit(width) } else { Number::new(width, 0) };
    let bound = libm::ldexp(1.0, (width - u32::from(signed)) as i32);
    if whole.is_nan() {
        (Number::new(width, 0), true)
    } else if whole >= bound {
        (least.inverted(), true)
    } else if whole < if signed { -bound } else { 0.0 } || whole.is_infinite() {
        (least, true)
    } else {
        let (fraction, exponent) = libm::frexp(whole.abs());
        let significand = num_bigint::BigUint::from(libm::ldexp(fraction, 53) as u64);
        let magnitude = Number::from_big(width, significand << exponent >> 53);
        (if whole < 0.0 { magnitude.negated() } else { magnitude }, false)
    }
}
