//! Compiles the quick tests of a set's rules to a decision tree in Rust, which finds the first rule that passes them.
//!
//! ```text
//! (G_MUL $x, 1)     op::G_MUL => if s.operands.len() == 2 && s.has_constant(3) {
//! (G_MUL $x, 0)         if s.has_integer(3, 1) { return Some(7); }
//!                       if s.has_integer(3, 0) { return Some(8); }
//!                   }
//! ```
//!
//! `src/rules/filter.rs` has the tests, and interprets them for a set that a rule file has changed.

use crate::opcodes::{Names, type_set};
use crate::rules::flags;
use crate::tablegen::reader::TdError;
use crate::tables::schema::{Filter, Rule, RuleTable};

/// The tests that a rule still has to pass, and its number.
type Branch<'a> = (&'a [String], usize);

pub fn generate(tables: &[RuleTable], names: &Names) -> Result<String, TdError> {
    let mut out = String::new();
    let mut trees = String::new();
    for (table, set) in tables.iter().zip(&names.sets) {
        if !set.bit("HasTree")? {
            trees += "None,";
            continue;
        }
        let name = set.name.to_lowercase();
        trees += &format!("Some({name}),");
        out += &format!("fn {name}(s: &Subject) -> Option<usize> {{\nmatch s.op {{\n");
        let tests: Vec<_> = table.rules.iter().map(tests).collect();
        let branches: Vec<Branch> = tests.iter().map(Vec::as_slice).zip(0..).collect();
        let root = |&(_, number): &Branch| usize::from(table.rules[number].root());
        for run in branches.chunk_by(|a, b| root(a) == root(b)) {
            out += &format!("op::{} => {{\n{}}}\n", names.opcodes[root(&run[0])].name, tree(run));
        }
        out += "_ => {}\n}\nNone\n}\n";
    }
    Ok(out + &format!("pub static TREES: [Option<Tree>; {}] = [{trees}];\n", tables.len()))
}

/// Neighbours share the tests that they start with, which keeps the rules in their order.
fn tree(branches: &[Branch]) -> String {
    let mut out = String::new();
    for run in branches.chunk_by(|a, b| a.0.first() == b.0.first()) {
        let (tests, number) = run[0];
        let Some(test) = tests.first() else { return out + &format!("return Some({number});\n") };
        let rest: Vec<Branch> = run.iter().map(|&(tests, number)| (&tests[1..], number)).collect();
        out += &format!("if {test} {{\n{}}}\n", tree(&rest));
    }
    out
}

/// The cheapest first, and those that neighbours are likely to share.
fn tests(rule: &Rule) -> Vec<String> {
    let Filter { result, first, second, operands, is_open, constant_among, integer, last_literal, .. } = rule.filter;
    let Filter { inner: (inner, places), twins: (twin, other_twin), .. } = rule.filter;
    let tests = [
        (!is_open).then(|| format!("s.operands.len() == {operands}")),
        (is_open && operands > 0).then(|| format!("s.operands.len() >= {operands}")),
        (rule.predicates.0 != 0).then(|| format!("s.predicates.implies({:?})", rule.predicates)),
        (!rule.needs.is_empty()).then(|| format!("s.flags.contains({})", flags(rule.needs))),
        (!rule.forbids.is_empty()).then(|| format!("!s.flags.intersects({})", flags(rule.forbids))),
        (constant_among != 0).then(|| format!("s.has_constant({constant_among})")),
        (other_twin != 0).then(|| format!("s.has_twins({twin}, {other_twin})")),
        last_literal.map(|word| format!("s.may_end_in({word})")),
        (places != 0).then(|| format!("s.has_inner({places}, {inner})")),
        (!result.is_all()).then(|| format!("s.ty.is_in({})", type_set(result))),
        (!first.is_all()).then(|| format!("s.has_type(0, {})", type_set(first))),
        (!second.is_all()).then(|| format!("s.has_type(1, {})", type_set(second))),
        integer.map(|value| format!("s.has_integer({constant_among}, {value})")),
    ];
    tests.into_iter().flatten().collect()
}
