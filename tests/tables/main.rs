//! Holds `td/` and its reader against outside authorities, and the generated pages of `docs/` against `td/`.

mod docs;
mod grammar;
mod language;
#[allow(dead_code, unused_imports)]
#[path = "../../src/tables/tablegen/reader/mod.rs"]
mod reader;
mod signatures;
#[path = "../support/mod.rs"]
mod support;
mod tblgen;

use std::fs;
use std::path::{Path, PathBuf};

use reader::{Records, TdError};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every table, by the name that `include` knows it by.
fn table_names() -> Vec<String> {
    let (mut pending, mut names) = (vec![String::new()], Vec::new());
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(in_project("td").join(&folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() {
                pending.push(name + "/");
            } else if name.ends_with(".td") {
                names.push(name);
            }
        }
    }
    names.sort();
    names
}

/// A file that includes every table but the signatures, as the build script's does.
fn root() -> String {
    let with_rules = table_names().into_iter().filter(|name| !name.starts_with("signatures/"));
    ["spvisel.td".to_owned()].into_iter().chain(with_rules).map(|name| format!("include \"{name}\"\n")).collect()
}

fn read(text: &str) -> Result<Records, TdError> {
    reader::read("test.td", text, &|name| fs::read_to_string(in_project("td").join(name)).ok())
}
