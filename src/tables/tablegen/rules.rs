//! Compiles `Rule` records, and puts them in the order in which they are tried.

use std::collections::HashMap;

use super::opcodes::traits;
use super::order::{self, Ranked};
use super::reader::{Record, Records, TdError};
use super::result::Results;
use super::schema::{Expr, Filter, Flags, Function, Predicates, Rule, Shortcut, Traits};
use super::scope::{Numbering, Scope};
use super::types::{def_field, def_list};
use super::{conditions, filter, pattern};

/// Compiles every rule that is defined in a file that `wanted` accepts.
pub fn compile(
    records: &Records,
    numbering: &dyn Numbering,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<Rule>, TdError> {
    let mut uses_of_name = HashMap::new();
    let mut ranked = Vec::new();
    for record in records.of_class("Rule").filter(|record| wanted(&record.at.file)) {
        let mut rule = compile_rule(records, record, numbering)?;
        let uses = uses_of_name.entry(rule.name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            rule.name = format!("{}.{uses}", rule.name).into();
        }
        ranked.push(Ranked { rule, priority: record.int("Priority")?, record });
    }
    order::sort(ranked)
}

fn compile_rule(records: &Records, record: &Record, numbering: &dyn Numbering) -> Result<Rule, TdError> {
    let scope = &mut Scope::new(records, record, numbering);
    let set = def_field(records, record, "Set")?;
    let from = record.dag("From")?;
    let key = record.string("Key")?;
    let subject = if key.is_empty() { &scope.operator(from)?.name } else { key };
    let mut rule = Rule {
        name: if record.anonymous { format!("{}.{subject}", set.name) } else { record.name.clone() }.into(),
        file: record.at.file.clone().into(),
        line: record.at.line,
        set: numbering.rule_set(&set.name).ok_or_else(|| record.error(format!("no pass applies `{}`", set.name)))?,
        key: key.to_owned().into(),
        predicates: Predicates::default(),
        is_users: false,
        cost: 0,
        needs: Flags::empty(),
        forbids: Flags::empty(),
        filter: Filter::default(),
        shortcut: Shortcut::None,
        pattern: pattern::compile(scope, from, set.bit("Named")?)?.into(),
        guards: Vec::new().into(),
        result: Vec::new().into(),
        strings: Vec::new().into(),
    };
    let mut results = Results::default();
    results.add(scope, record.dag("To")?)?;
    let made = results.tree.iter().filter(|term| matches!(term.kind, Expr::Inst { .. })).count();
    rule.cost = u64::try_from(record.int("Cost")?).unwrap_or(made as u64).min(u16::MAX.into()) as u16;
    for condition in def_list(records, record, "When")? {
        conditions::add(scope, &mut results, &mut rule, condition)?;
    }
    if set.name == "Selections" {
        for op in &results.spirv_ops {
            if let Some(set) = conditions::instruction_set(records, op.string("Set")?) {
                rule.predicates = rule.predicates.and(conditions::predicates(records, numbering, set, "When")?);
            }
        }
    }
    if rule.predicates.contradicts(rule.predicates) {
        return scope.fail("the rule applies to no target");
    }
    if set.bit("KeepsFlags")? {
        keep_flags(&mut results);
    }
    rule.result = results.tree.into();
    rule.strings = std::mem::take(&mut scope.strings).into();
    let root = scope.operator(from)?;
    let is_commutative = root.is_a("GenericOp") && traits(records, root)?.contains(Traits::Commutative);
    rule.filter = filter::filter(&rule, is_commutative, numbering.opcode("G_EXTRACT"));
    rule.shortcut = filter::shortcut(&rule);
    Ok(rule)
}

fn keep_flags(results: &mut Results) {
    let mut last = 0;
    while results.tree[last].kind == Expr::Call(Function::Let) {
        last = results.tree[last].children().end - 1;
    }
    if let Expr::Inst { inherits, .. } = &mut results.tree[last].kind {
        *inherits = true;
    }
}
