//! Files as a release wrote or read them, which every later release must take. `docs/compatibility.md` has the promise.
//!
//! Never change a file in a numbered folder. A new version of a format gets a new folder.

use std::fs;
use std::path::Path;

use serde_json::Value;
use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Module, Options, Stage};

fn text(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/1").join(name)).unwrap()
}

fn compiler(env: &str) -> Compiler {
    Compiler::new(Options::new().target_env(env).debug_info(true).verify(true)).unwrap()
}

#[track_caller]
fn read(compiler: &Compiler, name: &str) -> Module {
    compiler.read(name, text(name)).unwrap_or_else(|error| panic!("{error}"))
}

/// Compiles the kernel, in which each of two invocations adds `3 * sqrt(n + 111)` to a word, and gives that word.
fn run_kernel(compiler: &Compiler, mut module: Module, n: u32) -> u32 {
    compiler.run_until(&mut module, Stage::Select).unwrap_or_else(|error| panic!("{error}"));
    let mut launch = Launch::new("k", vec![Argument::Buffer(vec![0; 4]), Argument::Value(n.to_le_bytes().into())]);
    launch.local = vec![2];
    assert_eq!(launch.run(compiler, &module).unwrap_or_else(|error| panic!("{error}")), []);
    compiler.compile(module).unwrap_or_else(|error| panic!("{error}"));
    u32::from_le_bytes(launch.arguments[0].bytes().try_into().unwrap())
}

/// Whether `new` has all that `old` has. It may have more keys.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_kernel_resumes_from_every_stage_on_both_apis() {
    for (api, env) in [("opencl", "opencl3.0"), ("vulkan", "vulkan1.3")] {
        for stage in ["read", "prepare", "combine", "legalize", "select"] {
            let name = if stage == "read" { "kernel.read.mir".to_owned() } else { format!("kernel.{api}.{stage}.mir") };
            let module = read(&compiler(env), &name);
            assert_eq!(module.stage().name(), stage);
            assert_eq!(run_kernel(&compiler(env), module, 10), 66, "{name}");
        }
    }
}

#[test]
fn a_shader_resumes_from_every_stage_and_keeps_its_reflection() {
    let (compiler, old) = (compiler("vulkan1.3"), serde_json::from_str(&text("shader.json")).unwrap());
    for stage in ["read", "prepare", "combine", "legalize", "select"] {
        let output = compiler.compile(read(&compiler, &format!("shader.{stage}.mir")));
        let new = output.unwrap_or_else(|error| panic!("{error}")).reflection().to_json();
        assert!(extends(&serde_json::from_str(&new).unwrap(), &old), "after {stage}: {new}");
    }
}

#[test]
fn a_kernel_keeps_its_calling_convention_on_vulkan() {
    let (compiler, old) = (compiler("vulkan1.3"), serde_json::from_str(&text("kernel.json")).unwrap());
    let new = compiler.compile(read(&compiler, "kernel.read.mir")).unwrap().reflection().to_json();
    assert!(extends(&serde_json::from_str(&new).unwrap(), &old), "{new}");
}

#[test]
fn every_spelling_of_mir_text_is_read() {
    let module = read(&Compiler::new(Options::new()).unwrap(), "spellings.mir");
    assert_eq!(module.instruction_count(), 9);
}

#[test]
fn a_rule_file_means_what_it_meant() {
    let mut compiler = compiler("opencl3.0");
    for name in ["names.td", "rules.td"] {
        compiler.add_rules(name, &text(name), |_| None).unwrap_or_else(|error| panic!("{error}"));
    }
    // The rules make each invocation add `(n + 111) / 2 * 4 - 1`.
    assert_eq!(run_kernel(&compiler, read(&compiler, "kernel.read.mir"), 9), 2 * 239);
}

#[test]
fn a_legalized_fma_is_still_selected_for_vulkan() {
    let source = "spvisel-mir 1  stage legalize for vulkan1.3
        func @f(%x: f32) -> f32 { %y = G_FMA %x, %x, %x  G_RET %y }
        func @main() entry(GLCompute) mode LocalSize(1, 1, 1) { %y: f32 = G_CALL @f, f32 2.0  G_RET }";
    let compiler = compiler("vulkan1.3");
    assert!(compiler.compile(compiler.read("f.mir", source).unwrap()).unwrap().to_text().contains(" Fma "));
}
