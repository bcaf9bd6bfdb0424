//! Literal numbers in assembly, spelled so that every bit survives.

use super::Parsed;
use crate::ir::{Type, mask, sign_extend};
use crate::tables::op;

/// A scalar type whose literals assembly can hold.
#[derive(Clone, Copy)]
pub enum Number {
    Int { bits: u32, is_signed: bool },
    Float { bits: u32, fraction_bits: u32 },
}

impl Number {
    pub const F32: Number = Number::float(Type::F32);

    const fn float(ty: Type) -> Number {
        Number::Float { bits: ty.bits(), fraction_bits: ty.mantissa_bits() }
    }

    pub fn declared_by(parsed: &Parsed) -> Option<Number> {
        match (parsed.op, parsed.operands) {
            (op::OpTypeInt, &[bits, signedness]) => Some(Number::Int { bits, is_signed: signedness == 1 }),
            (op::OpTypeFloat, &[bits]) => Some(Number::float(Type::float(bits))),
            (op::OpTypeFloat, _) => Some(Number::float(Type::BF16)),
            _ => None,
        }
    }

    /// Takes a literal of this type from the front of `rest`.
    pub fn take(self, rest: &mut &[u32]) -> String {
        let (Number::Int { bits, .. } | Number::Float { bits, .. }) = self;
        let words;
        (words, *rest) = rest.split_at(rest.len().min(bits.div_ceil(32).max(1) as usize));
        let value = words.iter().take(2).rev().fold(0, |value, &word| value << 32 | u64::from(word));
        match self {
            // Assemblers read no more than 64 bits, but take `!word` as it stands.
            _ if bits > 64 => words.iter().map(|word| format!("!{word}")).collect::<Vec<_>>().join(" "),
            Number::Int { is_signed: true, .. } => sign_extend(value & mask(bits), bits).to_string(),
            Number::Int { .. } => value.to_string(),
            Number::Float { fraction_bits, .. } => float(value, bits, fraction_bits),
        }
    }
}

/// Decimal for an ordinary float or double, else hexadecimal, where the highest exponent gives infinities and NaNs.
fn float(value: u64, bits: u32, fraction_bits: u32) -> String {
    let exponent_bits = bits - 1 - fraction_bits;
    let mut fraction = value & mask(fraction_bits);
    let biased = value >> fraction_bits & mask(exponent_bits);
    let sign = if value >> (bits - 1) & 1 == 1 { "-" } else { "" };
    let is_normal = biased != 0 && biased != mask(exponent_bits);
    let decimal = |text: String| text.strip_suffix(".0").map_or_else(|| text.clone(), str::to_owned);
    match bits {
        _ if biased == 0 && fraction == 0 => return format!("{sign}0"),
        32 if is_normal => return decimal(format!("{:?}", f32::from_bits(value as u32))),
        64 if is_normal => return decimal(format!("{:?}", f64::from_bits(value))),
        _ => {}
    }
    let mut exponent = biased as i64 - mask(exponent_bits - 1) as i64;
    if biased == 0 {
        let shift = fraction_bits - fraction.ilog2();
        (fraction, exponent) = (fraction << shift & mask(fraction_bits), exponent + 1 - i64::from(shift));
    }
    let digits = fraction_bits.div_ceil(4);
    let fraction = format!(".{:01$x}", fraction << (digits * 4 - fraction_bits), digits as usize);
    format!("{sign}0x1{}p{exponent:+}", fraction.trim_end_matches('0').trim_end_matches('.'))
}
