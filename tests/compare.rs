//! `spvisel bench --compare`.

mod support;

use std::fs;
use std::process::Output;

use serde_json::Value;
use spvisel::{Compiler, Options};

const TRIPLE: &str = "define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %y = mul i32 %x, 3
  store i32 %y, ptr addrspace(1) %p
  ret void
}";

fn bench(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let rule = |result| format!("include \"spvisel.td\"\ndef mine : Combine<(G_MUL NonBoolInt:$x, 3), {result}>;");
    fs::write(folder.path().join("adds.td"), rule("(G_ADD $x, (G_ADD $x, $x))")).unwrap();
    fs::write(folder.path().join("none.td"), "").unwrap();
    fs::write(folder.path().join("three.ll"), TRIPLE).unwrap();
    fs::write(folder.path().join("five.ll"), TRIPLE.replace(", 3", ", 5")).unwrap();
    fs::write(folder.path().join("broken.ll"), "define").unwrap();
    support::spvisel().current_dir(&folder).args(["bench", "--rounds=3"]).args(arguments.split(' ')).output().unwrap()
}

fn size(source: &str, options: Options) -> usize {
    let compiler = Compiler::new(options).unwrap();
    compiler.compile(compiler.read("k.ll", source).unwrap()).unwrap().to_bytes().len()
}

#[test]
fn a_flag_after_it_replaces_its_namesake_and_the_others_stay() {
    let flags = "--target-env=vulkan1.3 --device-addresses -j1 --rules adds.td --compare --rules none.td";
    let output = bench(&format!("three.ll five.ll --json {flags}"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let plain = size(TRIPLE, Options::new().target_env("vulkan1.3").device_addresses(true));
    let [three, five] = [0, 1].map(|index| &report["files"][index]["bytes"]);
    assert!(three["after"] == plain && three["before"] != plain, "{report}");
    assert!(five["after"] == plain && five["change"] == 0.0, "{report}");
    assert_eq!(report["total"]["bytes"]["after"], 2 * plain);
    let time = &report["total"]["seconds"];
    assert!([&time["quartiles"][0], &time["change"], &time["quartiles"][1]].map(|it| it.as_f64().unwrap()).is_sorted());
}

#[test]
fn a_file_that_fails_is_named_and_left_out() {
    let output = bench("broken.ll three.ll --compare --target-env vulkan1.3");
    let [table, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(errors.contains("broken.ll:1") && errors.contains("1 of 2 files failed"), "{errors}");
    let total: Vec<_> = table.lines().nth(2).unwrap().split_whitespace().collect();
    let compiler = Compiler::new(Options::new()).unwrap();
    let text = compiler.compile(compiler.read("k.ll", TRIPLE).unwrap()).unwrap().to_text();
    let instructions = text.lines().filter(|line| line.contains("Op")).count();
    assert_eq!(
        [total[5], total[7], total[9]],
        [&instructions.to_string(), &size(TRIPLE, Options::new()).to_string(), "total"]
    );
    assert!(table.ends_with("fewer instructions: 0, with more: 1, of 1\n"), "{table}");
}

#[test]
fn only_the_compilers_flags_may_follow() {
    for arguments in ["three.ll --compare", "three.ll --compare --json", "three.ll --compare -j2"] {
        assert_eq!(bench(arguments).status.code(), Some(2), "{arguments}");
    }
}
