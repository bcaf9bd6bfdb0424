//! The spellings of a float: `0.1`, `0x1.8p+3`, `+inf`, `-snan(0x1)`, and its bits as `f0x3F800000` or as a double's.

use crate::base::Const;
use crate::ir::{Registry, Type, mask};

pub(super) fn literal(registry: &Registry, word: &[u8], ty: Type) -> Option<Const> {
    let text = || str::from_utf8(word).ok();
    Some(match (word, ty) {
        ([b'0', b'x', b'H', digits @ ..], Type::F16)
        | ([b'0', b'x', b'R', digits @ ..], Type::BF16)
        | ([b'f', b'0', b'x', digits @ ..], _) => registry.bits(ty, hexadecimal(digits)?),
        ([b'0', b'x', ..] | [_, b'0', b'x', ..], _) if word.contains(&b'.') => {
            registry.float(ty, hexf_parse::parse_hexf64(text()?, false).ok()?)
        }
        ([b'0', b'x', digits @ ..], _) => narrowed_double(registry, ty, hexadecimal(digits)?),
        (b"+qnan" | b"-qnan", _) => return nan(registry, word, b"0x0", ty),
        // By way of a double it could be rounded twice.
        (_, Type::F32) => registry.bits(ty, text()?.parse::<f32>().ok()?.to_bits().into()),
        _ => registry.float(ty, text()?.parse().ok()?),
    })
}

/// The payload leaves out the bit that makes a NaN quiet.
pub(super) fn nan(registry: &Registry, word: &[u8], payload: &[u8], ty: Type) -> Option<Const> {
    let quiet = 1 << (ty.mantissa_bits() - 1);
    let payload = hexadecimal(payload.strip_prefix(b"0x")?).filter(|&payload| payload < quiet)?;
    let fraction = match word {
        [b'+' | b'-', b's', b'n', b'a', b'n'] if payload != 0 => payload,
        [b'+' | b'-', b'n', b'a', b'n'] | [b'+' | b'-', b'q', b'n', b'a', b'n'] => quiet | payload,
        _ => return None,
    };
    Some(nan_with(registry, ty, word[0] == b'-', fraction))
}

/// A NaN keeps its payload.
fn narrowed_double(registry: &Registry, ty: Type, bits: u64) -> Const {
    let value = f64::from_bits(bits);
    match value.is_nan() {
        true => nan_with(registry, ty, value.is_sign_negative(), ((bits << 12) >> (64 - ty.mantissa_bits())).max(1)),
        false => registry.float(ty, value),
    }
}

fn nan_with(registry: &Registry, ty: Type, is_negative: bool, fraction: u64) -> Const {
    let exponent = mask(ty.bits() - 1) & !mask(ty.mantissa_bits());
    registry.bits(ty, u64::from(is_negative) << (ty.bits() - 1) | exponent | fraction)
}

fn hexadecimal(digits: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
