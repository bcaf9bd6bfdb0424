//! A byte offset as a sum of scaled indices, which keeps what an access chain needs.

use smallvec::SmallVec;

use super::code::Code;
use crate::ir::{Operand, Type};
use crate::tables::op;

/// Longer sums are added up, so that a long chain of pointer arithmetic costs linear time.
const MAX_TERMS: usize = 5;

/// The least and the greatest value that an index can have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bounds {
    pub min: i64,
    pub max: i64,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { min: -1 << 32, max: 1 << 32 };

    pub fn new(min: i128, max: i128) -> Bounds {
        let clamp = |value: i128| value.clamp(Bounds::ANY.min.into(), Bounds::ANY.max.into()) as i64;
        Bounds { min: clamp(min), max: clamp(max) }
    }

    pub fn up_to(max: u64) -> Bounds {
        Bounds::new(0, max.into())
    }

    pub fn and(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.max(other.min), max: self.max.min(other.max) }
    }
}

/// The offsets that lie `excess` past a multiple of `step`. With a step of 0 that is one offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Debug)]
pub struct Congruence {
    pub step: i64,
    pub excess: i64,
}

impl Congruence {
    pub const ZERO: Congruence = Congruence { step: 0, excess: 0 };
    pub const ANY: Congruence = Congruence { step: 1, excess: 0 };

    pub fn new(step: i64, excess: i64) -> Congruence {
        Congruence { step, excess: excess.checked_rem_euclid(step).unwrap_or(excess) }
    }

    /// Holds the offsets of both.
    pub fn join(self, other: Congruence) -> Congruence {
        Congruence::new(gcd(gcd(self.step, other.step), self.excess.wrapping_sub(other.excess)), self.excess)
    }

    /// Holds each sum of an offset of one and an offset of the other.
    pub fn plus(self, other: Congruence) -> Congruence {
        Congruence::new(gcd(self.step, other.step), self.excess.wrapping_add(other.excess))
    }

    pub fn intersects(self, other: Congruence) -> bool {
        Congruence::new(gcd(self.step, other.step), self.excess.wrapping_sub(other.excess)).excess == 0
    }
}

/// `index * stride` bytes. The stride is positive, and the index has 32 bits and wraps.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub index: Operand,
    pub stride: i64,
    pub bounds: Bounds,
}

#[derive(Default, Debug)]
pub struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
}

/// The derived one would not know that terms are `Copy`.
impl Clone for Offset {
    #[inline]
    fn clone(&self) -> Offset {
        let terms = if self.terms.is_empty() { SmallVec::new() } else { SmallVec::from_slice(&self.terms) };
        Offset { constant: self.constant, terms }
    }
}

#[inline]
pub fn gcd(a: i64, b: i64) -> i64 {
    let divisor = match [a, b].map(i64::unsigned_abs) {
        // As an alignment is.
        [a, b] if a.is_power_of_two() => 1 << (a | b).trailing_zeros(),
        [a, b] => num_integer::gcd(a, b),
    };
    divisor.min(1 << 62) as i64
}

impl Offset {
    pub fn fixed(constant: i64) -> Offset {
        Offset { constant, terms: SmallVec::new() }
    }

    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.terms.is_empty()
    }

    pub fn shift(&mut self, bytes: i64) {
        self.constant = self.constant.wrapping_add(bytes);
    }

    /// The step between the values that it can have; 0 if it is constant.
    pub fn step(&self) -> i64 {
        self.terms.iter().fold(0, |step, term| gcd(step, term.stride))
    }

    /// Its least and its greatest value.
    pub fn reach(&self) -> (i128, i128) {
        self.terms.iter().fold((self.constant.into(), self.constant.into()), |(low, high), term| {
            let bytes = |index: i64| i128::from(index) * i128::from(term.stride);
            (low + bytes(term.bounds.min), high + bytes(term.bounds.max))
        })
    }

    pub fn add(&mut self, code: &mut Code, term: Term) {
        match self.terms.iter_mut().find(|known| known.stride == term.stride) {
            Some(known) => *known = merge(code, &[*known, term], term.stride),
            None => self.terms.push(term),
        }
        if self.terms.len() > MAX_TERMS {
            let sum = merge(code, &self.terms, self.step());
            self.terms = SmallVec::from_slice(&[sum]);
        }
    }

    pub fn add_all(&mut self, code: &mut Code, other: &Offset) {
        self.shift(other.constant);
        other.terms.iter().for_each(|&term| self.add(code, term));
    }

    /// Takes out the terms that count whole multiples of `stride`, as one term with that stride.
    pub fn take_multiples(&mut self, code: &mut Code, stride: i64) -> Option<Term> {
        if self.terms.iter().all(|term| term.stride % stride == 0) {
            let sum = (!self.terms.is_empty()).then(|| merge(code, &self.terms, stride));
            self.terms.clear();
            return sum;
        }
        let (multiples, rest): (SmallVec<[Term; 2]>, _) =
            self.terms.drain(..).partition(|term| term.stride % stride == 0);
        self.terms = rest;
        (!multiples.is_empty()).then(|| merge(code, &multiples, stride))
    }

    /// Computes it in units of `unit` bytes, which must divide every stride; the constant is rounded down.
    pub fn in_units(&self, code: &mut Code, unit: i64) -> Operand {
        let constant = self.constant.div_euclid(unit);
        if self.terms.is_empty() {
            return code.word(constant);
        }
        let sum = merge(code, &self.terms, unit).index;
        code.word_op(op::G_ADD, sum, constant)
    }
}

/// The sum of `terms`, of which there is at least one, as a term of `stride`, which divides all of theirs.
fn merge(code: &mut Code, terms: &[Term], stride: i64) -> Term {
    let factor = |term: &Term| term.stride / stride;
    let mut sum = code.word_op(op::G_MUL, terms[0].index, factor(&terms[0]));
    for term in &terms[1..] {
        let scaled = code.word_op(op::G_MUL, term.index, factor(term));
        sum = code.build(op::G_ADD, Type::I32, &[sum, scaled]);
    }
    let total = |end: fn(&Term) -> i64| terms.iter().map(|it| i128::from(end(it)) * i128::from(factor(it))).sum();
    Term { index: sum, stride, bounds: Bounds::new(total(|it| it.bounds.min), total(|it| it.bounds.max)) }
}
