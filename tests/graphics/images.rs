//! Each way to sample, to read and to change an image.

use ash::vk;
use spvisel::Options;
use spvisel::builder::{Access, Atomic, Binding, Builder, Dimension, Sampling, ShaderStage, Texel, Type, Value};

use super::gpu::{Draw, Gpu, Image, Resource, bytes, words};
use super::{IVEC2, VEC2, VEC4, build, build_with, compile, put, shader, vector, widen};

/// Three levels. A texel of the first holds `10 * y + x`, one of the second 100 more, and the last 200.
fn pyramid(gpu: &Gpu) -> Image {
    let level = |size: u32, base: u32| -> Vec<f32> {
        (0..size * size).map(|at| (base + 10 * (at / size) + at % size) as f32).collect()
    };
    gpu.image(vk::Format::R32_SFLOAT, 4, &[&bytes(&level(4, 0)), &bytes(&level(2, 100)), &bytes(&level(1, 200))])
}

/// Stores the lanes of `values` in the buffer `results`, as floats.
fn report(b: &mut Builder, values: &[Value]) {
    let list = b.runtime_array_type(Type::F32);
    let results = b.storage_buffer("results", Binding::new(0, 9), list, Access::Write);
    let mut index = 0;
    for &value in values {
        for lane in 0..value.ty().lanes().unwrap_or(1) {
            let lane = if value.ty().lanes().is_some() { b.extract(value, lane) } else { value };
            let lane = if lane.ty().is_int() { b.sitofp(Type::F32, lane) } else { lane };
            put(b, results, index, lane);
            index += 1;
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn textures_are_sampled_gathered_and_asked() {
    let compute = shader(ShaderStage::Compute([1, 1, 1]), |b| {
        let texture = b.texture("pyramid", Binding::new(0, 0), Dimension::D2);
        let nearest = b.sampler("nearest", Binding::new(0, 1));
        let both = b.combined_texture("both", Binding::new(0, 2), Dimension::D2, Texel::Float);
        let depths = b.typed_texture("depths", Binding::new(0, 3), Dimension::D2, Texel::Depth);
        let comparing = b.sampler("comparing", Binding::new(0, 4));
        let signed = b.typed_texture("signed", Binding::new(0, 5), Dimension::D2, Texel::Signed);
        let at = vector(b, Type::F32, [0.375, 0.625]);
        let middle = b.constant(VEC2, 0.5);
        let corner = b.constant(IVEC2, 1);
        let across = vector(b, Type::F32, [0.5, 0.0]);
        let first = Sampling::new().level(0);
        let texels = [
            b.sample_level(texture, nearest, at, 0),
            b.sample_level(both, both, at, 2),
            b.sample_with(texture, nearest, at, first.offset(&[2, -1])),
            b.sample_with(texture, nearest, at, Sampling::new().gradient(across, 0)),
            b.read_texel(both, corner),
            b.read_texel_level(texture, corner, 1),
            b.read_texel(signed, corner),
        ];
        let mut values = texels.map(|texel| b.extract(texel, 0)).to_vec();
        values.extend([
            b.sample_with(depths, comparing, at, first.compare(0.5)),
            b.sample_with(depths, comparing, at, first.compare(0.7)),
            b.gather(texture, nearest, middle, 0, Sampling::new().offset(&[1, 0])),
            b.gather(depths, comparing, middle, 0, Sampling::new().compare(0.3)),
            b.image_size(texture),
            b.image_size_level(both, 1),
            b.image_levels(texture),
        ]);
        report(b, &values);
    });
    let wanted: [&[f32]; 4] = [
        &[21.0, 200.0, 13.0, 110.0, 11.0, 111.0, -4.0],
        &[1.0, 0.0],
        &[22.0, 23.0, 13.0, 12.0, 1.0, 1.0, 1.0, 0.0],
        &[4.0, 4.0, 2.0, 2.0, 3.0],
    ];
    let gpu = Gpu::open(&[&compute]);
    let pyramid = pyramid(&gpu);
    let results = gpu.buffer(&[0; 88]);
    let resources = [
        ("pyramid", Resource::Image(pyramid)),
        ("nearest", Resource::Sampler(gpu.sampler(false))),
        ("both", Resource::Combined(pyramid, gpu.sampler(false))),
        ("depths", Resource::Image(gpu.image(vk::Format::D32_SFLOAT, 2, &[&bytes(&[0.2, 0.4, 0.6, 0.8])]))),
        ("comparing", Resource::Sampler(gpu.sampler(true))),
        ("signed", Resource::Image(gpu.image(vk::Format::R32_SINT, 2, &[&words(&[-1, -2, -3, -4])]))),
        ("results", Resource::Buffer(results)),
    ];
    gpu.dispatch(&compute, &resources, [1, 1]);
    assert_eq!(results.read(), bytes(&wanted.concat()));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_fragment_shader_picks_the_level_and_the_texture() {
    let vertex = shader(ShaderStage::Vertex, |b| {
        let index = b.builtin("VertexIndex", Type::I32);
        let corner = [b.and(index, 1), b.lshr(index, 1)];
        let corner = b.construct(IVEC2, &corner);
        let corner = b.uitofp(VEC2, corner);
        let xy = b.fmuladd(corner, 4, -1);
        let xyzw = widen(b, xy, [0.0, 1.0]);
        let position = b.builtin_output("Position", VEC4);
        b.store(position, xyzw);
    });
    let fragment = shader(ShaderStage::Fragment, |b| {
        let textures = b.texture("textures", Binding::new(0, 0).array(2), Dimension::D2);
        let nearest = b.sampler("nearest", Binding::new(0, 1));
        let pixel = b.builtin("FragCoord", VEC4);
        let pixel = b.shuffle(pixel, pixel, &[0, 1]);
        let at = b.fmul(pixel, 0.25);
        let x = b.extract(pixel, 0);
        let x = b.fptoui(Type::I32, x);
        let odd = b.and(x, 1);
        let pyramid = b.descriptor_at(textures, 0);
        let either = b.descriptor_at(textures, odd);
        let sparse = b.fmul(at, 4);
        let values = [
            b.sample(pyramid, nearest, at),
            b.sample_with(pyramid, nearest, at, Sampling::new().bias(1)),
            b.sample_level(either, nearest, at, 0),
            b.query_level(pyramid, nearest, sparse),
        ];
        let values = values.map(|value| b.extract(value, 0));
        let values = b.construct(VEC4, &values);
        let values = b.fmul(values, 1.0 / 255.0);
        let colour = b.stage_output("colour", 0, VEC4);
        b.store(colour, values);
    });
    let shaders = &[&vertex, &fragment];
    let gpu = Gpu::open(shaders);
    let resources = &[
        ("textures", Resource::Image(pyramid(&gpu))),
        ("textures", Resource::Image(gpu.image(vk::Format::R32_SFLOAT, 1, &[&bytes(&[77.0])]))),
        ("nearest", Resource::Sampler(gpu.sampler(false))),
    ];
    let colour = gpu.image(vk::Format::R8G8B8A8_UNORM, 4, &[]);
    gpu.draw(&Draw { shaders, resources, colour: Some(colour), count: 3, ..Draw::default() });
    let wanted =
        |[x, y]: [u8; 2]| [10 * y + x, 100 + 10 * (y / 2) + x / 2, if x % 2 == 1 { 77 } else { 10 * y + x }, 2];
    assert_eq!(gpu.read(colour), (0..16).map(|at| wanted([at % 4, at / 4])).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn atomics_change_texels_also_through_calls_and_choices() {
    let storage = |b: &mut Builder, name, binding, format| {
        b.storage_image(name, binding, Dimension::D2, format, Access::ReadWrite)
    };
    let helper = |b: &mut Builder| {
        let counts = storage(b, "counts", Binding::new(0, 0).array(2), "R32ui");
        let image = b.descriptor_type(counts);
        let count = b.declare_function("count", &[image], Type::VOID);
        b.begin_function(count);
        let image = b.param(0);
        let first = b.zero(IVEC2);
        b.image_atomic(image, first, Atomic::Add, 1);
        b.ret_void();
        b.end_function();
        (counts, count)
    };
    let module = build_with(ShaderStage::Compute([16, 1, 1]), helper, |b, (counts, count)| {
        let signed = storage(b, "signed", Binding::new(0, 1), "R32i");
        let floats = storage(b, "floats", Binding::new(0, 2), "R32f");
        let own = b.global_id(0);
        let is_early = b.icmp_ult(own, 5);
        let index = b.zext(Type::I32, is_early);
        let chosen = b.descriptor_at(counts, index);
        b.call(count, &[chosen]);
        let number = b.sub(own, 6);
        let at = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|at| vector(b, Type::I32, at));
        b.image_atomic(signed, at[0], Atomic::Min, number);
        b.image_atomic(signed, at[1], Atomic::Max, number);
        // One invocation alone sees the zero that it replaces.
        let old = b.image_atomic_cmpxchg(signed, at[2], -7, 0);
        b.image_atomic(signed, at[3], Atomic::Sub, old);
        b.image_atomic(floats, at[0], Atomic::Add, 0.5);
    });
    let compute = compile(module, Options::new());
    let gpu = Gpu::open(&[&compute]);
    let images = [
        ("counts", gpu.image(vk::Format::R32_UINT, 1, &[&[0; 4]])),
        ("counts", gpu.image(vk::Format::R32_UINT, 1, &[&[0; 4]])),
        ("signed", gpu.image(vk::Format::R32_SINT, 2, &[&[0; 16]])),
        ("floats", gpu.image(vk::Format::R32_SFLOAT, 1, &[&[0; 4]])),
    ];
    gpu.dispatch(&compute, &images.map(|(name, image)| (name, Resource::Image(image))), [16, 1]);
    let found = images.map(|(_, image)| gpu.read(image).concat());
    assert_eq!(found, [words(&[11]), words(&[5]), words(&[-6, 9, -7, 7 * 15]), bytes(&[8.0])]);
}

#[test]
#[ignore = "needs spirv-val"]
fn every_shape_of_image_is_valid_for_every_version() {
    use Dimension::*;
    let module = || {
        build(ShaderStage::Fragment, |b| {
            let sampler = b.sampler("sampler", Binding::next_in(0));
            let mut values = Vec::new();
            let point = |b: &mut Builder, ty: Type, lanes| b.zero(if lanes == 1 { ty } else { ty.vector(lanes) });
            for (dimension, lanes) in [(D1, 1), (D2, 2), (D3, 3), (Cube, 3), (D1Array, 2), (D2Array, 3), (CubeArray, 4)]
            {
                let texture = b.typed_texture("texture", Binding::next_in(0), dimension, Texel::Unsigned);
                let image = b.storage_image("image", Binding::next_in(0), dimension, "R32i", Access::ReadWrite);
                let at = point(b, Type::F32, lanes);
                let texel = point(b, Type::I32, lanes.min(3));
                values.push(b.sample_with(texture, sampler, at, Sampling::new().gradient(0, 0).min_level(1)));
                values.extend([
                    b.image_size(texture),
                    b.image_size(image),
                    b.image_atomic(image, texel, Atomic::Xor, 1),
                ]);
            }
            for (dimension, lanes) in [(D2Multisampled, 2), (D2MultisampledArray, 3)] {
                let texture = b.texture("texture", Binding::next_in(0), dimension);
                let texel = point(b, Type::I32, lanes);
                values.extend([b.read_sample(texture, texel, 1), b.image_size(texture), b.image_samples(texture)]);
            }
            let row = b.texture("row", Binding::next_in(0), Buffer);
            let first = b.zero(Type::I32);
            let attachment = b.input_attachment("attachment", Binding::next_in(0), 0, Texel::Signed);
            values.extend([b.read_texel(row, first), b.image_size(row), b.read_attachment(attachment)]);
            let input = b.stage_input("input", 0, VEC2);
            let is_helper = b.is_helper_invocation();
            values.extend([b.interpolate_at_centroid(VEC2, input), b.interpolate_at_sample(Type::F32, input, 1)]);
            values.push(b.zext(Type::I32, is_helper));
            report(b, &values);
        })
    };
    for env in ["vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"] {
        let output = compile(module(), Options::new().target_env(env));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, output.to_bytes()).unwrap();
        let verdict =
            std::process::Command::new("spirv-val").args(["--target-env", env]).arg(file.path()).output().unwrap();
        assert!(verdict.status.success(), "{}", String::from_utf8_lossy(&verdict.stderr));
    }
}
