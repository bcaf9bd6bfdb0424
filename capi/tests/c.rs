//! Compiles `api.c` against the header and each library, and runs it.

use std::path::Path;
use std::process::Command;

fn succeeds(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("this test needs {command:?}: {error}"));
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
}

fn run_with(library: &str, language: &[&str]) {
    let library = std::env::current_exe().unwrap().with_file_name(library);
    let program =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(library.file_name().unwrap()).with_added_extension("test");
    let mut cc = Command::new("cc");
    cc.current_dir(env!("CARGO_MANIFEST_DIR")).args(language).args(["-Wall", "-Wextra", "-pedantic", "-Werror"]);
    succeeds(cc.args(["-Iinclude", "tests/api.c", "-x", "none"]).arg(library).args(["-lm", "-o"]).arg(&program));
    succeeds(&mut Command::new(program));
}

#[test]
#[ignore = "needs a C compiler"]
fn c_with_the_static_library() {
    run_with("libspvisel_c.a", &["-std=c99"]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_with_the_shared_library() {
    run_with(&format!("libspvisel_c{}", std::env::consts::DLL_SUFFIX), &["-x", "c++"]);
}
