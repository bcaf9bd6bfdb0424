//! Orders the rules for one opcode or name, and refuses those that are ambiguous or can never apply.

use std::cmp::Reverse;

use super::filter::{operands, types};
use super::reader::{Record, TdError};
use super::schema::{Expr, Guard, Pattern, Rule, Term, Test, TypeSet};

pub struct Ranked<'r> {
    pub rule: Rule,
    pub priority: i64,
    pub record: &'r Record,
}

/// Rivals are compared pair by pair, so their number is bounded.
const MAX_RIVALS: usize = 1000;

fn subject<'a>(ranked: &'a Ranked) -> (u8, &'a str, u16) {
    (ranked.rule.set, &ranked.rule.key, ranked.rule.root())
}

pub fn sort(mut all: Vec<Ranked>) -> Result<Vec<Rule>, TdError> {
    all.sort_by(|a, b| subject(a).cmp(&subject(b)));
    let mut sorted = Vec::with_capacity(all.len());
    for rivals in all.chunk_by(|a, b| subject(a) == subject(b)) {
        if rivals.len() > MAX_RIVALS {
            return Err(rivals[0].record.error(format!("more than {MAX_RIVALS} rules have this root")));
        }
        // Covering is transitive, so a rule covers fewer rivals than any rule that is more general.
        let generality = |ranked: &Ranked| rivals.iter().filter(|other| covers(&ranked.rule, &other.rule)).count();
        let mut order: Vec<&Ranked> = rivals.iter().collect();
        order.sort_by_cached_key(|ranked| (Reverse(ranked.priority), generality(ranked)));
        for (position, later) in order.iter().enumerate() {
            order[..position].iter().try_for_each(|earlier| check(earlier, later))?;
            sorted.push(later.rule.clone());
        }
    }
    Ok(sorted)
}

fn check(earlier: &Ranked, later: &Ranked) -> Result<(), TdError> {
    let a = &earlier.rule;
    let b = &later.rule;
    let may_decline = a.result.iter().any(|term| matches!(term.kind, Expr::Hook(_)));
    let rival = || format!("`{}` at {}:{}", a.name, a.file, a.line);
    if covers(a, b) && !may_decline {
        return Err(later.record.error(format!("`{}` is unreachable: {} always applies first", b.name, rival())));
    }
    // What `Holds` lets through is not known here, so such rules go by their order in the file.
    let is_opaque = |rule: &Rule| rule.guards.iter().any(is_holds);
    let is_special_case = covers(b, a) && !covers(a, b);
    if earlier.priority == later.priority && overlap(a, b) && !is_special_case && !is_opaque(a) && !is_opaque(b) {
        let message = format!("`{}` is ambiguous with {}; give one of them a higher Priority", b.name, rival());
        return Err(later.record.error(message));
    }
    Ok(())
}

fn is_holds(guard: &Guard) -> bool {
    matches!(guard.test, Test::Holds(_))
}

/// Whether `other` has `guard`'s test, expecting `expected`.
fn has_guard(owner: &Rule, guard: &Guard, other: &Rule, expected: bool) -> bool {
    other.guards.iter().filter(|candidate| candidate.expected == expected).any(|candidate| {
        match (guard.test, candidate.test) {
            (Test::Allowed(a), Test::Allowed(b)) => owner.strings[usize::from(a)] == other.strings[usize::from(b)],
            (Test::Holds(_), _) => std::ptr::eq(owner, other),
            (a, b) => a == b,
        }
    })
}

/// Whether `a` applies wherever `b` does.
fn covers(a: &Rule, b: &Rule) -> bool {
    b.predicates.implies(a.predicates)
        && b.needs.contains(a.needs)
        && b.forbids.contains(a.forbids)
        && a.guards.iter().all(|guard| has_guard(a, guard, b, guard.expected))
        && Pair { a, b }.covers(&a.pattern[0], &b.pattern[0])
}

/// Whether both may apply to one instruction.
fn overlap(a: &Rule, b: &Rule) -> bool {
    !a.predicates.contradicts(b.predicates)
        && !a.needs.intersects(b.forbids)
        && !b.needs.intersects(a.forbids)
        && !a.guards.iter().any(|guard| has_guard(a, guard, b, !guard.expected))
        && Pair { a, b }.overlap(&a.pattern[0], &b.pattern[0])
}

struct Pair<'a> {
    a: &'a Rule,
    b: &'a Rule,
}

impl Pair<'_> {
    fn same_leaf(&self, a: Pattern, b: Pattern) -> bool {
        match (a, b) {
            (Pattern::Text(a), Pattern::Text(b)) => self.a.strings[usize::from(a)] == self.b.strings[usize::from(b)],
            _ => a == b,
        }
    }

    fn covers(&self, a: &Term<Pattern>, b: &Term<Pattern>) -> bool {
        types(a.kind).contains(types(b.kind))
            && match (a.kind, b.kind) {
                (Pattern::Operand(_), _) => true,
                (Pattern::Constant(_), other) => {
                    matches!(other, Pattern::Constant(_) | Pattern::Int(_) | Pattern::Real(_))
                }
                (Pattern::Inst { op, .. }, Pattern::Inst { op: other, .. }) if op == other => {
                    let (of_a, a_open) = operands(self.a, a);
                    let (of_b, b_open) = operands(self.b, b);
                    let counts = if a_open { of_a.len() <= of_b.len() } else { !b_open && of_a.len() == of_b.len() };
                    counts && of_a.iter().zip(of_b).all(|(a, b)| self.covers(a, b))
                }
                (a, b) => self.same_leaf(a, b),
            }
    }

    fn overlap(&self, a: &Term<Pattern>, b: &Term<Pattern>) -> bool {
        TypeSet::GROUPS.iter().all(|&group| (types(a.kind) & types(b.kind)).intersects(group))
            && match (a.kind, b.kind) {
                (Pattern::Operand(_) | Pattern::Again(_), _) | (_, Pattern::Operand(_) | Pattern::Again(_)) => true,
                (Pattern::Inst { op, .. }, Pattern::Inst { op: other, .. }) if op == other => {
                    let (of_a, a_open) = operands(self.a, a);
                    let (of_b, b_open) = operands(self.b, b);
                    (a_open || of_a.len() >= of_b.len())
                        && (b_open || of_b.len() >= of_a.len())
                        && of_a.iter().zip(of_b).all(|(a, b)| self.overlap(a, b))
                }
                (Pattern::Inst { .. }, _) | (_, Pattern::Inst { .. }) => false,
                (Pattern::Constant(_), _) | (_, Pattern::Constant(_)) => true,
                (a, b) => self.same_leaf(a, b),
            }
    }
}
