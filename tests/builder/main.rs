//! The Builder and the compiler object, used as a front end would use them.

mod binding;
mod escape;
mod kernels;
mod matrices;
mod misuse;
mod passes;
mod random;
mod shaders;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;

use spvisel::builder::{Builder, Type};
use spvisel::{Compiler, Module, Options, Output, Stage, interpret};
use support::{Arg, Launch};

const ENVS: [&str; 2] = ["opencl3.0", "vulkan1.3"];

fn compiler(env: &str) -> Compiler {
    Compiler::new(Options::new().verify(true).target_env(env)).unwrap()
}

fn compile(module: &Module, env: &str) -> Output {
    compiler(env).compile(module.clone()).unwrap_or_else(|error| panic!("{error}"))
}

/// A kernel `k` that takes a buffer and an integer.
fn kernel(body: impl FnOnce(&mut Builder)) -> spvisel::Result<Module> {
    let mut b = Builder::new();
    let k = b.declare_kernel("k", &[Type::GLOBAL_POINTER, Type::I32]);
    b.begin_function(k);
    body(&mut b);
    b.ret_void();
    b.end_function();
    b.finish()
}

fn bytes(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Runs the selected code in the interpreter, and leaves the results in the arguments.
fn interpret(compiler: &Compiler, module: &Module, launch: &mut Launch) {
    let mut module = module.clone();
    compiler.run_until(&mut module, Stage::Select).unwrap_or_else(|error| panic!("{error}"));
    let argument = |arg: &Arg| match arg {
        Arg::Value(bytes) => interpret::Argument::Value(bytes.clone()),
        other => interpret::Argument::Buffer(other.bytes().to_vec()),
    };
    let sizes = |sizes: &[usize]| sizes.iter().map(|&size| size as u32).collect();
    let mut run = interpret::Launch::new(&launch.entry, launch.args.iter().map(argument).collect());
    (run.global, run.local) = (sizes(&launch.global), sizes(&launch.local));
    assert_eq!(run.run(compiler, &module).unwrap_or_else(|error| panic!("{error}")), []);
    launch.args = run.arguments.iter().map(|argument| Arg::Buffer(argument.bytes().to_vec())).collect();
}

fn validate(output: &Output, env: &str) {
    let verdict = support::validate(output.words(), Some(env).filter(|env| env.starts_with("vulkan")));
    verdict.unwrap_or_else(|why| panic!("{why}\n{}", output.to_text()));
}

fn run_on_driver(module: &Module, env: &str, launch: &mut Launch) {
    let output = compile(module, env);
    validate(&output, env);
    let run = if env.starts_with("vulkan") { support::run_vulkan } else { support::run_opencl };
    run(&(&output).into(), std::slice::from_mut(launch)).unwrap();
}

#[test]
fn one_compiler_serves_many_threads() {
    let (compiler, module) = (compiler("vulkan1.3"), kernel(|_| {}).unwrap());
    let compile = || compiler.compile(module.clone()).unwrap();
    let outputs =
        std::thread::scope(|scope| [scope.spawn(compile), scope.spawn(compile)].map(|thread| thread.join().unwrap()));
    assert_eq!(outputs[0].words(), outputs[1].words());
}

#[test]
fn every_form_of_the_output_is_the_same_module() {
    use rspirv::binary::Assemble;
    let output = compile(&kernel(|_| {}).unwrap(), "opencl3.0");
    assert_eq!(support::to_words(&output.to_bytes()), output.words());
    assert_eq!(output.to_rspirv().unwrap().assemble()[5..], output.words()[5..]);
    assert!(output.to_text().contains("OpEntryPoint Kernel %k \"k\""));
}

#[test]
fn a_module_that_failed_stays_failed() {
    let mut module = kernel(|b| _ = b.opencl("get_global_idea", Type::I32, &[])).unwrap();
    let compiler = compiler("opencl3.0");
    let error = compiler.run_until(&mut module, Stage::Combine).unwrap_err();
    assert!(error.message().contains("get_global_idea") && error.place().unwrap().file == file!(), "{error}");
    assert_eq!(compiler.compile(module).unwrap_err().to_string(), error.to_string());
}
