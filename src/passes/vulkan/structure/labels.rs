//! Says where the invocations on an edge are bound.
//!
//! A label is a value of the label variable of Zakai's Relooper (2011). Here it is the rank of the exit in front of the
//! destination. Ranks fall from the inside out, so one comparison tells whether a label leads out of a
//! construct.

/// A number that names a destination among those that lie ahead.
pub(super) type Label = u32;

/// A set of labels that is not empty: exact up to two, and a range beyond, which keeps every operation constant-time.
///
/// A label that the range includes wrongly costs a branch that is never taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LabelSet {
    pub farthest: Label,
    pub nearest: Label,
    /// Whether the labels between the two count as well.
    between: bool,
}

impl LabelSet {
    pub(super) fn one(label: Label) -> Self {
        Self { farthest: label, nearest: label, between: false }
    }

    pub(super) fn single(self) -> Option<Label> {
        (self.farthest == self.nearest).then_some(self.nearest)
    }

    pub(super) fn is_pair(self) -> bool {
        self.farthest != self.nearest && !self.between
    }

    pub(super) fn union(self, other: Self) -> Self {
        let farthest = self.farthest.min(other.farthest);
        let nearest = self.nearest.max(other.nearest);
        let ends = [self.farthest, self.nearest, other.farthest, other.nearest];
        let between = self.between || other.between || ends.iter().any(|&end| farthest < end && end < nearest);
        Self { farthest, nearest, between }
    }

    /// The labels up to and including `last`, and the rest.
    pub(super) fn split(self, last: Label) -> (Option<Self>, Option<Self>) {
        let range = |farthest: Label, nearest: Label| Self { farthest, nearest, between: nearest - farthest > 1 };
        if self.nearest <= last {
            (Some(self), None)
        } else if self.farthest > last {
            (None, Some(self))
        } else if self.between {
            (Some(range(self.farthest, last)), Some(range(last + 1, self.nearest)))
        } else {
            (Some(Self::one(self.farthest)), Some(Self::one(self.nearest)))
        }
    }
}
