//! Turns the named profiles into a table, and what says which feature of a device each part of a module needs.

use crate::grammar::{Generated, table};
use crate::opcodes::Names;
use crate::tablegen::conditions::predicates;
use crate::tablegen::reader::{Record, Records};
use crate::tablegen::types::def_list;

/// The Rust text that `src/tables/profiles.rs` includes.
pub fn generate(records: &Records, names: &Names) -> Generated {
    let rows = |class, name, ty, row: &dyn Fn(&Record) -> Generated| -> Generated {
        Ok(format!("pub {}", table(name, ty, &records.of_class(class).map(row).collect::<Generated<Vec<_>>>()?)))
    };
    let alternatives = |row: &Record| Ok(format!("({:?}, &{:?})", row.string("Cause")?, row.names("AnyOf")?));
    let pair = |row: &Record, a, b| Ok(format!("({:?}, {:?})", row.string(a)?, row.string(b)?));
    Ok([
        rows("DeviceNeed", "VULKAN_NEEDS", "DeviceNeed", &need)?,
        rows("Alternatives", "ALTERNATIVES", "Alternatives", &alternatives)?,
        rows("DemandedFeature", "DEMANDED_FEATURES", "DemandedFeature", &|row| pair(row, "Extension", "Feature"))?,
        rows("OpenCLNeed", "OPENCL_NEEDS", "OpenCLNeed", &|row| pair(row, "Cause", "Name"))?,
        rows("Profile", "PROFILES", "NamedProfile", &|row| profile(records, names, row))?,
    ]
    .concat())
}

fn need(need: &Record) -> Generated {
    Ok(format!(
        "DeviceNeed {{ cause: {:?}, feature: {:?}, property: {:?}, extension: {:?}, core_since: {} }}",
        need.string("Cause")?,
        need.string("Feature")?,
        need.string("Property")?,
        need.string("Extension")?,
        need.int("CoreSince")?,
    ))
}

/// The name to look an instruction or an enumerant up by, and what messages call it.
fn absent(record: &Record) -> Generated<(&str, String)> {
    let symbol = record.string("Symbol")?;
    Ok(match record.string("Kind") {
        Ok("Capability") => (symbol, format!("the capability {symbol}")),
        Ok(kind) => (&record.name, format!("the {kind} {symbol}")),
        Err(_) => (symbol, format!("the instruction {symbol}")),
    })
}

fn profile<'r>(records: &'r Records, names: &Names, profile: &Record) -> Generated {
    let limit = |limit: &'r Record| Ok((limit.string("Name")?, limit.int("Value")?));
    let limits = def_list(records, profile, "Limits")?.into_iter().map(limit).collect::<Generated<Vec<_>>>()?;
    let without = def_list(records, profile, "Without")?.into_iter().map(absent);
    Ok(format!(
        "NamedProfile {{ name: {:?}, env: {:?}, bases: &{:?}, aliases: &{:?}, offers: &{:?}, limits: &{limits:?}, \
         predicates: {:?}, without: &{:?} }}",
        profile.string("Name")?,
        profile.string("Env")?,
        profile.names("Bases")?,
        profile.names("Aliases")?,
        profile.names("Offers")?,
        predicates(records, names, profile, "Predicates")?,
        without.collect::<Generated<Vec<_>>>()?,
    ))
}
