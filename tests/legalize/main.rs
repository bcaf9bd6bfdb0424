//! The legalizer: every operation on awkward types, against the interpreter's answers and LLVM's.
//!
//! `SHAPES=i100,7xi5 cargo test --test legalize -- --include-ignored` tries other types.

mod floats;
mod programs;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use programs::{Program, ROWS, Shape, program};
use spvisel::interpret::{self, Argument};
use spvisel::{Compiler, Options, Stage};
use support::{Arg, Launch};

/// Checks the program of each type in `SHAPES`, or else in `usual`.
fn for_shapes(usual: &str, check: impl Fn(&Program) -> Result<(), String> + Sync) {
    let list = std::env::var("SHAPES").unwrap_or_else(|_| usual.to_owned());
    let names: Vec<_> = list.split(',').collect();
    support::check_all(&names, |name| check(&program(Shape::parse(name))).map_err(|why| format!("{name}: {why}")));
}

/// What the kernel writes when LLVM compiles it for this machine.
fn run_with_lli(program: &Program) -> Result<Vec<u8>, String> {
    let bytes = |data: &[u8]| data.iter().map(|byte| format!("\\{byte:02x}")).collect::<String>();
    let (input, output) = (&program.input, program.blank_output());
    let kernel = program.source.lines().skip(2).collect::<Vec<_>>().join("\n").replace(" addrspace(1)", "");
    let source = format!(
        "{}
@input = global [{} x i8] c\"{}\", align 8
@output = global [{size} x i8] c\"{}\", align 8
@id = global i64 0
declare i64 @write(i32, ptr, i64)
define i64 @_Z13get_global_idj(i32) {{
  %id = load i64, ptr @id
  ret i64 %id
}}
define i32 @main() {{
  br label %row
row:
  call void @k(ptr @input, ptr @output)
  %id = atomicrmw add ptr @id, i64 1 monotonic
  %last = icmp eq i64 %id, {}
  br i1 %last, label %done, label %row
done:
  call i64 @write(i32 1, ptr @output, i64 {size})
  ret i32 0
}}",
        kernel.replace("spir_func ", "").replace("spir_kernel ", ""),
        input.len(),
        bytes(input),
        bytes(&output),
        ROWS - 1,
        size = output.len(),
    );
    support::filter(Command::new("lli-22").arg("-O0"), source.as_bytes())
}

fn check_on_driver(program: &Program, vulkan: bool) -> Result<(), String> {
    let flags: &[_] = if vulkan { &["--target-env", "vulkan1.3"] } else { &[] };
    let module = support::compile(&program.source, flags)?;
    support::validate(&module, flags.last().copied())?;
    let buffers = vec![Arg::Buffer(program.input.clone()), Arg::Buffer(program.blank_output())];
    let mut launches = [Launch::new("k", &[ROWS], buffers)];
    if vulkan { support::run_vulkan(&module, &mut launches) } else { support::run_opencl(&module, &mut launches) }?;
    program.compare(launches[0].args[1].bytes(), &run_with_lli(program)?)
}

/// What the kernel writes in the interpreter, after `stage`.
fn interpret(program: &Program, options: &Options, stage: Stage) -> Result<Vec<u8>, String> {
    let buffers = vec![Argument::Buffer(program.input.clone()), Argument::Buffer(program.blank_output())];
    let mut launch = interpret::Launch::new("k", buffers);
    launch.global = vec![ROWS as u32];
    let mut run = || {
        support::count_rules(options, &program.source);
        let compiler = Compiler::new(options.clone())?;
        let mut module = compiler.read("k.ll", program.source.as_str())?;
        compiler.run_until(&mut module, stage)?;
        launch.run(&compiler, &module)
    };
    match &run().map_err(|error| error.to_string())?[..] {
        [] => Ok(launch.arguments[1].bytes().to_vec()),
        [first, ..] => Err(format!("after {stage}: {first:?}")),
    }
}

fn keeps_its_meaning(program: &Program, options: &Options) -> Result<(), String> {
    program.compare(&interpret(program, options, Stage::Select)?, &interpret(program, &Options::new(), Stage::Read)?)
}

#[test]
fn opencl_keeps_the_meaning() {
    for_shapes("i1,i33,i200,1xi8,half", |program| keeps_its_meaning(program, &Options::new()));
}

#[test]
fn vulkan_keeps_the_meaning() {
    let options = Options::new().target_env("vulkan1.1");
    for_shapes("i16,i64,5xi1,bfloat,5xdouble", |program| keeps_its_meaning(program, &options));
}

/// The least that Vulkan promises has only 32-bit numbers.
#[test]
fn emulation_keeps_the_meaning() {
    let options = Options::new().target_env("vulkan1.1").device_profile("vulkan1.1");
    for_shapes("3xi8,i64,half,double", |program| keeps_its_meaning(program, &options));
}

#[test]
fn arbitrary_precision_keeps_the_meaning() {
    let options = Options::new().extensions("+SPV_INTEL_arbitrary_precision_integers");
    for_shapes("i100", |program| keeps_its_meaning(program, &options));
}

#[test]
#[ignore = "needs lli-22, spirv-val and PoCL"]
fn opencl_agrees_with_llvm() {
    for_shapes("i24,i128,float", |program| check_on_driver(program, false));
}

#[test]
#[ignore = "needs lli-22, spirv-val and lavapipe"]
fn vulkan_agrees_with_llvm() {
    for_shapes("i128,5xi3", |program| check_on_driver(program, true));
}
