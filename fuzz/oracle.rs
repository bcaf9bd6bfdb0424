//! What must hold for any input: no panic, no internal error, and only modules that `spirv-val` accepts.
//! libFuzzer itself watches for hangs and for runaway memory.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use spvisel::{Compiler, ErrorKind, Options, Output};

/// The default, Vulkan, and one of the rarer settings. The length picks it, so that a finding can be run again.
pub fn compilers(input: &[u8]) -> [Compiler; 3] {
    let everything = Options::new().extensions("all").debug_info(true).auxdata(true).optimize(false);
    // The length of SPIR-V or bitcode is a multiple of four.
    let rare = match (input.len() / 4 + input.len()) % 6 {
        0 | 1 => everything,
        2 => everything.target_env("vulkan1.4"),
        3 => Options::new().target_env("vulkan1.1"),
        4 => Options::new().target_env("opencl1.2"),
        _ => Options::new().target_env("opencl2.2"),
    };
    [Options::new(), Options::new().target_env("vulkan1.3"), rare].map(|options| Compiler::new(options.verify(true)).unwrap())
}

/// Takes `input` through to the output with each of `compilers`.
pub fn check(compilers: &[Compiler], input: &[u8]) {
    for compiler in compilers {
        match compiler.read("input", input) {
            // Most mutations end here, whatever the target.
            Err(error) if error.kind() == ErrorKind::Malformed => return,
            read => match read.and_then(|module| compiler.compile(module)) {
                Ok(output) => check_output(&output, compiler),
                Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}\n{compiler:?}"),
            },
        }
    }
}

fn check_output(output: &Output, compiler: &Compiler) {
    // Most mutations leave the output as it was, and starting a process is slow.
    static CHECKED: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let environment = environment(output);
    let mut hasher = DefaultHasher::new();
    (output.words(), &environment).hash(&mut hasher);
    if !CHECKED.lock().unwrap().insert(hasher.finish()) {
        return;
    }
    let mut command = Command::new("spirv-val");
    command.args(environment.starts_with("vulkan").then_some("--scalar-block-layout"));
    command.args(["--target-env", &environment, "-"]);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("spirv-val is on PATH");
    child.stdin.take().unwrap().write_all(&output.to_bytes()).unwrap();
    let result = child.wait_with_output().unwrap();
    assert!(result.status.success(), "{environment}: {}\n{compiler:?}", String::from_utf8_lossy(&result.stderr));
    black_box((output.to_text(), output.reflection()));
}

/// What `spirv-val` calls the environment of `output`. It has no name for OpenCL 3.0, which takes any version.
pub fn environment(output: &Output) -> String {
    match output.target_env().name() {
        "opencl3.0" => format!("spv1.{}", output.words()[1] >> 8 & 0xff),
        name => name.to_owned(),
    }
}
