//! Compares `td/grammar` with Khronos's JSON, in the folder that the variable `SPIRV_HEADERS` names.

use std::path::PathBuf;

use serde_json::Value as Json;

use crate::read;
use crate::reader::{Record, Records};

fn load(file: &str) -> Json {
    let folder =
        std::env::var_os("SPIRV_HEADERS").expect("SPIRV_HEADERS names include/spirv/unified1 of SPIRV-Headers");
    serde_json::from_slice(&std::fs::read(PathBuf::from(folder).join(file)).unwrap()).unwrap()
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(text: &Json) -> &str {
    text.as_str().unwrap()
}

fn assert_availability(record: &Record, entry: &Json) {
    let version = |field| match record.int(field).unwrap() {
        0 => "None".to_owned(),
        version => format!("{}.{}", version / 10, version % 10),
    };
    assert_eq!(version("Version"), entry["version"].as_str().unwrap_or("1.0"), "{}", record.name);
    assert_eq!(version("LastVersion"), entry["lastVersion"].as_str().unwrap_or("None"), "{}", record.name);
    for (field, key) in [("Capabilities", "capabilities"), ("Extensions", "extensions"), ("Aliases", "aliases")] {
        assert_eq!(
            record.names(field).unwrap(),
            items(&entry[key]).iter().map(text).collect::<Vec<_>>(),
            "{}",
            record.name
        );
    }
}

fn assert_shape(record: &Record, operands: &Json) {
    let quantifier = |name: &str| if name == "optional" { "?" } else { "*" };
    let ours = record
        .dag("Shape")
        .unwrap()
        .args
        .iter()
        .map(|(kind, name)| (kind.to_string(), name.as_deref().map(quantifier)));
    let theirs = items(operands).iter().filter(|operand| !text(&operand["kind"]).starts_with("IdResult"));
    let theirs = theirs.map(|operand| (format!("Kind_{}", text(&operand["kind"])), operand["quantifier"].as_str()));
    assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<_>>(), "{}", record.name);
}

fn assert_instructions(records: &Records, class: &str, grammar: &Json) {
    assert_eq!(records.of_class(class).count(), items(&grammar["instructions"]).len());
    for (record, entry) in records.of_class(class).zip(items(&grammar["instructions"])) {
        assert_eq!(record.string("Symbol").unwrap(), entry["opname"]);
        assert_eq!(record.int("Number").unwrap(), entry["opcode"]);
        for (field, kind) in [("HasType", "IdResultType"), ("HasResult", "IdResult")] {
            let has = class != "CoreOp" || items(&entry["operands"]).iter().any(|operand| operand["kind"] == kind);
            assert_eq!(record.bit(field).unwrap(), has, "{}", record.name);
        }
        assert_availability(record, entry);
        assert_shape(record, &entry["operands"]);
    }
}

#[test]
#[ignore = "needs SPIRV-Headers"]
fn instructions_and_enumerants_are_those_of_the_json() {
    let records = read("include \"grammar/all.td\"").unwrap();
    let (core, debug_info) =
        (load("spirv.core.grammar.json"), load("extinst.nonsemantic.shader.debuginfo.100.grammar.json"));
    assert_instructions(&records, "CoreOp", &core);
    assert_instructions(&records, "DebugInfoOp", &debug_info);
    assert_instructions(&records, "OpenCLOp", &load("extinst.opencl.std.100.grammar.json"));
    assert_instructions(&records, "GLSLOp", &load("extinst.glsl.std.450.grammar.json"));
    assert_instructions(&records, "DebugPrintfOp", &load("extinst.nonsemantic.debugprintf.grammar.json"));

    let mut ours = records.of_class("Enumerant");
    for kind in items(&core["operand_kinds"]).iter().chain(items(&debug_info["operand_kinds"])) {
        for entry in items(&kind["enumerants"]) {
            let record = ours.next().unwrap();
            assert_eq!(record.name, format!("{}_{}", text(&kind["kind"]), text(&entry["enumerant"])));
            let value = entry["value"]
                .as_i64()
                .unwrap_or_else(|| i64::from_str_radix(&text(&entry["value"])[2..], 16).unwrap());
            assert_eq!(record.int("Value").unwrap(), value, "{}", record.name);
            assert_availability(record, entry);
            assert_shape(record, &entry["parameters"]);
        }
    }
    assert!(ours.next().is_none());
}
