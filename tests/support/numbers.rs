//! The numbers in a case's arguments: reading them, and comparing them with what a launch left.

use half::f16;

/// The type of an argument's elements, such as `u8` or `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    is_float: bool,
    pub size: usize,
}

/// How far a float may be from the right answer. With neither bound it matches exactly; any NaN matches any NaN.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    pub ulp: f64,
    pub absolute: f64,
}

impl Element {
    pub fn named(name: &str) -> Self {
        Element { is_float: name.starts_with('f'), size: name[1..].parse::<usize>().unwrap() / 8 }
    }

    /// The bytes of numbers in decimal or hexadecimal.
    pub fn encode(self, words: &[&str]) -> Vec<u8> {
        let bits = |word: &&str| match (self.is_float, self.size) {
            (false, _) => parse_integer(word),
            (true, 2) => f16::from_f64(parse_float(word)).to_bits().into(),
            (true, 4) => (parse_float(word) as f32).to_bits().into(),
            (true, _) => parse_float(word).to_bits(),
        };
        words.iter().map(bits).flat_map(|bits| bits.to_le_bytes().into_iter().take(self.size)).collect()
    }

    /// Names the first element of `got` that is not as in `want`.
    pub fn compare(self, got: &[u8], want: &[u8], tolerance: Tolerance) -> Result<(), String> {
        if got.len() != want.len() {
            return Err(format!("has {} bytes, should have {}", got.len(), want.len()));
        }
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        for (index, (got, want)) in got.chunks(self.size).map(bits).zip(want.chunks(self.size).map(bits)).enumerate() {
            if got != want && !self.is_float {
                return Err(format!("element {index} is {got:#x}, should be {want:#x}"));
            } else if got != want && !self.is_close(got, want, tolerance) {
                return Err(format!("element {index} is {:?}, should be {:?}", self.float(got), self.float(want)));
            }
        }
        Ok(())
    }

    fn float(self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn is_close(self, got: u64, want: u64, tolerance: Tolerance) -> bool {
        let magnitude = want & (u64::MAX >> (65 - 8 * self.size));
        let spacing = self.float(magnitude + 1) - self.float(magnitude);
        let allowed = (tolerance.ulp * spacing).max(tolerance.absolute);
        let (got, want) = (self.float(got), self.float(want));
        (got.is_nan() && want.is_nan()) || (allowed > 0.0 && (got - want).abs() <= allowed)
    }
}

fn parse_integer(word: &str) -> u64 {
    let digits = word.trim_start_matches('-');
    let value = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).unwrap();
    if word.starts_with('-') { value.wrapping_neg() } else { value }
}

fn parse_float(word: &str) -> f64 {
    let Some((sign, hex)) = word.split_once("0x") else { return word.parse().unwrap() };
    let (digits, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).unwrap() as f64;
    let value = libm::ldexp(mantissa, exponent.parse::<i32>().unwrap() - 4 * fraction.len() as i32);
    if sign == "-" { -value } else { value }
}
