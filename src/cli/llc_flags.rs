//! Lets flags be spelled as llc takes them.

use std::ffi::OsString;

use clap::Command;

/// Turns `-mtriple=T` into `--mtriple=T`, and `--verify=true` into `--verify`.
pub fn with_two_dashes(command: &Command, words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut in_flags = true;
    let respelled = words.filter_map(|word| {
        in_flags &= word != "--";
        let Some(text) = word.to_str().filter(|text| in_flags && text.starts_with('-')) else { return Some(word) };
        let flag = text.strip_prefix("--").unwrap_or(&text[1..]);
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let is_called = |arg: &&clap::Arg| {
            arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name))
        };
        let mut known = [command].into_iter().chain(command.get_subcommands()).flat_map(Command::get_arguments);
        match (known.find(is_called).map(|arg| arg.get_action().takes_values()), value) {
            (Some(false), "true" | "1") => Some(format!("--{name}").into()),
            (Some(false), "false" | "0") => None,
            (Some(_), _) => Some(format!("--{flag}").into()),
            (None, _) if matches!(name, "help" | "version") => Some(format!("--{flag}").into()),
            (None, _) if matches!(name, "o" | "O0" | "O1" | "O2" | "O3") => Some(format!("-{flag}").into()),
            (None, _) => Some(word),
        }
    });
    respelled.collect()
}
