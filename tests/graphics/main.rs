//! Shaders of every stage, made with the Builder and run on a driver. Their pictures are left in `target/tmp`.

mod bindless;
mod glslang;
mod gpu;
mod images;
mod misuse;
mod raster;
mod rays;
mod reflection;
mod scene;
mod stages;

use std::path::Path;

use spvisel::builder::{Builder, Operand, ShaderStage, Type, Value};
use spvisel::{Compiler, Module, Options, Output};

const VEC2: Type = Type::F32.vector(2);
const VEC3: Type = Type::F32.vector(3);
const VEC4: Type = Type::F32.vector(4);
const IVEC2: Type = Type::I32.vector(2);

fn build(stage: ShaderStage, body: impl FnOnce(&mut Builder)) -> spvisel::Result<Module> {
    build_with(stage, |_| (), |b, ()| body(b))
}

/// `helpers` defines the functions that the entry point calls.
fn build_with<T>(
    stage: ShaderStage,
    helpers: impl FnOnce(&mut Builder) -> T,
    body: impl FnOnce(&mut Builder, T),
) -> spvisel::Result<Module> {
    let mut b = Builder::new();
    let main = b.declare_shader("main", stage);
    let helpers = helpers(&mut b);
    b.begin_function(main);
    body(&mut b, helpers);
    b.ret_void();
    b.end_function();
    b.finish()
}

#[track_caller]
fn compile(module: spvisel::Result<Module>, options: Options) -> Output {
    let output = module.and_then(|module| Compiler::new(options.verify(true))?.compile(module));
    output.unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn shader(stage: ShaderStage, body: impl FnOnce(&mut Builder)) -> Output {
    compile(build(stage, body), Options::new())
}

/// A constant vector of `ty`'s numbers.
fn vector<const N: usize>(b: &mut Builder, ty: Type, lanes: [impl Into<Operand>; N]) -> Value {
    let lanes = lanes.map(|lane| b.constant(ty, lane));
    b.construct(ty.vector(N as u32), &lanes)
}

/// `value` and then `rest`, as four lanes.
fn widen(b: &mut Builder, value: Value, rest: [f32; 2]) -> Value {
    let count = value.ty().lanes().unwrap();
    let mut lanes: Vec<_> = (0..count).map(|lane| b.extract(value, lane)).collect();
    lanes.extend(rest[count as usize - 2..].iter().map(|&lane| b.constant(Type::F32, lane)));
    b.construct(VEC4, &lanes)
}

fn get(b: &mut Builder, ty: Type, array: Value, index: impl Into<Operand>) -> Value {
    let place = b.element(ty, array, index);
    b.load(ty, place)
}

fn put(b: &mut Builder, array: Value, index: impl Into<Operand>, value: Value) {
    let place = b.element(value.ty(), array, index);
    b.store(place, value);
}

/// Writes a square picture.
fn save(name: &str, pixels: &[[u8; 4]]) {
    let file = std::fs::File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"))).unwrap();
    let size = pixels.len().isqrt() as u32;
    let mut encoder = png::Encoder::new(file, size, size);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
}
