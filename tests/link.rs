//! Linking: `Compiler::link` and `--link`.

mod support;

use std::fs;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Module, Options, Stage};

/// Stores what `@f` gives.
const KERNEL: &str = "define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @f()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
";
const DECLARED: &str = "declare i32 @f()\n";

fn returning(linkage: &str, name: &str, value: i32) -> String {
    format!("define {linkage} i32 @{name}() {{\n  ret i32 {value}\n}}\n")
}

fn link(compiler: &Compiler, module: &str, libraries: &[&str]) -> spvisel::Result<Module> {
    let read = |(number, text): (usize, &&str)| compiler.read(&format!("library{number}.ll"), *text).unwrap();
    let libraries: Vec<_> = libraries.iter().enumerate().map(read).collect();
    compiler.link(compiler.read("main.ll", module).unwrap(), &libraries)
}

/// What `@k` stores, which must be the same as it is read and after every stage on both APIs.
fn result(module: &str, libraries: &[&str]) -> i32 {
    let mut results = Vec::new();
    for env in ["opencl3.0", "vulkan1.3"] {
        let compiler = Compiler::new(Options::new().target_env(env).verify(true)).unwrap();
        let linked = link(&compiler, module, libraries).unwrap();
        let mut module = compiler.read("linked.mir", linked.to_string()).unwrap();
        for &stage in Stage::ALL {
            compiler.run_until(&mut module, stage).unwrap();
            let mut launch = Launch::new("k", vec![Argument::Buffer(vec![0; 4])]);
            assert!(launch.run(&compiler, &module).unwrap().is_empty());
            let Argument::Buffer(bytes) = &launch.arguments[0] else { unreachable!() };
            results.push(i32::from_le_bytes(bytes[..].try_into().unwrap()));
        }
        compiler.compile(linked).unwrap();
    }
    results.dedup();
    assert_eq!(results.len(), 1, "{results:?}");
    results[0]
}

fn refusal(module: &str, libraries: &[&str]) -> String {
    let compiler = Compiler::new(Options::new()).unwrap();
    link(&compiler, module, libraries).and_then(|module| compiler.compile(module)).map(drop).unwrap_err().to_string()
}

#[test]
fn the_strongest_definition_wins_and_of_equals_the_first() {
    let order = ["available_externally", "linkonce_odr", "weak", ""];
    for (rank, linkage) in order.iter().enumerate() {
        for (other_rank, other) in order.iter().enumerate().filter(|&(other, _)| (rank, other) != (3, 3)) {
            let [first, second] = [returning(linkage, "f", 1), returning(other, "f", 2)];
            let expected = if other_rank > rank { 2 } else { 1 };
            assert_eq!(result(&format!("{KERNEL}{first}"), &[&second]), expected, "{linkage}, {other}");
            assert_eq!(result(&format!("{KERNEL}{DECLARED}"), &[&first, &second]), expected, "{linkage}, {other}");
        }
    }
}

#[test]
fn libraries_use_one_another_and_the_module_and_keep_their_own_names() {
    let module = format!("{KERNEL}{DECLARED}{}{}", returning("", "base", 100), returning("internal", "own", 7));
    let tables = "@table = addrspace(2) constant [3 x i32] [i32 10, i32 20, i32 30]\n";
    let code = format!(
        "@table = external addrspace(2) constant [0 x i32]
         declare i32 @base()
         define i32 @f() {{
           %a = call i32 @base()
           %b = call i32 @own()
           %c = load i32, ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @table, i32 2)
           %ab = add i32 %a, %b
           %abc = add i32 %ab, %c
           ret i32 %abc
         }}\n{}",
        returning("internal", "own", 3)
    );
    assert_eq!(result(&module, &[tables, &code]), 133);
    assert_eq!(result(&module, &[&code, tables]), 133);
}

#[test]
fn structs_may_have_other_names() {
    let module = "%a = type { i32, [2 x i16] }
        declare %a @make()
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %made = call %a @make()
          %x = extractvalue %a %made, 0
          store i32 %x, ptr addrspace(1) %out
          ret void
        }";
    let library = "%b = type { i32, [2 x i16] }\ndefine %b @make() { ret %b { i32 5, [2 x i16] zeroinitializer } }";
    assert_eq!(result(module, &[library]), 5);
}

#[test]
fn mir_and_llvm_ir_link_with_each_other() {
    let library = "spvisel-mir 1\nfunc @f() -> i32 external {\n  G_RET i32 9\n}\n";
    assert_eq!(result(&format!("{KERNEL}{DECLARED}"), &[library]), 9);
}

#[test]
fn only_what_is_used_is_taken() {
    let unused = "declare void @missing()\ndefine spir_kernel void @other() {\n  call void @missing()\n  ret void\n}\n";
    let [library, again] = [format!("{}{unused}", returning("", "f", 1)), unused.to_owned()];
    let compiler = Compiler::new(Options::new()).unwrap();
    let linked = link(&compiler, &format!("{KERNEL}{DECLARED}"), &[&library, &again]).unwrap();
    assert!(!linked.to_string().contains("@other") && !linked.to_string().contains("@missing"), "{linked}");
    assert!(!compiler.compile(linked).unwrap().to_text().contains("Linkage"));
}

#[test]
fn clashes_name_both_places() {
    let module = format!("{KERNEL}{DECLARED}");
    let twice = refusal(&module, &[&returning("", "f", 1), &format!("\n{}", returning("", "f", 2))]);
    assert!(
        twice.starts_with("library1.ll:2:") && twice.contains("defined twice: here and at library0.ll:1:"),
        "{twice}"
    );
    let types = refusal(&module, &["define float @f(i8 %x) { ret float 0.0 }"]);
    assert!(types.starts_with("library0.ll:1:") && types.contains("(i8) -> f32 here"), "{types}");
    assert!(types.contains("() -> i32 at main.ll:6:"), "{types}");
    let kinds = refusal(&module, &["@f = addrspace(1) global i32 0"]);
    assert!(kinds.contains("is a variable in CrossWorkgroup here, but a function"), "{kinds}");
    assert!(refusal(&module, &["target triple = \"spirv32\""]).contains("32-bit pointers"));
}

#[test]
fn an_error_in_what_was_taken_points_into_its_library() {
    let library = "define i32 @f() {\n  %x = call i32 asm \"nop\", \"=r\"()\n  ret i32 %x\n}\n";
    let message = refusal(&format!("{KERNEL}{DECLARED}"), &["", library]);
    assert!(message.starts_with("library1.ll:2:"), "{message}");
}

#[test]
fn the_command_links_for_compiling_and_for_running_and_overwrites_no_library() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.ll"), format!("{KERNEL}{DECLARED}")).unwrap();
    fs::write(folder.path().join("f.ll"), returning("", "f", 42)).unwrap();
    let spvisel = |words: &str| {
        let output = support::filter(support::spvisel().args(words.split(' ')).current_dir(&folder), b"");
        output.map(|bytes| String::from_utf8(bytes).unwrap())
    };
    assert_eq!(spvisel("run main.ll --link f.ll buffer:i32:1").unwrap(), "argument 0: 42\n");
    assert!(spvisel("main.ll --link f.ll --target-env vulkan1.3").unwrap().contains(" 42"));
    assert!(spvisel("main.ll --link f.ll -o f.ll").unwrap_err().contains("would be overwritten"));
}
