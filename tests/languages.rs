//! Runs the commands of each page in `docs/languages` on its example, and expects the output that the page shows.

mod support;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn block<'p>(page: &'p str, kind: &str) -> &'p str {
    page.split_once(&format!("```{kind}\n")).unwrap().1.split_once("```").unwrap().0
}

fn follow(language: &str) {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(project.join(format!("docs/languages/{language}.md"))).unwrap().replace('\r', "");
    let folder = tempfile::tempdir().unwrap();
    for example in fs::read_dir(project.join("examples/languages")).unwrap().map(Result::unwrap) {
        fs::copy(example.path(), folder.path().join(example.file_name())).unwrap();
    }
    let compilers = env::var("LANGUAGE_TOOLS").expect("source tests/conformance/env first");
    let command = Path::new(env!("CARGO_BIN_EXE_spvisel")).parent().unwrap();
    let path = format!("{}:{compilers}:{}", command.display(), env::var("PATH").unwrap());
    let shell = |script: &str| {
        let mut shell = Command::new("bash");
        shell.args(["-ec", script]).current_dir(folder.path()).env("PATH", &path);
        String::from_utf8(support::filter(&mut shell, b"").unwrap_or_else(|why| panic!("{script}\n{why}"))).unwrap()
    };
    let script = block(&page, "sh");
    assert_eq!(shell(script), block(&page, "text"), "on Vulkan");
    let launch = script.lines().last().unwrap();
    for device in ["--device opencl", ""] {
        assert_eq!(shell(&launch.replace("--device vulkan", device)), block(&page, "text"), "with `{device}`");
    }
}

macro_rules! languages {
    ($($language:ident),*) => {$(
        #[test]
        #[ignore = "needs that language's compiler, an OpenCL driver and a Vulkan driver"]
        fn $language() {
            follow(stringify!($language));
        }
    )*};
}

languages!(cpp, cuda, d, numba, rust, zig);
