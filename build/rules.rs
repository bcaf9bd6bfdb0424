//! Writes the compiled rules as Rust statics.

use crate::opcodes::{Names, type_set};
use crate::tablegen::reader::{Records, TdError};
use crate::tablegen::rules::compile;
use crate::tables::schema::{Expr, Filter, Flags, Guard, Pattern, Rule, RuleTable, Term};

/// One for each set.
pub fn tables(records: &Records, names: &Names) -> Result<Vec<RuleTable>, TdError> {
    let rules = compile(records, names, &|_| true)?;
    let table = |set| RuleTable::new(rules.iter().filter(|rule| usize::from(rule.set) == set).cloned().collect());
    Ok((0..names.sets.len()).map(table).collect())
}

pub fn generate(sets: &[RuleTable]) -> String {
    let mut out = String::from("use std::borrow::Cow::Borrowed;\nuse super::schema::*;\n");
    let mut tables = String::new();
    for (set, table) in sets.iter().enumerate() {
        let rules: String = table.rules.iter().map(rule).collect();
        out += &format!("static SET{set}: [Rule; {}] = [\n{rules}];\n", table.rules.len());
        let RuleTable { starts, keys, .. } = table;
        tables += &format!(
            "RuleTable {{ rules: Borrowed(&SET{set}), starts: Borrowed(&{starts:?}), keys: Borrowed(&{keys:?}) }},\n"
        );
    }
    out + &format!("pub static TABLES: [RuleTable; {}] = [\n{tables}];\n", sets.len())
}

fn rule(rule: &Rule) -> String {
    let Rule { name, file, line, set, key, predicates, cost, shortcut, .. } = rule;
    let guard = |guard: &Guard| format!("Guard {{ test: Test::{:?}, expected: {} }},", guard.test, guard.expected);
    format!(
        "Rule {{ name: Borrowed({name:?}), file: Borrowed({file:?}), line: {line}, set: {set}, key: Borrowed({key:?}), \
         predicates: {predicates:?}, is_users: false, cost: {cost}, needs: {}, forbids: {}, filter: {}, shortcut: Shortcut::{shortcut:?}, \
         pattern: Borrowed(&[{}]), guards: Borrowed(&[{}]), result: Borrowed(&[{}]), strings: Borrowed(&[{}]) }},\n",
        flags(rule.needs),
        flags(rule.forbids),
        filter(rule.filter),
        tree(&rule.pattern, pattern),
        rule.guards.iter().map(guard).collect::<String>(),
        tree(&rule.result, expr),
        rule.strings.iter().map(|text| format!("Borrowed({text:?}),")).collect::<String>(),
    )
}

fn filter(filter: Filter) -> String {
    let Filter { result, first, second, operands, is_open, constant_among, integer, inner, twins, .. } = filter;
    let Filter { last_literal, is_whole, is_repeatable, extracts, .. } = filter;
    format!(
        "Filter {{ result: {}, first: {}, second: {}, operands: {operands}, is_open: {is_open}, \
         constant_among: {constant_among}, integer: {integer:?}, inner: {inner:?}, twins: {twins:?}, \
         last_literal: {last_literal:?}, is_whole: {is_whole}, is_repeatable: {is_repeatable}, extracts: {extracts} }}",
        type_set(result),
        type_set(first),
        type_set(second)
    )
}

pub fn flags(flags: Flags) -> String {
    format!("Flags::from_bits_retain({:#x})", flags.bits())
}

fn tree<K: Copy>(terms: &[Term<K>], kind: fn(K) -> String) -> String {
    let term = |term: &Term<K>| {
        format!(
            "Term {{ kind: {}, first: {}, count: {}, slot: {} }},",
            kind(term.kind),
            term.first,
            term.count,
            term.slot
        )
    };
    terms.iter().map(term).collect()
}

fn pattern(pattern: Pattern) -> String {
    match pattern {
        Pattern::Inst { op, types } => format!("Pattern::Inst {{ op: {op}, types: {} }}", type_set(types)),
        Pattern::Operand(types) => format!("Pattern::Operand({})", type_set(types)),
        Pattern::Constant(types) => format!("Pattern::Constant({})", type_set(types)),
        other => format!("Pattern::{other:?}"),
    }
}

fn expr(expr: Expr) -> String {
    match expr {
        Expr::Inst { op, flags: set, inherits, typed, adapts } => format!(
            "Expr::Inst {{ op: {op}, flags: {}, inherits: {inherits}, typed: {typed}, adapts: {adapts} }}",
            flags(set)
        ),
        Expr::Call(function) => format!("Expr::Call(Function::{function:?})"),
        Expr::Scalar(types) => format!("Expr::Scalar({})", type_set(types)),
        other => format!("Expr::{other:?}"),
    }
}
