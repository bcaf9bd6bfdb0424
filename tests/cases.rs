//! Compiles, validates and runs every file under `tests/cases`; `support/case.rs` describes their format.
//!
//! `CASE=REGEX` selects files by their path.

mod support;

use std::io::Write;
use std::process::Command;

use regex::Regex;
use support::case::{self, Case};

const VULKAN: &str = "vulkan1.3";

/// One way of compiling a case.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    AsWritten,
    KernelOnVulkan,
    /// HLSL, through clang at an optimization level.
    Clang(&'static str),
}

fn routes(case: &Case) -> &'static [Route] {
    match (case.is_hlsl(), case.is_portable()) {
        (true, _) => &[Route::Clang("-O0"), Route::Clang("-O3")],
        (false, true) => &[Route::AsWritten, Route::KernelOnVulkan],
        (false, false) => &[Route::AsWritten],
    }
}

/// Writes to the stream itself, since the test runner hides what `eprintln!` prints.
fn name_the_cases_left_out() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let mut stream = std::io::stderr().lock();
        for (name, why) in case::left_to_check() {
            writeln!(stream, "case {name} ... left to `tests/conformance/check cases`: {why}").unwrap();
        }
    });
}

fn each(wanted: impl Fn(&Case, Route) -> bool, check: impl Fn(&Case, Route) -> Result<(), String> + Sync) {
    name_the_cases_left_out();
    let cases = case::all();
    let runs = cases.iter().flat_map(|case| routes(case).iter().map(move |&route| (case, route)));
    let runs: Vec<_> = runs.filter(|&(case, route)| wanted(case, route)).collect();
    support::check_all(&runs, |&(case, route)| {
        check(case, route).map_err(|why| format!("{} ({route:?}): {why}", case.name))
    });
}

fn compile(case: &Case, route: Route) -> Result<support::Compiled, String> {
    let mut flags = case.flags();
    flags.push("--verify");
    match route {
        Route::AsWritten => support::compile(&case.source, &flags),
        Route::KernelOnVulkan => support::compile(&case.source, &[&flags[..], &["--target-env", VULKAN]].concat()),
        Route::Clang(level) => {
            let profile = case.says("profile").next().unwrap_or("cs_6_5");
            support::compile(support::hlsl_to_ir(&case.source, profile, level)?, &flags)
        }
    }
}

fn vulkan_env(case: &Case, route: Route) -> Option<&str> {
    if route == Route::KernelOnVulkan { Some(VULKAN) } else { case.vulkan_env() }
}

/// These patterns have back-references, which the `regex` crate lacks.
fn check_patterns(case: &Case, key: &str, text: &str, grep_status: i32) -> Result<(), String> {
    let grep = |pattern| support::pipe(Command::new("grep").arg("-Pzq").arg(format!("(?m){pattern}")), text.as_bytes());
    let failed = case.says(key).find(|&pattern| grep(pattern).status.code() != Some(grep_status));
    failed.map_or(Ok(()), |pattern| Err(format!("`{key}: {pattern}` does not hold")))
}

fn check_refusal(case: &Case, route: Route) -> Result<(), String> {
    let message = compile(case, route).err().filter(|message| message.ends_with(": 1)")).ok_or("should exit 1")?;
    // Quoting the input does not name the cause.
    let lines = case.source.lines().map(str::trim).filter(|line| line.len() > 8);
    let cause = lines.fold(message.clone(), |message, line| message.replace(line, ""));
    let missing = case.says("error").find(|pattern| !Regex::new(pattern).unwrap().is_match(&cause));
    missing.map_or(Ok(()), |pattern| Err(format!("`{pattern}` is not in: {message}")))
}

fn check_module(case: &Case, route: Route) -> Result<support::Compiled, String> {
    let module = compile(case, route)?;
    support::validate(&module, vulkan_env(case, route))?;
    if route != Route::KernelOnVulkan && case.says("has").chain(case.says("lacks")).next().is_some() {
        let text = support::disassemble(&module)?;
        check_patterns(case, "has", &text, 0)?;
        check_patterns(case, "lacks", &text, 1)?;
    }
    if case.says("reflects").next().is_some() {
        check_patterns(case, "reflects", &reflection(case)?, 0)?;
    }
    Ok(module)
}

fn reflection(case: &Case) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    support::compile(&case.source, &[&case.flags()[..], &["--reflect", file.path().to_str().unwrap()]].concat())?;
    Ok(std::fs::read_to_string(file.path()).unwrap())
}

/// Validates first, because drivers crash on invalid modules.
fn check_answers(case: &Case, route: Route) -> Result<(), String> {
    let (module, mut launches) = (check_module(case, route)?, case.launches.clone());
    let run = if vulkan_env(case, route).is_some() { support::run_vulkan } else { support::run_opencl };
    if !launches.is_empty() {
        run(&module, &mut launches)?;
    }
    case.check(&launches)
}

#[test]
fn cases_compile() {
    each(|case, _| !case.is_hlsl() && !case.is_error(), |case, route| compile(case, route).map(drop));
}

#[test]
fn bad_cases_are_refused_with_the_cause() {
    each(|case, _| !case.is_hlsl() && case.is_error(), check_refusal);
}

#[test]
#[ignore = "needs spirv-val, spirv-dis and GNU grep"]
fn modules_are_valid() {
    each(|case, _| !case.is_hlsl() && !case.is_error(), |case, route| check_module(case, route).map(drop));
}

#[test]
#[ignore = "needs spirv-val and an OpenCL driver"]
fn answers_on_opencl() {
    each(|case, route| !case.launches.is_empty() && vulkan_env(case, route).is_none(), check_answers);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn answers_on_vulkan() {
    each(
        |case, route| !case.is_hlsl() && !case.launches.is_empty() && vulkan_env(case, route).is_some(),
        check_answers,
    );
}

#[test]
#[ignore = "needs clang-22, spirv-val and a Vulkan driver"]
fn hlsl_answers_on_vulkan() {
    each(
        |case, _| case.is_hlsl(),
        |case, route| if case.is_error() { check_refusal(case, route) } else { check_answers(case, route) },
    );
}
