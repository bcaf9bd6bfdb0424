//! Compiles type constraints.

use super::reader::{Record, Records, TdError, Value};
use super::schema::TypeSet;

/// The record that `value` names.
pub fn def<'r>(records: &'r Records, value: &Value) -> Option<&'r Record> {
    match value {
        Value::Def(name) => records.get(name),
        _ => None,
    }
}

/// The record that a field names.
pub fn def_field<'r>(records: &'r Records, record: &Record, field: &str) -> Result<&'r Record, TdError> {
    let name = record.def(field)?;
    records.get(name).ok_or_else(|| record.error(format!("there is no record `{name}`")))
}

/// The records that a list field names.
pub fn def_list<'r>(records: &'r Records, record: &Record, field: &str) -> Result<Vec<&'r Record>, TdError> {
    let found: Option<_> = record.list(field)?.iter().map(|value| def(records, value)).collect();
    found.ok_or_else(|| record.error(format!("`{field}` must list records")))
}

pub fn type_set(records: &Records, record: &Record) -> Result<TypeSet, TdError> {
    nested_type_set(records, record, 0)
}

fn nested_type_set(records: &Records, record: &Record, depth: usize) -> Result<TypeSet, TdError> {
    const MAX_DEPTH: usize = 8;
    if depth > MAX_DEPTH {
        return Err(record.error(format!("sets of types nest more than {MAX_DEPTH} deep")));
    }
    let combine = |field, start, join: fn(TypeSet, TypeSet) -> TypeSet| {
        let parts = def_list(records, record, field)?;
        parts.iter().try_fold(start, |set, part| Ok(join(set, nested_type_set(records, part, depth + 1)?)))
    };
    if record.is_a("Both") {
        return combine("All", TypeSet::all(), TypeSet::intersection);
    }
    if record.is_a("Either") {
        return combine("Any", TypeSet::empty(), TypeSet::union);
    }
    let mut set = TypeSet::empty();
    for name in record.list("Names")? {
        let known = if let Value::Str(name) = name { TypeSet::from_name(name) } else { None };
        set |= known.ok_or_else(|| record.error(format!("{name:?} is no element, shape or sign")))?;
    }
    Ok(TypeSet::GROUPS.into_iter().fold(set, |set, group| if set.intersects(group) { set } else { set | group }))
}
