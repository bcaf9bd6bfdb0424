//! Rebuilds an access chain: walks down a shape for as long as one part is sure to hold the whole access.

use std::sync::Arc;

use super::shape::{Members, Parts, Shape};
use crate::ir::{Operands, Type};
use crate::passes::vulkan::memory::{Bounds, Code, Offset, Term, gcd};
use crate::tables::op;

bitflags::bitflags! {
    /// What it took to make accesses meet a shape. With none of these, each is a plain chain or several.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Fixups: u8 {
        /// A load of part of a scalar.
        const NARROW_LOAD = 1;
        /// A store to part of a scalar.
        const NARROW_STORE = 1 << 1;
        /// An access to bytes that the shape leaves out.
        const GAP = 1 << 2;
        /// An index that is split at run time among the levels of the shape.
        const DIVISION = 1 << 3;
        /// A member that is chosen at run time.
        const BRANCH = 1 << 4;
        /// An atomic on a scalar of another type.
        const EMULATED_ATOMIC = 1 << 5;
        const IMPOSSIBLE = 1 << 6;
        const TOO_LARGE = 1 << 7;
    }
}

/// The indices that lead to a part of a variable, and an offset in that part.
#[derive(Clone)]
pub struct Chain<'s> {
    pub shape: &'s Shape,
    pub path: Operands,
    pub offset: Offset,
    /// The access promises that the offset is a multiple of this.
    pub align: i64,
    /// It goes through the [view](super::Layout::view) of its variable, so there is no pointer to it.
    pub is_in_view: bool,
}

impl<'s> Chain<'s> {
    pub fn shifted(&self, bytes: i64) -> Chain<'s> {
        let mut chain = self.clone();
        chain.offset.shift(bytes);
        chain.align = gcd(chain.align, bytes);
        chain
    }

    pub fn enter_member(&mut self, code: &Code, number: usize, (start, shape): &'s (i64, Arc<Shape>)) {
        self.path.push(code.word(number as i64));
        self.offset.shift(start.wrapping_neg());
        self.align = gcd(self.align, *start);
        self.shape = shape;
    }

    /// The first and the last byte at which an access of `size` bytes can start, given that it stays in the part.
    pub fn starts(&self, size: i64) -> (i128, i128) {
        let (low, high) = self.offset.reach();
        match self.offset.terms.is_empty() {
            true => (low, high),
            false => (low.max(0), high.min(i128::from(self.shape.size) - i128::from(size))),
        }
    }

    /// Whether the part is a scalar that holds all of an access of `size` bytes.
    pub fn is_in_scalar(&self, size: i64) -> bool {
        let (low, high) = self.starts(size);
        matches!(self.shape.parts, Parts::None) && low >= 0 && high + i128::from(size) <= self.shape.size.into()
    }

    /// Whether an access of `size` bytes misses every scalar.
    pub fn is_in_gap(&self, size: i64) -> bool {
        let start = self.offset.constant;
        let end = self.offset.constant.saturating_add(size);
        let misses = |(from, shape): &(i64, Arc<Shape>)| end <= *from || start >= from.saturating_add(shape.size);
        self.shape.size == 0
            || self.offset.terms.is_empty()
                && match &self.shape.parts {
                    Parts::Members(members) => {
                        members[..members.partition_point(|&(from, _)| from < end)].last().is_none_or(misses)
                    }
                    _ => end <= 0 || start >= self.shape.size,
                }
    }

    /// Goes down towards a value of type `ty`, and stops at the first part that can be read as one.
    ///
    /// `is_typed` says that no index leads into a gap, as in a resource that only has the members it declares.
    pub fn descend(&mut self, code: &mut Code, ty: Type, is_typed: bool, fixups: &mut Fixups) {
        let size = code.registry.store_size_of(ty) as i64;
        while !self.holds(ty, size) && !self.is_in_gap(size) {
            let moved = match &self.shape.parts {
                Parts::None => false,
                Parts::Members(members) => self.try_member(code, members, size),
                Parts::Elements { element, stride, .. } => {
                    self.try_element(code, element, *stride, size, is_typed, fixups)
                }
            };
            if !moved {
                break;
            }
        }
    }

    /// Goes down to the scalar or the vector that holds `size` bytes. Tells whether they start an element of an array
    /// with no gaps.
    pub fn descend_to_element(&mut self, code: &mut Code, size: i64, fixups: &mut Fixups) -> bool {
        let mut is_element = false;
        while self.shape.ty.is_aggregate() {
            let parts = &self.shape.parts;
            is_element = matches!(parts, Parts::Elements { element, stride, .. } if element.size == *stride);
            let moved = match parts {
                Parts::None => false,
                Parts::Members(members) => self.try_member(code, members, size),
                Parts::Elements { element, stride, .. } => {
                    self.try_element(code, element, *stride, size, false, fixups)
                }
            };
            if !moved {
                return false;
            }
        }
        is_element && self.offset.is_zero()
    }

    /// Whether the part is a `ty`, or a bitcast away from one.
    pub fn holds(&self, ty: Type, size: i64) -> bool {
        let is_castable = || ty.is_numeric() && self.shape.ty.is_numeric() && self.shape.size == size;
        self.offset.is_zero() && (self.shape.ty == ty || is_castable())
    }

    fn try_member(&mut self, code: &Code, members: &'s Members, size: i64) -> bool {
        let (low, high) = self.starts(size);
        let Some(number) = members.partition_point(|&(start, _)| i128::from(start) <= low).checked_sub(1) else {
            return false;
        };
        let member @ (start, shape) = &members[number];
        let fits = low <= high && high + i128::from(size) <= i128::from(*start) + i128::from(shape.size);
        if fits {
            self.enter_member(code, number, member);
        }
        fits
    }

    fn try_element(
        &mut self,
        code: &mut Code,
        element: &'s Shape,
        stride: i64,
        size: i64,
        is_typed: bool,
        fixups: &mut Fixups,
    ) -> bool {
        let mut whole = self.offset.take_multiples(code, stride);
        let room = if is_typed || self.offset.terms.is_empty() { stride } else { element.size };
        let fit = |offset: &Offset| {
            let (low, high) = offset.reach();
            let skipped = low.div_euclid(stride.into());
            (high - skipped * i128::from(stride) + i128::from(size) <= room.into()).then_some(skipped as i64)
        };
        let mut skipped = fit(&self.offset);
        if skipped.is_none() && !self.offset.terms.is_empty() {
            let (step, excess) = self.congruence(stride);
            // An offset that is known to fall on an element is worth one division, whatever comes next.
            if step == stride || stride - step + excess <= room.saturating_sub(size) {
                fixups.set(Fixups::DIVISION, fixups.contains(Fixups::DIVISION) || step != stride);
                whole = Some(self.divide(code, whole, stride, step, excess));
                skipped = fit(&self.offset);
            }
        }
        let Some(skipped) = skipped else {
            self.offset.terms.extend(whole);
            return false;
        };
        self.path.push(match whole {
            Some(term) => code.word_op(op::G_ADD, term.index, skipped),
            None => code.word(skipped),
        });
        self.offset.shift(skipped.wrapping_mul(stride).wrapping_neg());
        self.align = gcd(self.align, stride);
        self.shape = element;
        true
    }

    /// The offset is `excess` more than a multiple of `step`, which divides `stride`.
    fn congruence(&self, stride: i64) -> (i64, i64) {
        let computed = gcd(self.offset.step(), stride);
        let promised = gcd(self.align, stride);
        if computed % promised == 0 { (computed, self.offset.constant.rem_euclid(computed)) } else { (promised, 0) }
    }

    /// Splits the whole offset at run time into the number of an element, which it returns, and a rest.
    fn divide(&mut self, code: &mut Code, whole: Option<Term>, stride: i64, step: i64, excess: i64) -> Term {
        self.offset.terms.extend(whole);
        let unit = gcd(self.offset.step(), step);
        let units = self.offset.in_units(code, unit);
        self.offset = Offset::fixed(excess);
        if step != stride {
            let rest = code.word_op(op::G_UREM, units, stride / unit);
            let index = code.word_op(op::G_UDIV, rest, step / unit);
            self.offset.terms.push(Term { index, stride: step, bounds: Bounds::up_to((stride / step - 1) as u64) });
        }
        Term { index: code.word_op(op::G_UDIV, units, stride / unit), stride, bounds: Bounds::ANY }
    }
}
