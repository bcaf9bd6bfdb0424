//! Makes types from an input's numbers, within the limits of `docs/limits.md`. The caller gives errors their place.

use super::{Kind, Registry, Type};
use crate::base::limits::{INTEGER_BITS, NESTING, TYPE_BYTES, VECTOR_LANES};
use crate::base::{Error, Loc, Result};

#[cold]
fn past(limit: std::fmt::Arguments) -> Error {
    Error::limit(Loc::UNKNOWN, format!("past a limit: {limit}"))
}

impl Type {
    #[inline]
    pub fn checked_int(bits: u64) -> Result<Type> {
        match u32::try_from(bits) {
            Ok(bits @ 1..=INTEGER_BITS) => Ok(Type::int(bits)),
            _ => Err(past(format_args!("an integer has 1 to {INTEGER_BITS} bits, not {bits}"))),
        }
    }

    /// The legalizer changes the widths of no others than plain integers.
    pub fn checked_signed(bits: u64) -> Result<Type> {
        match bits {
            8 | 16 | 32 | 64 => Ok(Type::signed(bits as u32)),
            _ => Err(Error::malformed(Loc::UNKNOWN, "an integer that is marked as signed has 8, 16, 32 or 64 bits")),
        }
    }

    #[inline]
    pub fn checked_vector(self, lanes: u64) -> Result<Type> {
        if self.is_vector() || !(self.is_numeric() || self.kind() == Kind::Pointer) {
            return Err(Error::malformed(Loc::UNKNOWN, "the lanes of a vector are numbers or plain pointers"));
        }
        match u32::try_from(lanes) {
            Ok(lanes @ 1..=VECTOR_LANES) => Ok(self.vector(lanes)),
            _ => Err(past(format_args!("a vector has 1 to {VECTOR_LANES} lanes, not {lanes}"))),
        }
    }
}

impl Registry {
    /// Gives back a type that has just been interned.
    pub fn within_limits(&self, ty: Type) -> Result<Type> {
        if self.depth(ty) > NESTING {
            Err(past(format_args!("types may nest {NESTING} deep")))
        } else if self.size_of(ty) > TYPE_BYTES {
            Err(past(format_args!("a type may take 2^{} bytes", TYPE_BYTES.ilog2())))
        } else if self.has_too_many_types() {
            Err(past(format_args!("the module has too many different types")))
        } else {
            Ok(ty)
        }
    }
}
