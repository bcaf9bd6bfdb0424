//! The quick tests in front of a rule's pattern.

use std::slice;

use super::matcher::is_integer;
use crate::ir::{Body, Flags, Operand, Registry, Type};
use crate::tables::schema::{Predicates, Rule};
use crate::tables::{Opcode, TypeSet};

/// An instruction that rules are tried on, or that may yet be made. `operands` must hold no replaced register.
pub struct Subject<'a> {
    pub registry: &'a Registry,
    pub body: &'a Body,
    pub op: Opcode,
    pub ty: Type,
    pub flags: Flags,
    pub operands: &'a [Operand],
    pub predicates: Predicates,
}

/// Gives the number of the first rule of a built-in set whose tests a subject passes. `build/trees.rs` makes them.
pub type Tree = fn(&Subject) -> Option<usize>;

#[allow(clippy::collapsible_if, clippy::collapsible_match, clippy::len_zero, reason = "generated")]
pub mod trees {
    use super::{Flags, Predicates, Subject, Tree, TypeSet};
    use crate::tables::op;

    include!(concat!(env!("OUT_DIR"), "/trees.rs"));
}

impl Subject<'_> {
    /// Takes rules up to the first whose tests it passes.
    pub fn next_passed<'r>(&self, rules: &mut slice::Iter<'r, Rule>) -> Option<&'r Rule> {
        rules.find(|rule| self.passes(rule))
    }

    #[inline]
    pub fn passes(&self, rule: &Rule) -> bool {
        let filter = &rule.filter;
        let fixed = usize::from(filter.operands);
        self.flags.contains(rule.needs)
            && self.predicates.implies(rule.predicates)
            && (self.operands.len() == fixed || (filter.is_open && self.operands.len() > fixed))
            && !self.flags.intersects(rule.forbids)
            && (filter.constant_among == 0 || self.has_constant(filter.constant_among))
            && (filter.inner.1 == 0 || self.has_inner(filter.inner.1, filter.inner.0))
            && (filter.twins.1 == 0 || self.has_twins(filter.twins.0, filter.twins.1))
            && filter.last_literal.is_none_or(|word| self.may_end_in(word))
            && (filter.result.is_all() || self.ty.is_in(filter.result))
            && (filter.first.is_all() || self.has_type(0, filter.first))
            && (filter.second.is_all() || self.has_type(1, filter.second))
            && filter.integer.is_none_or(|value| self.has_integer(filter.constant_among, value))
    }

    #[inline(always)]
    fn has_constant(&self, places: u8) -> bool {
        self.among(places, |operand| !matches!(operand, Operand::Reg(_)))
    }

    #[inline(always)]
    fn has_inner(&self, places: u8, op: u16) -> bool {
        self.among(places, |operand| matches!(operand, Operand::Reg(inst) if self.body[inst].op == Opcode(op)))
    }

    #[inline(always)]
    fn has_twins(&self, first: u8, second: u8) -> bool {
        self.operands[usize::from(first)] == self.operands[usize::from(second)]
    }

    #[inline(always)]
    fn may_end_in(&self, word: u32) -> bool {
        !matches!(self.operands, [.., Operand::Lit(last)] if *last != word)
    }

    #[inline(always)]
    fn has_type(&self, index: usize, types: TypeSet) -> bool {
        self.body.type_of(self.registry, self.operands[index]).is_in(types)
    }

    #[inline(always)]
    fn has_integer(&self, places: u8, value: i64) -> bool {
        self.among(places, |operand| !matches!(operand, Operand::Reg(_)) && is_integer(self.registry, operand, value))
    }

    /// Whether `test` holds of one of the operands in the mask `places`, which has one or the first two.
    #[inline(always)]
    fn among(&self, places: u8, test: impl Fn(Operand) -> bool) -> bool {
        test(self.operands[places.ilog2() as usize]) || (places == 0b11 && test(self.operands[0]))
    }
}
