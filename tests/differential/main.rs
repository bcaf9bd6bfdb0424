//! The differential fuzzer: random well-defined programs must give the same output after every stage, on both
//! targets, on drivers and in `lli`. `docs/workbench.md` describes it and the variables that set up a long run.

mod memory;
mod numbers;
mod outside;
mod pointers;
mod profiles;
mod program;
mod shrink;
mod structural;
#[path = "../support/mod.rs"]
mod support;
mod types;
mod writer;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Module, Options, Stage};

use self::program::Program;

/// The most different failures to shrink and show.
const SHOWN: usize = 12;

/// A compiler, and the flags that give it.
#[derive(Clone)]
struct Setup {
    flags: String,
    compiler: Compiler,
    options: Options,
}

impl Setup {
    fn new(flags: &str, options: Options) -> Setup {
        let mut compiler = Compiler::new(options.clone().verify(true)).unwrap();
        if let Ok(path) = std::env::var("FUZZ_RULES") {
            compiler.add_rules(&path, &std::fs::read_to_string(&path).unwrap(), |_| None).unwrap();
        }
        Setup { flags: flags.to_owned(), compiler, options }
    }

    /// Without device addresses, Vulkan cannot keep an address in a buffer, nor tell whether two buffers overlap.
    fn may_refuse(&self, source: &str) -> bool {
        self.flags.contains("vulkan")
            && !self.flags.contains("--device-addresses")
            && source.contains(pointers::NEEDS_ADDRESSES)
    }

    fn opencl() -> Vec<Setup> {
        vec![
            Setup::new("", Options::new()),
            Setup::new("-O0", Options::new().optimize(false)),
            Setup::new("--mtriple=spirv32v1.0", Options::new().triple("spirv32v1.0")),
            Setup::new("--spirv-ext=all", Options::new().extensions("all")),
            Setup::new("--target-env=opencl3.0", Options::new().target_env("opencl3.0")),
        ]
    }

    fn vulkan() -> Vec<Setup> {
        let on = |env: &str| Options::new().target_env(env);
        vec![
            Setup::new("--target-env=vulkan1.3", on("vulkan1.3")),
            Setup::new("--target-env=vulkan1.1", on("vulkan1.1")),
            Setup::new("--target-env=vulkan1.2 -O0", on("vulkan1.2").optimize(false)),
            Setup::new("--target-env=vulkan1.3 --device-addresses", on("vulkan1.3").device_addresses(true)),
            Setup::new("--target-env=vulkan1.2 --device-addresses", on("vulkan1.2").device_addresses(true)),
        ]
    }
}

/// What the output holds beforehand.
fn blank(size: usize) -> Vec<u8> {
    (0..size).map(|index| (index * 37 + 11) as u8).collect()
}

fn interpret(compiler: &Compiler, module: &Module, input: &[u8], size: usize) -> Result<Vec<u8>, String> {
    let mut launch = Launch::new("", vec![Argument::Buffer(input.to_vec()), Argument::Buffer(blank(size))]);
    launch.step_limit = 10_000_000;
    let poison = launch.run(compiler, module).map_err(|error| error.to_string())?;
    match poison.iter().find(|poison| !poison.is_undefined) {
        Some(poison) => Err(format!("poison in the output, at bytes {:?}", poison.bytes)),
        None => Ok(launch.arguments[1].bytes().to_vec()),
    }
}

fn compare(got: &[u8], expected: &[u8]) -> Result<(), String> {
    let mut rows = got.chunks(16).zip(expected.chunks(16)).zip((0..).step_by(16));
    match rows.find(|((got, expected), _)| got != expected) {
        Some(((got, expected), at)) => Err(format!("a wrong answer; at byte {at}: {got:02x?}, not {expected:02x?}")),
        None if got.len() != expected.len() => Err(format!("{} bytes of output, not {}", got.len(), expected.len())),
        None => Ok(()),
    }
}

/// Compiles `source`, and compares the interpreter's output after each stage with that before the first.
fn check_stages(setup: &Setup, source: &str, input: &[u8], size: usize) -> Result<(), String> {
    let compiler = &setup.compiler;
    let check = || {
        let mut module = compiler.read("fuzz.ll", source).map_err(|error| format!("read: {error}"))?;
        let expected = interpret(compiler, &module, input, size).map_err(|why| format!("read: {why}"))?;
        for &stage in &Stage::ALL[1..] {
            let outcome = compiler.run_until(&mut module, stage).map_err(|error| error.to_string());
            if setup.may_refuse(source) && outcome.as_ref().is_err_and(|why| why.contains("Options::device_addresses"))
            {
                return Ok(());
            }
            // A profile without them cannot have every one emulated.
            if outcome.as_ref().is_err_and(|why| why.contains("this 64-bit atomic needs")) {
                return Ok(());
            }
            outcome
                .and_then(|()| compare(&interpret(compiler, &module, input, size)?, &expected))
                .map_err(|why| format!("{stage}: {why}"))?;
        }
        compiler.compile(module).map(drop).map_err(|error| format!("print: {error}"))
    };
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err("a panic".to_owned()))
}

/// What tells one failure from another: the message, without numbers and details.
fn kind(message: &str) -> String {
    message.split([';', '\n']).next().unwrap().replace(|c: char| c.is_ascii_digit(), "").chars().take(70).collect()
}

/// Shrinks a program on which `check` gives `message`, and writes it as a case.
fn report(program: &Program, flags: &str, message: &str, check: impl Fn(&str, usize) -> Result<(), String>) -> String {
    let (source, size) =
        shrink::shrink(program, |source, size| check(source, size).is_err_and(|why| kind(&why) == kind(message)));
    let (message, input) = (check(&source, size).err().unwrap_or(message.to_owned()), memory::input(program.seed));
    let words = |bytes: &[u8]| support::to_words(bytes).iter().map(|word| format!(" {word:#x}")).collect::<String>();
    let compiler = Compiler::new(Options::new()).unwrap();
    let expected = compiler.read("", source.as_str()).ok().and_then(|it| interpret(&compiler, &it, &input, size).ok());
    let (before, after) = (words(&blank(size)), words(&expected.unwrap_or_default()));
    let path = format!(
        "{}/fuzz-{}{}.ll",
        env!("CARGO_TARGET_TMPDIR"),
        program.seed,
        flags.replace(['=', ' '], "").rsplit('/').next().unwrap()
    );
    let launch = format!("; run: {}\n; in: u32{}\n; inout: u32{before} ->{after}\n", program.name, words(&input));
    std::fs::write(&path, format!("{source}; flags: {flags}\n{launch}")).unwrap();
    format!("seed {} {flags}: {message}\nsaved as {path}\n{source}", program.seed)
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn seeds() -> std::ops::RangeFrom<u64> {
    setting("FUZZ_SEED", 0)..
}

type Draw<'a> = &'a (dyn Fn(u64) -> Setup + Sync);

fn one_of(setups: Vec<Setup>) -> impl Fn(u64) -> Setup {
    move |seed| setups[(seed / 7) as usize % setups.len()].clone()
}

/// A shrunk program for each kind of failure. Each program goes to the setup that each group draws for its seed.
fn fuzz(count: u64, groups: &[Draw]) -> Vec<String> {
    let failures = Mutex::new(BTreeMap::<_, Vec<_>>::new());
    support::check_all(&seeds().take(count as usize).collect::<Vec<_>>(), |&seed| {
        let (listing, input) = (Program::new(seed).listing(), memory::input(seed));
        let (size, source) = (listing.output_size, program::module(&[listing]));
        for (group, draw) in groups.iter().enumerate() {
            let setup = draw(seed);
            support::count_rules(&setup.options, &source);
            if let Err(why) = check_stages(&setup, &source, &input, size) {
                failures.lock().unwrap().entry((group, kind(&why))).or_default().push((source.len(), seed, why, setup));
            }
        }
        Ok(())
    });
    let describe = |alike: Vec<(usize, u64, String, Setup)>| {
        let (_, seed, why, setup) = alike.iter().min_by_key(|(length, seed, ..)| (length, seed)).unwrap();
        // Shrinking may take long, so the program is saved as it is first.
        let path = format!("{}/fuzz-{seed}-whole.ll", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, program::module(&[Program::new(*seed).listing()])).unwrap();
        eprintln!("seed {seed} {}: {why}; shrinking {path}", setup.flags);
        let check = |source: &str, size| check_stages(setup, source, &memory::input(*seed), size);
        format!("{} like {}", alike.len(), report(&Program::new(*seed), &setup.flags, why, check))
    };
    failures.into_inner().unwrap().into_values().take(SHOWN).map(describe).collect()
}

#[test]
fn stages_agree() {
    let failures =
        fuzz(setting("FUZZ_PROGRAMS", 300), &[&one_of(Setup::opencl()), &one_of(Setup::vulkan()), &profiles::draw]);
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_wrong_rule_is_caught_and_shrunk() {
    let mut setup = Setup::new("wrong", Options::new());
    setup.compiler.add_rules("wrong.td", include_str!("../rules/wrong.td"), |_| None).unwrap();
    let failures = fuzz(100, &[&one_of(vec![setup])]);
    let failure = failures.iter().find(|failure| failure.contains("combine: a wrong answer")).unwrap();
    assert!(failure.contains(" = ashr ") && failure.lines().count() < 25, "{failure}");
}
