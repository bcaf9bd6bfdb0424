//! Passes of a user's own.

use spvisel::builder::{Builder, Edit, Instruction, Type};
use spvisel::{Compiler, Module, Stage};

use super::support::{Arg, Launch};
use super::{ENVS, bytes, compiler, interpret, kernel};

/// `p[0] = n * 5 + n`
fn module() -> Module {
    let build = |b: &mut Builder| {
        let (p, n) = (b.param(0), b.param(1));
        let product = b.mul(n, 5);
        let sum = b.add(product, n);
        b.store(p, sum);
    };
    kernel(build).unwrap()
}

fn with_pass(env: &str, stage: Stage, pass: fn(&mut Builder, &Instruction) -> Edit) -> Compiler {
    let mut compiler = compiler(env);
    compiler.add_pass(stage, pass);
    compiler
}

fn result(compiler: &Compiler) -> Vec<u8> {
    let mut launch = Launch::new("k", &[1], vec![Arg::Buffer(bytes(&[-1])), Arg::Value(bytes(&[3]))]);
    interpret(compiler, &module(), &mut launch);
    launch.args[0].bytes().to_vec()
}

#[test]
fn a_pass_looks_through_operands_and_rewrites() {
    // Wrong on purpose, so that it shows: `a * k + b` becomes `a * k - k`.
    let pass = |b: &mut Builder, sum: &Instruction| {
        let product = sum.values().first().and_then(|&first| b.definition(first));
        match (sum.opcode(), product) {
            ("G_ADD", Some(product)) if product.opcode() == "G_MUL" && b.function_name() == Some("k") => {
                let factor = b.bits_of(product.values()[1]).unwrap();
                Edit::Replace(b.sub(sum.values()[0], factor))
            }
            _ => Edit::Keep,
        }
    };
    for (env, stage) in ENVS.into_iter().flat_map(|env| [(env, Stage::Read), (env, Stage::Prepare)]) {
        assert_eq!(result(&with_pass(env, stage, pass)), bytes(&[10]), "{env} after {stage}");
    }
}

#[test]
fn a_pass_removes_selected_code() {
    let pass = |_: &mut Builder, inst: &Instruction| if inst.opcode() == "OpStore" { Edit::Remove } else { Edit::Keep };
    assert_eq!(result(&with_pass(ENVS[0], Stage::Select, pass)), bytes(&[-1]));
}

#[test]
fn a_wrong_pass_is_an_error() {
    let refusal = |stage, pass| with_pass(ENVS[0], stage, pass).compile(module()).unwrap_err().to_string();
    assert!(refusal(Stage::Read, |b, _| Edit::Replace(b.zero(Type::F64))).contains("with a value of type `i32`"));
    assert!(refusal(Stage::Read, |_, _| Edit::Remove).contains("must replace this G_MUL"));
    assert!(
        refusal(Stage::Read, |b, _| (b.begin_if(true), Edit::Keep).1).contains("neither control flow nor variables")
    );
    assert!(refusal(Stage::Select, |b, _| (b.add(1, 2), Edit::Keep).1).contains("`add` is generic"));
}
