//! The algebra that all definitions are written in: that of SMT-LIB's bit-vectors.

use std::ops::{BitAnd, BitOr, Not};

use super::Number;

/// Operations on two values of one width. Shifts by the width or more shift everything out.
#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
}

macro_rules! shorthands {
    ($($name:ident $op:ident)*) => {$(
        fn $name(&self, other: &Self) -> Self {
            self.apply(Binary::$op, other)
        }
    )*};
}

/// A string of bits, or a formula for one.
pub trait Bits: Clone + From<Number> {
    type Bool: Clone + From<bool> + Not<Output = Self::Bool> + BitAnd<Output = Self::Bool> + BitOr<Output = Self::Bool>;

    /// Bits that the program must not depend on.
    fn arbitrary(width: u32) -> Self;
    fn width(&self) -> u32;
    /// The number, unless it depends on a variable.
    fn known(&self) -> Option<&Number>;
    fn apply(&self, op: Binary, other: &Self) -> Self;
    fn equals(&self, other: &Self) -> Self::Bool;
    /// Unsigned `<`.
    fn below(&self, other: &Self) -> Self::Bool;
    /// Cuts, or extends with zeros.
    fn resize(&self, width: u32) -> Self;
    /// Cuts, or extends with the sign.
    fn resize_signed(&self, width: u32) -> Self;
    fn choose(condition: &Self::Bool, if_true: &Self, if_false: &Self) -> Self;

    shorthands!(add Add sub Sub mul Mul and And or Or xor Xor shl Shl lshr LShr ashr AShr);

    fn constant(width: u32, value: u64) -> Self {
        Number::new(width, value.into()).into()
    }

    fn from_bool(value: &Self::Bool) -> Self {
        Self::choose(value, &Self::constant(1, 1), &Self::constant(1, 0))
    }

    fn all_ones(width: u32) -> Self {
        Number::new(1, 1).resize_signed(width).into()
    }

    fn sign_bit(width: u32) -> Self {
        Number::new(width, 1).shift_left(width.saturating_sub(1)).into()
    }

    /// A constant of the same width.
    fn like(&self, value: u64) -> Self {
        Self::constant(self.width(), value)
    }

    fn inverted(&self) -> Self {
        self.xor(&Self::all_ones(self.width()))
    }

    fn negated(&self) -> Self {
        self.like(0).sub(self)
    }

    fn shift_left(&self, count: u32) -> Self {
        self.shl(&self.like(count.into()))
    }

    /// `width` bits from bit `start` up.
    fn field(&self, start: u32, width: u32) -> Self {
        self.lshr(&self.like(start.into())).resize(width)
    }

    fn is_zero(&self) -> Self::Bool {
        self.equals(&self.like(0))
    }

    fn is_negative(&self) -> Self::Bool {
        !self.below(&Self::sign_bit(self.width()))
    }

    /// Signed `<`.
    fn less(&self, other: &Self) -> Self::Bool {
        let sign = Self::sign_bit(self.width());
        self.xor(&sign).below(&other.xor(&sign))
    }
}
