//! What must hold for any input: no panic, no internal error, and only modules that `spirv-val` accepts.
//! libFuzzer itself watches for hangs and for runaway memory.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use spvisel::{Compiler, ErrorKind, Options};

/// The default, Vulkan, and everything that can be switched on.
pub fn compilers() -> [Compiler; 3] {
    let everything = Options::new().extensions("all").debug_info(true).auxdata(true).optimize(false);
    [Options::new(), Options::new().target_env("vulkan1.3"), everything].map(|options| Compiler::new(options).unwrap())
}

/// Takes `input` through to the output with each of `compilers`.
pub fn check(compilers: &[Compiler], input: &[u8]) {
    for compiler in compilers {
        match compiler.read("input", input).and_then(|module| compiler.compile(module)) {
            Ok(output) => validate(output.words(), compiler),
            Err(error) if error.kind() == ErrorKind::Malformed => return,
            Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}\n{compiler:?}"),
        }
    }
}

fn validate(words: &[u32], compiler: &Compiler) {
    // Most mutations leave the output as it was, and starting a process is slow.
    static VALIDATED: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let mut hasher = DefaultHasher::new();
    words.hash(&mut hasher);
    if !VALIDATED.lock().unwrap().insert(hasher.finish()) {
        return;
    }
    let mut command = Command::new("spirv-val");
    let environment = environment(words);
    command.args(environment.starts_with("vulkan").then_some("--scalar-block-layout"));
    command.args(["--target-env", &environment, "-"]);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("spirv-val is on PATH");
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    child.stdin.take().unwrap().write_all(&bytes).unwrap();
    let result = child.wait_with_output().unwrap();
    assert!(result.status.success(), "{}\n{compiler:?}", String::from_utf8_lossy(&result.stderr));
}

/// The environment that a module's header and capabilities imply.
fn environment(words: &[u32]) -> String {
    const OP_CAPABILITY: u32 = 2 << 16 | 17;
    const SHADER: u32 = 1;
    let mut capabilities = words[5..].chunks_exact(2).take_while(|instruction| instruction[0] == OP_CAPABILITY);
    match (capabilities.any(|instruction| instruction[1] == SHADER), words[1] >> 8 & 0xff) {
        (false, minor) => format!("spv1.{minor}"),
        (true, ..=3) => "vulkan1.1".into(),
        (true, 4 | 5) => "vulkan1.2".into(),
        (true, _) => "vulkan1.3".into(),
    }
}
