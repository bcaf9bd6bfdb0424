//! The `spvisel` command, as a shell or a build script sees it.

mod support;

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const GOOD: &str = "target triple = \"spirv64\"
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %m = add i32 %n, 0
  store i32 %m, ptr addrspace(1) %p
  ret void
}
";
const BAD: &str = "target triple = \"spirv64\"\ndefine void @größe() {\n\tret i32 %gone\n}\n";
const MAGIC: [u8; 4] = [3, 2, 0x23, 7];

/// A folder with `good.ll` and `bad.ll`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("good.ll", GOOD);
        folder.write("bad.ll", BAD);
        folder
    }

    fn write(&self, name: &str, contents: &str) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self, inner: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(inner)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A `~` in `line` stands for a space within a word.
    fn command(&self, line: &str) -> Command {
        let mut command = support::spvisel();
        command.current_dir(self.0.path()).args(line.split_whitespace().map(|word| word.replace('~', " ")));
        command
    }

    /// Checks the exit status, and gives standard output and standard error.
    #[track_caller]
    fn run(&self, status: i32, line: &str) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{line}: {stderr}");
        (stdout, stderr)
    }
}

#[test]
fn the_name_of_the_output_picks_its_form() {
    let folder = Folder::new();
    let (text, _) = folder.run(0, "good.ll");
    ["-o a~b.spv", "-o a.txt", "-o b.txt -filetype=obj", "-o b.spv --filetype asm", "-o c.spv -filetype=null"]
        .iter()
        .for_each(|flags| _ = folder.run(0, &format!("good.ll {flags}")));
    assert!(text.contains("OpEntryPoint Kernel") && folder.read("a b.spv").starts_with(&MAGIC));
    assert_eq!([folder.read("a.txt"), folder.read("b.spv")], [text.as_bytes(); 2]);
    assert_eq!(folder.read("b.txt"), folder.read("a b.spv"));
    assert_eq!(folder.names(""), ["a b.spv", "a.txt", "b.spv", "b.txt", "bad.ll", "good.ll"]);
}

#[test]
fn llc_flags_work_with_one_dash_or_two() {
    let folder = Folder::new();
    let flags = "-O0 -mtriple spirv32v1.2 -spirv-ext=+SPV_KHR_non_semantic_info -spirv-preserve-auxdata=true \
                 -spirv-ext -SPV_KHR_float_controls2 -verify-machineinstrs -time-passes=false";
    let (text, stderr) = folder.run(0, &format!("good.ll {flags}"));
    assert!(
        text.contains("Version: 1.2") && text.contains("Physical32") && text.contains("OpIAdd") && stderr.is_empty()
    );
    let doubled = flags.replace(" -", " --").replace("--SPV", "-SPV");
    assert_eq!(folder.run(0, &format!("good.ll {doubled}")).0, text);
    assert!(!folder.run(0, "good.ll -O2").0.contains("OpIAdd"));
}

#[test]
fn a_bad_input_shows_its_line_and_changes_no_file() {
    let folder = Folder::new();
    folder.write("old.spv", "precious");
    let (_, stderr) = folder.run(1, "bad.ll -o old.spv --reflect new.json");
    assert!(stderr.contains("--> bad.ll:3:") && stderr.contains("ret i32 %gone") && stderr.contains('^'), "{stderr}");
    folder.run(1, "good.ll -o old.spv --reflect missing/new.json");
    assert!(folder.run(1, "missing.ll -o old.spv").1.contains("cannot read missing.ll"));
    assert_eq!(folder.read("old.spv"), b"precious");
    assert_eq!(folder.names(""), ["bad.ll", "good.ll", "old.spv"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    folder.write("none.td", "");
    for (line, cause) in [
        ("", "<INPUT>"),
        ("good.ll --rules none.td -o none.td", "is an input"),
        ("good.ll --fast", "--fast"),
        ("good.ll -O9", "9"),
        ("good.ll --target-env vulkan0.9", "vulkan1.1"),
        ("good.ll --mtriple=x86_64", "not for SPIR-V"),
        ("good.ll --spirv-ext=+SPV_KHR_expect_asume", "SPV_KHR_expect_assume"),
        ("good.ll --stop-after=parse", "legalize"),
        ("good.ll --start-after=select --stop-after=read", "comes first"),
        ("good.ll bad.ll", "--out-dir"),
        ("good.ll -o ./good.ll", "is an input"),
        ("good.ll -o a --reflect a", "written twice"),
        ("good.ll -o a/../y.spv --reflect y.spv", "written twice"),
        ("good.ll -o a/../good.ll", "is an input"),
        ("good.ll elsewhere/good.bc --out-dir out", "written twice"),
    ] {
        let (_, stderr) = folder.run(2, line);
        assert!(stderr.contains(cause), "{line}: {stderr}");
    }
    assert_eq!((folder.read("good.ll"), folder.names("").len()), (GOOD.into(), 3));
}

#[test]
fn stages_stop_resume_and_run_alone() {
    let folder = Folder::new();
    let (whole, log) = folder.run(0, "good.ll --target-env vulkan1.2 --print-after-all --time-passes");
    let listing = folder.run(0, "passes --target-env vulkan1.2").0;
    let passes: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(passes.contains(&"structure") && !passes.contains(&"pointees"), "{listing}");
    for name in passes.iter().chain(&["read", "prepare", "combine", "legalize", "select"]) {
        assert!(log.contains(&format!("; *** after {name} ***\n")) && log.contains(&format!("  {name} ")), "{name}");
    }
    assert_eq!(log.matches(" ms ").count(), passes.len() + 7, "{log}");
    folder.run(0, "good.ll --target-env vulkan1.2 --stop-after=builtins -o middle.mir");
    assert_eq!(folder.run(0, "middle.mir").0, whole);
    assert!(folder.run(2, "good.ll --stop-after=structure").1.contains("opencl3.0 has no pass"));
    folder.run(0, "good.ll --target-env vulkan1.2 --stop-after=read -o read.mir");
    assert_eq!(folder.run(0, "read.mir").0, whole);
    assert_eq!(folder.run(0, "read.mir --target-env opencl3.0").0, folder.run(0, "good.ll").0);
    folder.run(0, "good.ll --target-env vulkan1.2 -stop-after=prepare -o half.mir");
    assert_eq!(folder.run(0, "half.mir").0, whole);
    assert_eq!(folder.run(0, "half.mir --start-after=prepare").0, whole);
    assert!(folder.run(0, "good.ll --start-after=combine").0.contains("OpIAdd"));
    assert_eq!(folder.run(0, "half.mir --run-pass=combine").0, folder.run(0, "half.mir --stop-after=combine").0);
    assert!(folder.run(1, "half.mir --target-env opencl2.0").1.contains("partly compiled for vulkan1.2"));
    assert!(folder.run(1, "half.mir --stop-after=read").1.contains("through prepare already"));
    assert!(folder.run(1, "good.ll --start-after=select").1.contains("is generic"));
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("v1.2 copy.ll", GOOD);
    for jobs in ["-j1", "-j 3"] {
        let (_, stderr) =
            folder.run(1, &format!("good.ll bad.ll v1.2~copy.ll --out-dir out/spv --reflect json {jobs}"));
        assert!(stderr.contains("bad.ll:3:") && stderr.contains("1 of 3 files did not compile"), "{stderr}");
        assert_eq!(folder.names("out/spv"), ["good.spv", "v1.2 copy.spv"]);
        assert_eq!(folder.names("json"), ["good.json", "v1.2 copy.json"]);
        assert_eq!(support::to_words(&folder.read("out/spv/good.spv")), support::compile(GOOD, &[]).unwrap().words);
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_named() {
    let folder = Folder::new();
    folder.write("my rules.td", "\u{feff}include \"wide.td\"");
    folder.write("bare.mir", "func @f() { G_RET }");
    for mark in ["\u{feff}", ""] {
        let wide: Vec<u8> = format!("{mark}def x;").encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(folder.0.path().join("wide.td"), wide).unwrap();
        assert!(folder.run(1, "good.ll --rules my~rules.td").1.contains("save it as UTF-8"));
    }
    assert!(folder.run(1, "my~rules.td").1.contains("pass it with `--rules`"));
    assert!(folder.run(1, "bare.mir").1.contains("must start with `spvisel-mir 1`"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = folder.command("good.ll").stdout(writer.try_clone().unwrap()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    assert_eq!(folder.command("bad.ll").stdout(Stdio::null()).stderr(writer).status().unwrap().code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_keeps_the_old_file() {
    let folder = Folder::new();
    assert!(folder.run(1, "good.ll -o /dev/full").1.contains("cannot write /dev/full"));
    folder.write("old.spv", "precious");
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" good.ll -o old.spv", env!("CARGO_BIN_EXE_spvisel")]);
    assert_eq!(limited.current_dir(folder.0.path()).output().unwrap().status.code(), Some(1));
    assert_eq!((folder.read("old.spv"), folder.names("").len()), (b"precious".into(), 3));
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.0.path().join("real");
    folder.write("real", "old");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.0.path().join("link.spv")).unwrap();
    folder.run(0, "good.ll -o link.spv");
    assert!(folder.read("real").starts_with(&MAGIC));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn help_and_completions_know_every_flag_and_so_does_the_manual() {
    let folder = Folder::new();
    let ((help, _), (script, _)) = (folder.run(0, "-help"), folder.run(0, "completions bash"));
    assert!(help.contains("Examples:") && script.contains("vulkan1.4"));
    let flag = regex::Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)").unwrap();
    let flags: Vec<_> = flag.captures_iter(&help).map(|found| found[1].to_owned()).collect();
    assert!(flags.len() > 15);
    for flag in flags {
        assert!(script.contains(&flag) && include_str!("../docs/command.md").contains(&flag), "{flag}");
    }
}
