//! Descriptors as values: picked from arrays, carried round loops, and passed to functions.

use ash::vk;
use spvisel::Options;
use spvisel::builder::{Binding, Builder, Dimension, Hit, Layout, MatrixOrder, ShaderStage, Space, Type};

use super::gpu::{Gpu, Resource, bytes};
use super::rays::{obstacles, results, upward_ray};
use super::{IVEC2, VEC2, VEC4, build_with, compile, get, put, shader};

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn each_invocation_has_its_own_material_and_swaps_its_textures() {
    let compute = shader(ShaderStage::Compute([4, 1, 1]), |b| {
        let results = results(b);
        let turn = b.matrix_type(VEC2, 2);
        let weights = b.array_type(Type::F32, 2);
        let material = b.named_struct_type("Material", &[("turn", turn), ("weights", weights)]);
        let laid_out = b.laid_out(material, Layout::Std140, MatrixOrder::RowMajor);
        let materials = b.uniform_buffer("materials", Binding::new(0, 1).array(2), laid_out);
        let own = b.global_id(0);
        let odd = b.and(own, 1);
        let chosen = b.descriptor_at(materials, odd);
        let place = b.member(material, chosen, 0);
        let turn = b.load(turn, place);
        let column = b.extract(turn, 1);
        let place = b.member(material, chosen, 1);
        let weight = get(b, Type::F32, place, 1);

        let [front, back] = [("front", 2), ("back", 3)].map(|(name, binding)| {
            let texture = b.texture(name, Binding::new(0, binding), Dimension::D2);
            let texture = b.load_descriptor(texture);
            b.variable(texture.ty(), texture)
        });
        let left = b.variable(Type::I32, own);
        b.begin_loop();
        let count = b.get(left);
        let goes_on = b.icmp_ne(count, 0);
        b.loop_while(goes_on);
        let [first, second] = [front, back].map(|texture| b.get(texture));
        b.set(front, second);
        b.set(back, first);
        let count = b.sub(count, 1);
        b.set(left, count);
        b.end_loop();
        let texture = b.get(front);
        let corner = b.zero(IVEC2);
        let texel = b.read_texel(texture, corner);

        let found = [b.extract(column, 0), b.extract(column, 1), weight, b.extract(texel, 0)];
        let found = b.construct(VEC4, &found);
        put(b, results, own, found);
    });
    let gpu = Gpu::open(&[&compute]);
    let results = gpu.buffer(&[0; 64]);
    let material = |from: u8| Resource::Buffer(gpu.buffer(&bytes(&Vec::from_iter((from..from + 16).map(f32::from)))));
    let texture = |texel| Resource::Image(gpu.image(vk::Format::R32_SFLOAT, 1, &[&bytes(&[texel])]));
    let resources = [
        ("results", Resource::Buffer(results)),
        ("materials", material(0)),
        ("materials", material(100)),
        ("front", texture(7.0)),
        ("back", texture(8.0)),
    ];
    gpu.dispatch(&compute, &resources, [4, 1]);
    assert_eq!(results.read(), bytes(&[1.0, 5.0, 12.0, 7.0, 101.0, 105.0, 112.0, 8.0].repeat(2)));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn scenes_and_queries_are_arguments() {
    // Commits the first triangle, and goes no further.
    let helper = |b: &mut Builder| {
        let scenes = b.acceleration_structure("scenes", Binding::new(0, 1).array(2));
        let query = b.ray_query_type();
        let query = b.global_variable("query", query, Space::Private, None);
        let scene = b.descriptor_type(scenes);
        let search = b.declare_function("search", &[scene, query.ty(), Type::I32], Type::F32);
        b.begin_function(search);
        let [scene, own_query, mask] = [0, 1, 2].map(|index| b.param(index));
        let x = b.zero(Type::I32);
        let ray = upward_ray(b, x).range(0, 3).cull_mask(mask);
        b.ray_query_initialize(own_query, scene, ray);
        let distance = b.variable(Type::F32, -1);
        let has_candidate = b.ray_query_proceed(own_query);
        b.begin_if(has_candidate);
        b.ray_query_confirm(own_query);
        b.ray_query_terminate(own_query);
        let found = b.committed_hit(own_query, Hit::Distance);
        b.set(distance, found);
        b.end_if();
        let distance = b.get(distance);
        b.ret(distance);
        b.end_function();
        (scenes, query, search)
    };
    let module = build_with(ShaderStage::Compute([2, 1, 1]), helper, |b, (scenes, query, search)| {
        let results = results(b);
        let own = b.global_id(0);
        let scene = b.descriptor_at(scenes, own);
        let distance = b.call(search, &[scene, query, own]);
        let distance = b.splat(distance, 4);
        put(b, results, own, distance);
    });
    let compute = compile(module, Options::new());
    let gpu = Gpu::open(&[&compute]);
    let results = gpu.buffer(&[0; 32]);
    let scene = || ("scenes", Resource::Scene(obstacles(&gpu).0));
    gpu.dispatch(&compute, &[("results", Resource::Buffer(results)), scene(), scene()], [2, 1]);
    assert_eq!(results.read(), bytes([[-1.0; 4], [2.0; 4]].as_flattened()));
}
