//! The values that `--specialize` gives, before the types of their constants are known.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::{Error, Result};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum SpecValue {
    Bool(bool),
    /// It fits an `i64` or a `u64`.
    Integer(i128),
    Float(f64),
}

/// By id.
pub type Specializations = BTreeMap<u32, SpecValue>;

/// Reads lists such as `0=64,7=-1.5`. Of two values for one id, the later counts.
pub fn parse_specializations(lists: &[String]) -> Result<Specializations> {
    let parse = |item: &str| {
        let (id, value) = item.split_once('=')?;
        Some((id.trim().parse().ok()?, SpecValue::parse(value.trim())?))
    };
    let wrong = |item| Error::usage(format!("`{item}` is no ID=VALUE, such as 0=64, 1=0xff, 2=-1.5 or 3=true"));
    let items = lists.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| parse(item).ok_or_else(|| wrong(item))).collect()
}

impl SpecValue {
    fn parse(text: &str) -> Option<SpecValue> {
        let hexadecimal = || u64::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(i128::from);
        let decimal = || text.parse::<u64>().map(i128::from).or_else(|_| text.parse::<i64>().map(i128::from)).ok();
        let integer = || hexadecimal().or_else(decimal).filter(|_| text != "-0").map(SpecValue::Integer);
        text.parse().ok().map(SpecValue::Bool).or_else(integer).or_else(|| text.parse().ok().map(SpecValue::Float))
    }
}

impl fmt::Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SpecValue::Bool(value) => write!(f, "{value}"),
            SpecValue::Integer(value) => write!(f, "{value}"),
            SpecValue::Float(value) => write!(f, "{value:?}"),
        }
    }
}
