//! Runs the `spvisel` command and the outside tools that check it.

use std::io::Write;
use std::ops::Deref;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use spvisel::explain::Stats;
use spvisel::{Compiler, Options, Stage};

/// Runs a command to its end with `input` on its standard input.
pub fn pipe(command: &mut Command, input: &[u8]) -> Output {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("this test needs {:?}: {error}", command.get_program()));
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A child may exit without reading; its status tells.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// The standard output of a command that succeeds, or else its status and standard error.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let Output { status, stdout, stderr } = pipe(command, input);
    if status.success() { Ok(stdout) } else { Err(format!("{}({status})", String::from_utf8_lossy(&stderr))) }
}

/// Where `tests/conformance/setup` installs its tools.
pub fn oracles() -> std::path::PathBuf {
    std::env::var_os("SPV_ORACLES").map_or_else(|| std::env::home_dir().unwrap().join(".cache/spv-oracles"), Into::into)
}

/// The `spvisel` command.
pub fn spvisel() -> Command {
    Command::new(env!("CARGO_BIN_EXE_spvisel"))
}

/// Saves the JSON of `--stats` in the folder that `RULE_STATS` names, for `tools/rule_coverage.py`.
fn save_stats(json: &[u8]) {
    if let Some(folder) = std::env::var_os("RULE_STATS") {
        tempfile::Builder::new().disable_cleanup(true).tempfile_in(folder).unwrap().write_all(json).unwrap();
    }
}

/// Lets `tools/rule_coverage.py` see an input that a test compiles with the library. Otherwise it does nothing.
pub fn count_rules(options: &Options, source: impl AsRef<[u8]>) {
    let count = || {
        let (compiler, mut stats) = (Compiler::new(options.clone().explain(true)).ok()?, Stats::default());
        let mut module = compiler.read("", source.as_ref()).ok()?;
        for &stage in Stage::ALL {
            compiler.run_until(&mut module, stage).ok()?;
            stats.add_stage(&module, Duration::ZERO);
        }
        Some(stats.to_json())
    };
    std::env::var_os("RULE_STATS").and_then(|_| count()).inspect(|json| save_stats(json.as_bytes()));
}

fn run_compiler(source: &[u8], flags: &[&str]) -> Result<Vec<u8>, String> {
    let command = || {
        let mut command = spvisel();
        command.args(["-", "-o", "-"]).args(flags);
        command
    };
    if std::env::var_os("RULE_STATS").is_some() {
        save_stats(&pipe(command().arg("--stats=json"), source).stderr);
    }
    filter(&mut command(), source)
}

/// The words of a module, with the JSON of its reflection.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub words: Vec<u32>,
    pub reflection: String,
}

impl Deref for Compiled {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.words
    }
}

impl PartialEq for Compiled {
    fn eq(&self, other: &Compiled) -> bool {
        self.words == other.words
    }
}

impl From<&spvisel::Output> for Compiled {
    fn from(output: &spvisel::Output) -> Compiled {
        Compiled { words: output.words().to_vec(), reflection: output.reflection().to_json() }
    }
}

/// Compiles LLVM IR, bitcode or MIR text with the command.
pub fn compile(source: impl AsRef<[u8]>, flags: &[&str]) -> Result<Compiled, String> {
    let json = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let bytes =
        run_compiler(source.as_ref(), &[&["--filetype=obj", "--reflect", json.to_str().unwrap()], flags].concat())?;
    Ok(Compiled { words: to_words(&bytes), reflection: std::fs::read_to_string(json).unwrap() })
}

/// Compiles to SPIR-V assembly with the command, or to MIR text with `--stop-after`.
pub fn compile_to_text(source: impl AsRef<[u8]>, flags: &[&str]) -> Result<String, String> {
    run_compiler(source.as_ref(), flags).map(|bytes| String::from_utf8(bytes).unwrap())
}

/// A module's words, from its file.
pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// A module's file, from its words.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs `spirv-val` for an environment such as `vulkan1.3`, or else for the version in the module's header.
pub fn validate(module: &[u32], env: Option<&str>) -> Result<(), String> {
    let [_, minor, major, _] = module[1].to_le_bytes();
    let env = env.map_or_else(|| format!("spv{major}.{minor}"), str::to_owned);
    let layout = env.starts_with("vulkan").then_some("--scalar-block-layout");
    filter(Command::new("spirv-val").args(["--target-env", &env]).args(layout).arg("-"), &to_bytes(module)).map(drop)
}

/// The text of `spirv-dis --no-indent`.
pub fn disassemble(module: &[u32]) -> Result<String, String> {
    let text = filter(Command::new("spirv-dis").args(["--no-indent", "-"]), &to_bytes(module))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The words that `spirv-as` makes of a text, with its numeric ids kept, for an environment such as `spv1.4`.
pub fn assemble(text: &str, env: &str) -> Result<Vec<u32>, String> {
    let flags = ["--preserve-numeric-ids", "--target-env", env, "-o", "-", "-"];
    filter(Command::new("spirv-as").args(flags), text.as_bytes()).map(|bytes| to_words(&bytes))
}

/// The LLVM IR that `clang-22` makes of HLSL, for a profile such as `cs_6_5` and a level such as `-O3`.
pub fn hlsl_to_ir(source: &str, profile: &str, level: &str) -> Result<Vec<u8>, String> {
    hlsl_to_ir_with("clang-22", source, profile, level)
}

pub fn hlsl_to_ir_with(
    clang: impl AsRef<std::ffi::OsStr>,
    source: &str,
    profile: &str,
    level: &str,
) -> Result<Vec<u8>, String> {
    let stage = match &profile[..2] {
        "vs" => "vertex",
        "ps" => "pixel",
        _ => "compute",
    };
    let mut clang = Command::new(clang);
    clang.args(["-cc1", "-x", "hlsl", "-triple", &format!("spirv1.6-unknown-vulkan1.3-{stage}"), level]);
    clang.args(["-finclude-default-header", "-fnative-half-type", "-fnative-int16-type", "-hlsl-entry", "main"]);
    clang.args(["-isystem", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/hlsl"), "-emit-llvm", "-", "-o", "-"]);
    filter(&mut clang, source.as_bytes())
}

/// Runs `check` on every item, on all cores, and fails with every failure that it reports.
pub fn check_all<T: Sync>(items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) {
    let (next, failures) = (std::sync::Mutex::new(items.iter()), std::sync::Mutex::new(Vec::new()));
    let take = || next.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                for failure in std::iter::from_fn(take).filter_map(|item| check(item).err()) {
                    failures.lock().unwrap().push(failure);
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    assert!(failures.is_empty(), "\n{}\n{} of {} failed", failures.join("\n"), failures.len(), items.len());
}
