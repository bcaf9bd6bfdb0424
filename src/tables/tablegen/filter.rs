//! Works out the cheap tests that stand in front of a rule's pattern, and the shortcuts to its result.

use super::schema::{Expr, Filter, Function, Pattern, Rule, Shortcut, Term, TypeSet};

/// The operands of the root before any `Rest`, and whether there is one.
pub fn operands<'a>(rule: &'a Rule, term: &Term<Pattern>) -> (&'a [Term<Pattern>], bool) {
    match &rule.pattern[term.children()] {
        [fixed @ .., last] if last.kind == Pattern::Rest => (fixed, true),
        fixed => (fixed, false),
    }
}

pub fn types(pattern: Pattern) -> TypeSet {
    match pattern {
        Pattern::Inst { types, .. } | Pattern::Operand(types) | Pattern::Constant(types) => types,
        _ => TypeSet::all(),
    }
}

/// `extract` is the number of `G_EXTRACT`.
pub fn filter(rule: &Rule, is_commutative: bool, extract: Option<u16>) -> Filter {
    let (fixed, is_open) = operands(rule, &rule.pattern[0]);
    let places = |index: usize| if is_commutative && fixed.len() > 1 && index < 2 { 0b11 } else { 1 << index };
    let watched = || fixed.iter().take(Filter::WATCHED).enumerate();
    let is_constant = |kind| matches!(kind, Pattern::Constant(_) | Pattern::Real(_) | Pattern::Int(_));
    let inner = watched().find_map(|(index, term)| match term.kind {
        Pattern::Inst { op, .. } => Some((op, places(index))),
        _ => None,
    });
    let twins = watched().find_map(|(second, term)| {
        let first = fixed.iter().position(|earlier| term.kind == Pattern::Again(earlier.slot))?;
        (!is_commutative || fixed.len() == 2).then_some((first as u8, second as u8))
    });
    let last_literal = match fixed.last().map(|last| last.kind) {
        Some(Pattern::Int(value)) if !is_open && !is_commutative => Some(value as u32),
        _ => None,
    };
    let constant = watched().find(|(_, term)| is_constant(term.kind));
    let is_tested = |(index, term): (usize, &Term<Pattern>)| match term.kind {
        Pattern::Operand(types) => types.is_all() || index == 0 || (index == 1 && !is_commutative),
        Pattern::Int(_) => !is_commutative && constant.is_some_and(|(place, _)| place == index),
        _ => false,
    };
    let made = || rule.result.iter().map(|term| term.kind);
    let extracts =
        |expr| matches!(expr, Expr::Inst { op, .. } if Some(op) == extract) || expr == Expr::Call(Function::Fitted);
    Filter {
        result: types(rule.pattern[0].kind),
        first: fixed.first().map_or(TypeSet::all(), |first| types(first.kind)),
        second: fixed.get(1).filter(|_| !is_commutative).map_or(TypeSet::all(), |second| types(second.kind)),
        operands: fixed.len() as u8,
        is_open,
        constant_among: constant.map_or(0, |(index, _)| places(index)),
        integer: constant.and_then(|(_, term)| if let Pattern::Int(value) = term.kind { Some(value) } else { None }),
        inner: inner.unwrap_or_default(),
        twins: twins.unwrap_or_default(),
        last_literal,
        is_whole: rule.guards.is_empty() && fixed.iter().enumerate().all(is_tested),
        is_repeatable: rule.sees_only_types() && !made().any(|expr| matches!(expr, Expr::Hook(_))),
        extracts: made().any(extracts),
    }
}

pub fn shortcut(rule: &Rule) -> Shortcut {
    let (fixed, is_open) = operands(rule, &rule.pattern[0]);
    let Expr::Inst { op, flags, inherits: true, typed: false, .. } = rule.result[0].kind else { return Shortcut::None };
    if !rule.filter.is_whole || !flags.is_empty() {
        return Shortcut::None;
    }
    let made = || rule.result[rule.result[0].children()].iter().map(|term| term.kind);
    let is_at_hand = |expr| match expr {
        Expr::Slot(slot) => fixed.get(usize::from(slot) - 1).is_some_and(|operand| operand.slot == slot),
        other => matches!(other, Expr::Lit(_) | Expr::Rest),
    };
    let unchanged = (1..=fixed.len() as u8).map(Expr::Slot).chain(is_open.then_some(Expr::Rest));
    match made().all(is_at_hand) {
        true if made().eq(unchanged) => Shortcut::Rename(op),
        true if rule.key.is_empty() => Shortcut::Reorder(op),
        _ => Shortcut::None,
    }
}
