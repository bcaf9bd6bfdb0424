//! Turns `td/` into static tables, so that start-up parses nothing. A mistake there fails the build.

#![allow(dead_code, unused_imports, reason = "the modules shared with the library hold more than the build needs")]

mod builder;
mod devices;
mod grammar;
mod linker;
mod opcodes;
mod profiles;
mod rules;
mod signatures;
#[path = "../src/tables/tablegen/mod.rs"]
mod tablegen;
#[path = "../src/tables"]
mod tables {
    pub mod schema;
}
mod trees;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use tablegen::reader::{self, Records, TdError};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=td");
    generate().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn generate() -> Result<(), Box<dyn Error>> {
    let mut files = Vec::new();
    find_files("", ".td", &mut files)?;
    files.sort();
    let with_rules = files.iter().filter(|file| !file.starts_with("signatures/"));
    let root: String =
        ["spvisel.td".to_owned()].iter().chain(with_rules).map(|f| format!("include \"{f}\"\n")).collect();
    let include = |name: &str| fs::read_to_string(Path::new("td").join(name)).ok();
    let out = PathBuf::from(env::var("OUT_DIR")?);
    linker::configure(&out)?;
    println!("cargo::metadata=root={}", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::metadata=generated={}", out.display());
    let read = |root: &str| reader::read("td", root, &include).map_err(in_td);
    for (name, text) in tables(&read(&root)?, &read("include \"signatures/all.td\"")?).map_err(in_td)? {
        fs::write(out.join(name), text)?;
    }
    let mut routines = Vec::new();
    find_files("routines/", ".mir", &mut routines)?;
    routines.sort();
    fs::write(out.join("routines.rs"), sources(&routines))?;
    Ok(fs::write(out.join("sources.rs"), sources(&files))?)
}

fn tables(records: &Records, signatures: &Records) -> Result<Vec<(&'static str, String)>, TdError> {
    let names = opcodes::Names::new(records)?;
    let rules = rules::tables(records, &names)?;
    Ok(vec![
        ("grammar.rs", grammar::generate(records, &names)?),
        ("opcodes.rs", opcodes::generate(records, &names)?),
        ("profiles.rs", profiles::generate(records, &names)?),
        ("builder.rs", builder::generate(records)?),
        ("rules.rs", rules::generate(&rules)),
        ("trees.rs", trees::generate(&rules, &names)?),
        ("signatures.rs", signatures::generate(signatures, &names)?),
    ])
}

fn in_td(error: TdError) -> String {
    format!("td/{error}")
}

/// Every file with this ending below `td/`, by the name that `include` knows it by.
fn find_files(folder: &str, ending: &str, found: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new("td").join(folder))? {
        let entry = entry?;
        let name = format!("{folder}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            find_files(&format!("{name}/"), ending, found)?;
        } else if name.ends_with(ending) {
            found.push(name);
        }
    }
    Ok(())
}

/// The files' text, for use at run time.
fn sources(files: &[String]) -> String {
    let entry =
        |name| format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/td/\", {name:?}))),\n");
    format!("&[{}]", files.iter().map(entry).collect::<String>())
}
