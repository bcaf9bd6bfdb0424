//! The tutorial's language, and the code that the documents quote.

use spvisel::Module;

use super::support::{Arg, Launch};
use super::{ENVS, bytes, compiler, interpret, run_on_driver};

#[path = "../../examples/toy/codegen.rs"]
mod codegen;
#[path = "../../examples/toy/syntax.rs"]
mod syntax;

const SCENE: &str = include_str!("../../examples/toy/scene.toy");

fn generate(source: &str) -> Result<Module, String> {
    codegen::generate("test.toy", &syntax::parse(source)?)
}

fn render(size: usize, run: impl Fn(&Module, &mut Launch)) -> Vec<u8> {
    let args = vec![Arg::Buffer(vec![0; 4 * size * size]), Arg::Value(bytes(&[size as i32]))];
    let mut launch = Launch::new("render", &[size, size], args);
    run(&generate(SCENE).unwrap(), &mut launch);
    launch.args[0].bytes().to_vec()
}

fn check_pictures(size: usize, [first, second]: [Vec<u8>; 2]) {
    let pixel = |x: usize, y: usize| &first[4 * (y * size + x)..][..3];
    let (sky, ball) = (pixel(0, 0), pixel(size / 2, size / 2));
    assert!(sky[2] > sky[0] + 40 && ball[0] > ball[2] + 40, "the sky is {sky:?} and the ball {ball:?}");
    let farthest = first.iter().zip(&second).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(farthest <= Some(2), "the pictures differ by {farthest:?}");
}

#[test]
fn the_picture_is_the_same_for_both_apis_in_the_interpreter() {
    check_pictures(2, ENVS.map(|env| render(2, |module, launch| interpret(&compiler(env), module, launch))));
}

#[test]
#[ignore = "needs spirv-val, an OpenCL driver and a Vulkan driver"]
fn the_picture_is_the_same_on_both_drivers() {
    check_pictures(128, ENVS.map(|env| render(128, |module, launch| run_on_driver(module, env, launch))));
}

#[test]
fn a_type_error_points_into_the_toy_source() {
    let error = generate("fn f(x: float) -> float {\n    return x + 1;\n}").unwrap_err();
    assert!(error.starts_with("test.toy:2:14: `fadd` needs operands of one type, but has `f32` and `i32`"), "{error}");
}

#[test]
fn the_tutorial_quotes_the_examples() {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let sources = [include_str!("../../examples/toy/codegen.rs"), include_str!("../../examples/toy/main.rs"), SCENE];
    let (sources, tutorial) = (squeeze(&sources.concat()), include_str!("../../docs/tutorial.md"));
    let blocks = tutorial.split("```").skip(1).step_by(2);
    let quotes: Vec<_> = blocks.filter_map(|block| block.strip_prefix("rust").or(block.strip_prefix("toy"))).collect();
    assert!(quotes.len() > 5);
    quotes.iter().for_each(|quote| assert!(sources.contains(&squeeze(quote)), "no example has:{quote}"));
}

#[test]
fn the_readme_quotes_its_example() {
    let quote = include_str!("../../README.md").split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(include_str!("../../examples/readme.rs").ends_with(quote));
}
