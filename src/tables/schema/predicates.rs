//! Named facts about a device.

/// For some of the predicates of `td/devices/predicates.td`, whether they hold: what a rule asks, or what a device is.
///
/// The low half has those that hold, and the high half those that do not. The default says nothing.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Predicates(pub u64);

impl Predicates {
    pub const MOST: usize = 32;

    /// That the predicate with this number holds, or that it does not.
    pub fn one(number: usize, holds: bool) -> Predicates {
        Predicates(1 << (number + if holds { 0 } else { Predicates::MOST }))
    }

    pub fn and(self, other: Predicates) -> Predicates {
        Predicates(self.0 | other.0)
    }

    /// These, but with what `other` says in the place of what they say of the same predicates.
    pub fn with(self, other: Predicates) -> Predicates {
        Predicates(self.0 & !other.0.rotate_left(Predicates::MOST as u32) | other.0)
    }

    #[inline(always)]
    pub fn implies(self, other: Predicates) -> bool {
        other.0 & !self.0 == 0
    }

    /// The opposite of each.
    pub fn negated(self) -> Predicates {
        Predicates(self.0.rotate_left(Predicates::MOST as u32))
    }

    pub fn contradicts(self, other: Predicates) -> bool {
        self.negated().0 & other.0 != 0
    }
}
