//! Writes the tables in `docs/` that come from `td/`. With the variable `BLESS` set it updates them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::reader::{Record, Records, Value};
use crate::{in_project, read, root};

fn code<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n{}|\n{rows}", head.join(" | "), "|---".repeat(N))
}

fn version(record: &Record, field: &str) -> String {
    format!("1.{}", record.int(field).unwrap() - 10)
}

fn capabilities(record: &Record, field: &str) -> String {
    code(record.names(field).unwrap().into_iter().map(|name| name.trim_start_matches("Capability_")))
}

fn environments(records: &Records) -> String {
    let row = |env: &Record| {
        let capabilities = match capabilities(env, "Only") {
            only if only.is_empty() => format!("all but {}", capabilities(env, "Without")),
            only => only,
        };
        [code([env.string("Spelling").unwrap()]), version(env, "NewestVersion"), capabilities]
    };
    table(["`--target-env`", "Newest SPIR-V", "Core capabilities"], records.of_class("Environment").map(row))
}

fn needs(records: &Records) -> String {
    let mut rows: Vec<(&str, BTreeSet<&str>)> = Vec::new();
    for need in records.of_class("Need") {
        let (what, names) = (need.string("What").unwrap(), need.names("Capabilities").unwrap());
        match rows.iter_mut().find(|row| row.0 == what) {
            Some(row) => row.1.extend(names),
            None => rows.push((what, names.into_iter().collect())),
        }
    }
    rows.retain(|row| !row.1.is_empty());
    table(["For", "Capability, by type and use"], rows.into_iter().map(|(what, names)| [what.to_owned(), code(names)]))
}

fn dispensable(records: &Records) -> String {
    let row = |(name, when): (&str, &str)| {
        let group = records.get(name).unwrap();
        let symbol = |name| records.get(name).unwrap().string("Symbol").unwrap();
        let names = group.names("Enumerants").unwrap().into_iter().map(symbol).chain(group.names("Kinds").unwrap());
        [when.to_owned(), code(names)]
    };
    let groups = [
        ("Hint", "if the target lacks it, or it would raise the version"),
        ("Requested", "if the target lacks it"),
        ("OpenCLOnly", "on Vulkan"),
    ];
    table(["Left out", "What"], groups.map(row))
}

fn extensions(records: &Records) -> String {
    let mut brought: BTreeMap<&str, Vec<&Record>> =
        records.of_class("UnlistedExtension").map(|extension| (&*extension.name, Vec::new())).collect();
    for record in records.of_class("Availability") {
        record.names("Extensions").unwrap().into_iter().for_each(|name| brought.entry(name).or_default().push(record));
    }
    let row = |(name, records): (&str, Vec<&Record>)| {
        let capabilities = records.iter().filter_map(|record| record.name.strip_prefix("Capability_"));
        let core = records
            .iter()
            .filter(|record| record.int("Version").unwrap() > 10)
            .map(|record| version(record, "Version"));
        [code([name]), core.max().unwrap_or_default(), code(capabilities)]
    };
    table(["Extension", "In core from", "Capabilities"], brought.into_iter().map(row))
}

/// The instructions in a pattern or a result, outermost first.
fn opcodes<'a>(records: &Records, value: &'a Value) -> Vec<&'a str> {
    let is_opcode = |record: &Record| record.is_a("GenericOp") || record.is_a("SpirvOp");
    match value {
        Value::Def(name) if records.get(name).is_some_and(is_opcode) => vec![name],
        Value::Dag(dag) => {
            let parts = [&dag.operator].into_iter().chain(dag.args.iter().map(|(value, _)| value));
            parts.flat_map(|part| opcodes(records, part)).collect()
        }
        _ => Vec::new(),
    }
}

/// What the rules of `class` can give for each intrinsic or generic opcode.
fn mapping(records: &Records, class: &str, head: [&str; 2]) -> String {
    let mut results: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for rule in records.of_class(class) {
        let from = opcodes(records, rule.get("From").unwrap()).first().copied().unwrap_or(rule.string("Key").unwrap());
        results.entry(from).or_default().extend(opcodes(records, rule.get("To").unwrap()));
    }
    table(head, results.into_iter().filter(|(_, to)| !to.is_empty()).map(|(from, to)| [code([from]), code(to)]))
}

/// Checks what stands between `<!-- name -->` and `<!-- end -->` for each of `tables`.
fn assert_current(page: &str, tables: &[(&str, String)]) {
    let old = fs::read_to_string(in_project(page)).unwrap().replace("\r\n", "\n");
    let new = tables.iter().fold(old.clone(), |text, (name, table)| {
        let marker = format!("<!-- {name} -->\n");
        let (before, rest) = text.split_once(&marker).unwrap();
        format!("{before}{marker}{table}{}", &rest[rest.find("<!-- end -->").unwrap()..])
    });
    if std::env::var_os("BLESS").is_some() {
        fs::write(in_project(page), new).unwrap();
    } else {
        assert!(new == old, "{page} is out of date; run `BLESS=1 cargo test --test tables docs`");
    }
}

#[test]
fn generated_tables_are_current() {
    let records = &read(&root()).unwrap();
    let targets =
        [("environments", environments(records)), ("needs", needs(records)), ("dispensable", dispensable(records))];
    assert_current("docs/targets.md", &targets);
    assert_current("docs/extensions.md", &[("extensions", extensions(records))]);
    let intrinsics = mapping(records, "Intrinsic", ["Intrinsic", "Opcodes"]);
    let selections = mapping(records, "Select", ["Generic opcode", "Instructions"]);
    assert_current("docs/mapping.md", &[("intrinsics", intrinsics), ("selections", selections)]);
}
