//! Compiles the conditions of a rule.

use super::reader::{Record, Records, TdError};
use super::result::{Results, flag};
use super::schema::{Guard, Predicates, Rule, Test};
use super::scope::{Numbering, Scope};
use super::types::{def_field, def_list};

pub fn add<'r>(
    scope: &mut Scope<'r>,
    results: &mut Results<'r>,
    rule: &mut Rule,
    condition: &Record,
) -> Result<(), TdError> {
    let (condition, expected) = without_negations(scope.records, condition)?;
    if let Some(flag) = flag(condition) {
        *(if expected { &mut rule.needs } else { &mut rule.forbids }) |= flag;
        return Ok(());
    }
    if let Some(number) = scope.numbering.predicate(&condition.name) {
        rule.predicates = rule.predicates.and(Predicates::one(number, expected));
        return Ok(());
    }
    let test = if condition.name == "Optimizing" {
        Test::Optimizing
    } else if condition.is_a("Version") {
        Test::Version(condition.int("Major")? as u8, condition.int("Minor")? as u8)
    } else if condition.is_a("Allowed") {
        Test::Allowed(scope.string(condition.string("Extension")?)?)
    } else if condition.is_a("Supports") {
        Test::Supports(scope.opcode(def_field(scope.records, condition, "Op")?)?)
    } else if condition.is_a("CanEmit") {
        Test::CanEmit(scope.opcode(def_field(scope.records, condition, "Op")?)?)
    } else if condition.is_a("Offers") {
        Test::Offers(def_field(scope.records, condition, "Capability")?.int("Value")? as u32)
    } else if condition.is_a("Holds") {
        Test::Holds(results.add(scope, condition.dag("Test")?)?)
    } else {
        return scope.fail(format!("`{}` is no condition that spvisel knows", condition.name));
    };
    rule.guards.to_mut().push(Guard { test, expected });
    Ok(())
}

/// What `condition` is about, and whether that is to hold.
fn without_negations<'r>(records: &'r Records, mut condition: &'r Record) -> Result<(&'r Record, bool), TdError> {
    for expected in [true, false, true, false] {
        if condition.get("Negated").is_none() {
            return Ok((condition, expected));
        }
        condition = def_field(records, condition, "Negated")?;
    }
    Err(condition.error("this condition is negated too often"))
}

/// That all the predicates in a list field hold.
pub fn predicates(
    records: &Records,
    names: &dyn Numbering,
    record: &Record,
    field: &str,
) -> Result<Predicates, TdError> {
    def_list(records, record, field)?.into_iter().try_fold(Predicates::default(), |all, listed| {
        let (predicate, holds) = without_negations(records, listed)?;
        let number =
            names.predicate(&predicate.name).ok_or_else(|| predicate.error("spvisel has no such predicate"))?;
        Ok(all.and(Predicates::one(number, holds)))
    })
}

/// The record of the extended set that is imported as `name`.
pub fn instruction_set<'r>(records: &'r Records, name: &str) -> Option<&'r Record> {
    (!name.is_empty()).then(|| records.of_class("InstructionSet").find(|set| set.string("Name") == Ok(name)))?
}
