//! Compiles the conditions of a rule.

use super::reader::{Record, TdError};
use super::result::{Results, flag};
use super::schema::{Guard, Rule, Test};
use super::scope::Scope;
use super::types::def_field;

pub fn add<'r>(
    scope: &mut Scope<'r>,
    results: &mut Results<'r>,
    rule: &mut Rule,
    condition: &Record,
) -> Result<(), TdError> {
    let expected = !condition.is_a("Not");
    let condition = if expected { condition } else { def_field(scope.records, condition, "Negated")? };
    if let Some(flag) = flag(condition) {
        *(if expected { &mut rule.needs } else { &mut rule.forbids }) |= flag;
        return Ok(());
    }
    if condition.is_a("Api") {
        *(if (condition.name == "Vulkan") == expected { &mut rule.on_opencl } else { &mut rule.on_vulkan }) = false;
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
