//! Sweeps over whole families of rules, with one small function for each member. `table` has the format.

mod source;
#[path = "../support/mod.rs"]
mod support;
mod table;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Module, Options};
use support::numbers::{Element, Tolerance};
use table::{Row, Section};

type Check = fn(&Section, &[&Row]) -> Result<(), String>;

fn flags<'a>(section: &'a Section, more: &[&'a str]) -> Vec<&'a str> {
    section.flags.iter().map(String::as_str).chain(more.iter().copied()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn has_instruction(function: &str, claim: &str) -> bool {
    function.lines().map(words).any(|mut found| words(claim).all(|word| found.any(|it| it == word)))
}

fn element(kind: &str) -> Element {
    Element::named(source::vector(kind).map_or(kind, |(element, _)| element))
}

fn encode(kind: &str, numbers: &str) -> Vec<u8> {
    element(kind).encode(&numbers.split_whitespace().collect::<Vec<_>>())
}

fn check_value(compiler: &Compiler, module: &Module, entry: &str, row: &Row, numbers: &str) -> Result<(), String> {
    let (mut arguments, mut kind) = (Vec::new(), row.result());
    for (parameter, values) in row.parameters().map(|it| it.split_once('=').unwrap()) {
        arguments.push(match parameter.strip_prefix('*') {
            Some(pointee) => {
                kind = if row.result() == "void" { pointee } else { kind };
                Argument::Buffer(encode(pointee, values))
            }
            None => Argument::Value(encode(parameter, values)),
        });
    }
    let expected = encode(kind, numbers.trim_start_matches('~'));
    if row.result() != "void" {
        arguments.push(Argument::Buffer(vec![0xA5; expected.len().next_power_of_two()]));
    }
    let mut launch = Launch::new(entry, arguments);
    if let Some(poison) = launch.run(compiler, module).map_err(|error| error.to_string())?.first() {
        return Err(format!("{poison:?}"));
    }
    let buffer = launch.arguments.iter().rfind(|it| matches!(it, Argument::Buffer(_))).unwrap().bytes();
    let tolerance = Tolerance { ulp: if numbers.starts_with('~') { 4.0 } else { 0.0 }, absolute: 0.0 };
    element(kind).compare(&buffer[..expected.len()], &expected, tolerance)
}

fn selects_as_claimed(section: &Section, rows: &[&Row]) -> Result<(), String> {
    let selected = flags(section, &["--verify", "--stop-after=select"]);
    let selected = support::compile_to_text(source::module(section, rows), &selected)?;
    let declared =
        selected.lines().filter(|line| line.ends_with(" external")).filter_map(|line| line.strip_prefix("func "));
    let is_used = |name: &&str| selected.split([' ', ',', '(', '\n']).filter(|word| word == name).count() > 1;
    if let Some(import) = declared.filter_map(|line| line.split('(').next()).find(is_used) {
        return Err(format!("the import {import} is left"));
    }
    let mut options = Options::new();
    if let Some(env) = section.flag("--target-env") {
        options = options.target_env(env);
    }
    if let Some(extensions) = section.flag("--spirv-ext") {
        options = options.extensions(extensions);
    }
    let compiler = Compiler::new(options).unwrap();
    let module = compiler.read("selected.mir", selected.as_str()).map_err(|error| error.to_string())?;
    for (index, row) in rows.iter().enumerate() {
        let entry = format!("row{index}");
        let function = selected.split_once(&format!("func @{entry}(")).unwrap().1.split_once("\n}").unwrap().0;
        if let Some(claim) = row.instructions.iter().find(|claim| !has_instruction(function, claim)) {
            return Err(format!("no `{claim}` in {function}"));
        }
        if let Some(numbers) = &row.gives {
            check_value(&compiler, &module, &entry, row, numbers)?;
        }
    }
    Ok(())
}

fn is_valid(section: &Section, rows: &[&Row]) -> Result<(), String> {
    support::validate(&support::compile(source::module(section, rows), &flags(section, &[]))?, section.vulkan_env())
}

/// Checks each section's rows as one module, and only after a failure one by one, to name those at fault.
fn sweep(family: &str, check: Check) {
    support::check_all(&table::read(family), |section| {
        let rows: Vec<_> = section.rows.iter().filter(|row| row.refused.is_none()).collect();
        if rows.is_empty() {
            return Ok(());
        }
        check(section, &rows).map_err(|together| {
            let blame = |row: &&Row| check(section, &[*row]).err().map(|why| format!("{}\n    {why}\n", row.text));
            let alone: String = rows.iter().filter_map(blame).collect();
            format!("{:?}\n{}", section.flags, if alone.is_empty() { together } else { alone })
        })
    });
}

fn refusals_name_their_cause(family: &str) {
    let sections = table::read(family);
    let rows = sections.iter().flat_map(|section| section.rows.iter().map(move |row| (section, row)));
    let refusals: Vec<_> = rows.filter_map(|(section, row)| Some((section, row, row.refused.as_deref()?))).collect();
    support::check_all(&refusals, |&(section, row, cause)| {
        match support::compile(source::module(section, &[row]), &flags(section, &[])) {
            Err(message) if message.contains(cause) => Ok(()),
            Err(message) => Err(format!("{}\n    {message}", row.text)),
            Ok(_) => Err(format!("{}\n    it compiles", row.text)),
        }
    });
}

macro_rules! families {
    ($($family:ident),*) => {$(
        mod $family {
            #[test]
            fn is_as_claimed() {
                super::sweep(stringify!($family), super::selects_as_claimed);
                super::refusals_name_their_cause(stringify!($family));
            }

            #[test]
            #[ignore = "needs spirv-val"]
            fn is_valid() {
                super::sweep(stringify!($family), super::is_valid);
            }
        }
    )*};
}

families!(builtins, generic, groups, images, intrinsics, nvptx, spirv_calls, vulkan, vulkan_math);
