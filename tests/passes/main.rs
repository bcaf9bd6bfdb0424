//! File tests of single passes. `PASS/NAME.mir` is an input, and `PASS/NAME.expected` the MIR that `--run-pass PASS`
//! makes of it, or its error. A first line `; flags: …` gives further flags.
//!
//! `BLESS=1 cargo test --test passes` writes the expected files again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spvisel::Pass;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn inputs(pass: &Pass) -> impl Iterator<Item = PathBuf> {
    entries(&Path::new(FOLDER).join(pass.name())).into_iter().filter(|path| path.extension().unwrap() == "mir")
}

fn run(pass: &Pass, input: &Path) -> String {
    let text = fs::read_to_string(input).unwrap();
    let flags = text.lines().next().unwrap().strip_prefix("; flags:").unwrap_or("");
    let mut command = Command::new(env!("CARGO_BIN_EXE_spvisel"));
    command.current_dir(input.parent().unwrap()).arg(input.file_name().unwrap());
    let output = command.args(["--verify", "--run-pass", pass.name()]).args(flags.split_whitespace()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)) && !text.contains("internal error"),
        "{}: {text}",
        input.display()
    );
    text
}

#[test]
fn each_pass_gives_what_is_expected() {
    let mut wrong = Vec::new();
    for pass in Pass::all() {
        for input in inputs(pass) {
            let actual = run(pass, &input);
            let expected = input.with_extension("expected");
            if std::env::var_os("BLESS").is_some() {
                fs::write(expected, actual).unwrap();
            } else if !fs::read_to_string(&expected).is_ok_and(|expected| expected.lines().eq(actual.lines())) {
                wrong.push(format!("{} is not what came out:\n{actual}", expected.display()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_pass_has_tests_and_each_folder_a_pass() {
    let untested: Vec<_> = Pass::all().iter().filter(|pass| inputs(pass).next().is_none()).collect();
    assert!(untested.is_empty(), "{untested:?}");
    let folders = entries(Path::new(FOLDER)).into_iter().filter(|path| path.is_dir());
    assert_eq!(folders.count(), Pass::all().len());
}
