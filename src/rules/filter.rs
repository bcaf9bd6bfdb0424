//! The quick tests in front of a rule's pattern, in the order that turns most instructions away soonest.

use std::slice;

use super::matcher::is_integer;
use crate::ir::{Body, InstData, Operand, Registry};
use crate::tables::schema::{Filter, Predicates, Rule};

/// An instruction that rules are tried on. `operands` must hold no replaced register.
pub struct Subject<'a> {
    pub registry: &'a Registry,
    pub body: &'a Body,
    pub data: &'a InstData,
    pub operands: &'a [Operand],
    pub predicates: Predicates,
}

impl Subject<'_> {
    /// Takes rules up to the first whose tests it passes. `Iterator::find` would not be inlined.
    #[inline(always)]
    pub fn next_passed<'r>(&self, rules: &mut slice::Iter<'r, Rule>) -> Option<&'r Rule> {
        loop {
            let rule = rules.next()?;
            if self.passes(rule) {
                return Some(rule);
            }
        }
    }

    #[inline(always)]
    pub fn passes(&self, rule: &Rule) -> bool {
        let filter = &rule.filter;
        let operands = self.operands;
        let fixed = usize::from(filter.operands);
        self.data.flags.contains(rule.needs)
            && self.predicates.implies(rule.predicates)
            && (operands.len() == fixed || (filter.is_open && operands.len() > fixed))
            && (filter.is_whole || self.has_the_operands(filter))
            && !self.data.flags.intersects(rule.forbids)
            && (filter.result.is_all() || self.data.ty.is_in(filter.result))
            && (filter.first.is_all() || self.body.type_of(self.registry, operands[0]).is_in(filter.first))
    }

    #[inline(always)]
    fn has_the_operands(&self, filter: &Filter) -> bool {
        let (inner, places) = filter.inner;
        let (first, second) = filter.twins;
        let operands = self.operands;
        self.among(filter.constant_among, |operand| !matches!(operand, Operand::Reg(_)))
            && self.among(places, |operand| matches!(operand, Operand::Reg(inst) if self.body[inst].op.0 == inner))
            && (second == 0 || operands[usize::from(first)] == operands[usize::from(second)])
            && filter.last_literal.is_none_or(|wanted| !matches!(operands, [.., Operand::Lit(last)] if *last != wanted))
            && (filter.second.is_all() || self.body.type_of(self.registry, operands[1]).is_in(filter.second))
            && filter
                .integer
                .is_none_or(|it| self.among(filter.constant_among, |own| is_integer(self.registry, own, it)))
    }

    /// Whether `test` holds of one of the operands in the mask, which has at most two; true if it has none.
    #[inline(always)]
    fn among(&self, mask: u8, test: impl Fn(Operand) -> bool) -> bool {
        mask == 0 || test(self.operands[mask.ilog2() as usize]) || (mask == 0b11 && test(self.operands[0]))
    }
}
