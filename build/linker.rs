//! How the command is linked on Linux. The libraries are not affected.

use std::path::Path;
use std::{env, fs, io};

pub fn configure(out: &Path) -> io::Result<()> {
    let variable = |name| env::var(name).unwrap_or_default();
    // Relocating the pointers in the tables would be a third of start-up.
    if variable("TARGET").ends_with("-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // mold and gold cannot read the script.
    let has_own_linker = variable("CARGO_ENCODED_RUSTFLAGS").contains("link")
        || ["RUSTC_LINKER", "MOLD_PATH"].iter().any(|name| env::var_os(name).is_some());
    if variable("TARGET") == "x86_64-unknown-linux-gnu" && variable("PROFILE") == "release" && !has_own_linker {
        let script = out.join("function_order.ld");
        fs::write(&script, ordering_script())?;
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
    Ok(())
}

/// A page fault maps the code around it too. A compilation runs a fifth of the program, and would map three quarters if
/// those functions were not together.
fn ordering_script() -> String {
    let names = include_str!("function_order.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let sections: String = names.map(|name| format!("*(.text.{name}* .text.unlikely.{name}*)\n")).collect();
    format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;\n")
}
