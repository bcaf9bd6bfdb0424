//! Integers of any width.

use num_bigint::BigUint;

use super::{Binary, Bits};

/// An unsigned number below two to its width.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Number {
    /// Of at most 128 bits.
    Small(u32, u128),
    Big(u32, BigUint),
}

fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}

impl Number {
    /// Cuts `value` to fit.
    pub fn new(width: u32, value: u128) -> Number {
        if width <= 128 { Number::Small(width, value & mask(width)) } else { Number::Big(width, value.into()) }
    }

    pub fn from_big(width: u32, value: BigUint) -> Number {
        let value = value & ((BigUint::from(1u8) << width) - 1u8);
        match u128::try_from(&value) {
            Ok(small) => Number::new(width, small),
            Err(_) => Number::Big(width, value),
        }
    }

    /// From its bytes, lowest first.
    pub fn from_bytes(width: u32, bytes: &[u8]) -> Number {
        match bytes.len() {
            ..=16 => Number::new(width, bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))),
            _ => Number::from_big(width, BigUint::from_bytes_le(bytes)),
        }
    }

    /// Fills `bytes`, lowest first.
    pub fn write_to(&self, bytes: &mut [u8]) {
        let mut fill = |own: &[u8]| bytes.iter_mut().zip(0..).for_each(|(byte, i)| *byte = *own.get(i).unwrap_or(&0));
        match self {
            Number::Small(_, value) => fill(&value.to_le_bytes()),
            Number::Big(_, value) => fill(&value.to_bytes_le()),
        }
    }

    pub fn to_big(&self) -> BigUint {
        match self {
            Number::Small(_, value) => (*value).into(),
            Number::Big(_, value) => value.clone(),
        }
    }

    /// The value, or the greatest `u64` if it is larger.
    pub fn saturated(&self) -> u64 {
        match self {
            Number::Small(_, value) => u64::try_from(*value).unwrap_or(u64::MAX),
            Number::Big(_, value) => u64::try_from(value).unwrap_or(u64::MAX),
        }
    }

    /// The value read as signed, cut to 64 bits.
    pub fn signed(&self) -> i64 {
        self.resize_signed(64).saturated() as i64
    }

    pub fn magnitude(&self) -> Number {
        if self.is_negative() { self.negated() } else { self.clone() }
    }

    fn unsigned(&self, op: Binary, other: &Number) -> Number {
        let width = self.width();
        let count = other.saturated().min(width.into()) as u32;
        if let (&Number::Small(_, a), &Number::Small(_, b)) = (self, other) {
            let value = match op {
                Binary::Add => a.wrapping_add(b),
                Binary::Sub => a.wrapping_sub(b),
                Binary::Mul => a.wrapping_mul(b),
                Binary::UDiv | Binary::SDiv => a.checked_div(b).unwrap_or(u128::MAX),
                Binary::URem | Binary::SRem => a.checked_rem(b).unwrap_or(a),
                Binary::And => a & b,
                Binary::Or => a | b,
                Binary::Xor => a ^ b,
                Binary::Shl => a.checked_shl(count).unwrap_or(0),
                Binary::LShr | Binary::AShr => a.checked_shr(count).unwrap_or(0),
            };
            return Number::new(width, value);
        }
        let a = self.to_big();
        let b = other.resize(width).to_big();
        let value = match op {
            Binary::Add => a + b,
            Binary::Sub => (BigUint::from(1u8) << width) + a - b,
            Binary::Mul => a * b,
            Binary::UDiv | Binary::SDiv if b == BigUint::ZERO => return Number::all_ones(width),
            Binary::URem | Binary::SRem if b == BigUint::ZERO => a,
            Binary::UDiv | Binary::SDiv => a / b,
            Binary::URem | Binary::SRem => a % b,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a << count,
            Binary::LShr | Binary::AShr => a >> count,
        };
        Number::from_big(width, value)
    }
}

impl Bits for Number {
    type Bool = bool;

    /// Neither zero nor all ones, which wrong code gets away with most often.
    fn arbitrary(width: u32) -> Number {
        Number::from_bytes(width, &[0xCD; 64][..width.div_ceil(8).min(64) as usize])
    }

    fn width(&self) -> u32 {
        let (Number::Small(width, _) | Number::Big(width, _)) = *self;
        width
    }

    fn known(&self) -> Option<&Number> {
        Some(self)
    }

    fn apply(&self, op: Binary, other: &Number) -> Number {
        let with_sign = |negative: bool| {
            let result = self.magnitude().unsigned(op, &other.magnitude());
            if negative { result.negated() } else { result }
        };
        match op {
            Binary::SDiv => with_sign(self.is_negative() != other.is_negative()),
            Binary::SRem => with_sign(self.is_negative()),
            Binary::AShr if self.is_negative() => self.inverted().unsigned(op, other).inverted(),
            _ => self.unsigned(op, other),
        }
    }

    fn equals(&self, other: &Number) -> bool {
        self == other
    }

    fn below(&self, other: &Number) -> bool {
        match (self, other) {
            (Number::Small(_, a), Number::Small(_, b)) => a < b,
            _ => self.to_big() < other.to_big(),
        }
    }

    fn resize(&self, width: u32) -> Number {
        match self {
            Number::Small(_, value) => Number::new(width, *value),
            Number::Big(_, value) => Number::from_big(width, value.clone()),
        }
    }

    fn resize_signed(&self, width: u32) -> Number {
        match *self {
            _ if !self.is_negative() => self.resize(width),
            Number::Small(own, value) if width <= 128 => Number::new(width, value | !mask(own)),
            _ => self.negated().resize(width).negated(),
        }
    }

    fn choose(condition: &bool, if_true: &Number, if_false: &Number) -> Number {
        if *condition { if_true } else { if_false }.clone()
    }

    fn is_negative(&self) -> bool {
        match self {
            Number::Small(width, value) => *width > 0 && value >> (width - 1) != 0,
            Number::Big(width, value) => value.bit(u64::from(width - 1)),
        }
    }
}
