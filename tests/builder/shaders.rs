//! Vulkan shaders.

use spvisel::Module;
use spvisel::builder::{Access, Binding, Builder, Dimension, ShaderStage, Type};

use super::support::{Arg, Format, Image, Launch};
use super::{bytes, compile, run_on_driver, validate};

const ENV: &str = "vulkan1.3";
const VEC2: Type = Type::F32.vector(2);
const VEC4: Type = Type::F32.vector(4);

fn shader(stage: ShaderStage, body: impl FnOnce(&mut Builder)) -> Module {
    let mut b = Builder::new();
    let main = b.declare_shader("main", stage);
    b.begin_function(main);
    body(&mut b);
    b.ret_void();
    b.end_function();
    b.finish().unwrap_or_else(|error| panic!("{error}"))
}

/// The upper left half of the screen, with texture coordinates from 0 to 1 across the whole.
fn vertex_shader() -> Module {
    shader(ShaderStage::Vertex, |b| {
        let (position, uv_out) = (b.builtin_output("Position", VEC4), b.stage_output("uv", 0, VEC2));
        let index = b.builtin("VertexIndex", Type::I32);
        let corner = [b.and(index, 1), b.lshr(index, 1)];
        let corner = b.construct(Type::I32.vector(2), &corner);
        let uv = b.uitofp(VEC2, corner);
        let (xy, zw) = (b.fmuladd(uv, 2, -1), b.zero(VEC2));
        let zw = b.insert(zw, 1, 1.0);
        let xyzw = b.shuffle(xy, zw, &[0, 1, 2, 3]);
        b.store(position, xyzw);
        b.store(uv_out, uv);
    })
}

fn fragment_shader() -> Module {
    shader(ShaderStage::Fragment, |b| {
        let (texture, sampler) =
            (b.texture("tiles", Binding::new(0, 0), Dimension::D2), b.sampler("nearest", Binding::new(0, 1)));
        let (uv, colour) = (b.stage_input("uv", 0, VEC2), b.stage_output("colour", 0, VEC4));
        let uv = b.load(VEC2, uv);
        let texel = b.sample(texture, sampler, uv);
        b.store(colour, texel);
    })
}

/// `sums[i] = pushed * uniform.y + picture[i, 0].g`, and the picture's texel is doubled.
fn compute_shader() -> Module {
    shader(ShaderStage::Compute([2, 1, 1]), |b| {
        let (numbers, settings) = (b.runtime_array_type(Type::I32), b.struct_type("Settings", &[Type::I32, Type::I32]));
        let sums = b.storage_buffer("sums", Binding::new(0, 0), numbers, Access::Write);
        let uniform = b.uniform_buffer("settings", Binding::next_in(0), settings);
        let picture = b.storage_image("picture", Binding::new(0, 2), Dimension::D2, "Rgba32i", Access::ReadWrite);
        let (pushed, y) = (b.push_constants("pushed", Type::I32), b.member(settings, uniform, 1));
        let (pushed, y, at) = (b.load(Type::I32, pushed), b.load(Type::I32, y), [b.global_id(0), b.global_id(1)]);
        let (place, at) = (b.element(Type::I32, sums, at[0]), b.construct(Type::I32.vector(2), &at));
        let (product, texel, width) = (b.mul(pushed, y), b.read_texel(picture, at), b.global_size(0));
        let (green, doubled) = (b.extract(texel, 1), b.mul(texel, 2));
        let sum = b.add(product, green);
        let sum = b.mul(sum, width);
        b.store(place, sum);
        b.write_texel(picture, at, doubled);
    })
}

/// One of four textures, by an index that differs between pixels.
fn texture_array_shader() -> Module {
    shader(ShaderStage::Fragment, |b| {
        let (ty, sampler) = (b.texture_type(Dimension::D2), b.sampler("nearest", Binding::new(1, 0)));
        let textures = b.texture("tiles", Binding::new(0, 0).array(4), Dimension::D2);
        let (which, colour, uv) =
            (b.stage_input("which", 0, Type::I32), b.stage_output("colour", 0, VEC4), b.zero(VEC2));
        let which = b.load(Type::I32, which);
        let texture = b.with(spvisel::builder::Flag::NonUniform).element(ty, textures, which);
        let texture = b.load(ty, texture);
        let texel = b.sample_level(texture, sampler, uv, 0);
        b.store(colour, texel);
    })
}

#[test]
fn reflection_lists_the_resources() {
    let reflection = compile(&compute_shader(), ENV).reflection();
    let main = reflection.entry_point("main").unwrap();
    let bindings: Vec<_> = main.bindings.iter().map(|binding| (binding.name.as_str(), binding.binding)).collect();
    assert_eq!(bindings, [("sums", 0), ("settings", 1), ("picture", 2)]);
    assert_eq!((main.workgroup_size, main.push_constant_size), (Some([2, 1, 1]), 4));
}

#[test]
fn a_shader_cannot_compile_for_opencl() {
    let error = super::compiler("opencl3.0").compile(vertex_shader()).unwrap_err();
    assert!(error.message().contains("is a shader, which opencl3.0 cannot run"), "{error}");
}

#[test]
#[ignore = "needs spirv-val"]
fn shaders_are_valid_for_every_version() {
    for env in ["vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"] {
        for module in [vertex_shader(), fragment_shader(), compute_shader(), texture_array_shader()] {
            validate(&compile(&module, env), env);
        }
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn a_compute_shader_uses_every_kind_of_resource() {
    let picture = Image { width: 2, height: 1, format: Format::Rgba32Int, texels: bytes(&[1, -2, 3, 4, 5, 6, 7, 8]) };
    let args =
        vec![Arg::Buffer(bytes(&[0, 0])), Arg::Buffer(bytes(&[9, 10])), Arg::Image(picture), Arg::Value(bytes(&[3]))];
    let mut launch = Launch::new("main", &[2], args);
    run_on_driver(&compute_shader(), ENV, &mut launch);
    assert_eq!(launch.args[0].bytes(), bytes(&[56, 72]));
    assert_eq!(launch.args[2].bytes(), bytes(&[2, -4, 6, 8, 10, 12, 14, 16]));
}
