//! The scene with a shadow map: from vertex shaders, from mesh shaders, and through wgpu.

use std::process::Command;

use ash::vk;
use spvisel::builder::{Binding, Builder, Dimension, Primitive, Sampling, ShaderStage, Texel, Type};
use spvisel::{Options, Output};

use super::gpu::{Draw, Gpu, Resource, bytes};
use super::scene::{self, AMBIENT, SHADOW_SIZE, SIZE, Settings, Shared, TRIANGLES};
use super::{VEC2, VEC3, VEC4, build, compile, get, put, shader, vector};

const ATTRIBUTES: [(&str, Type); 3] = [("position", VEC3), ("normal", VEC3), ("uv", VEC2)];

fn vertex_shader(b: &mut Builder, view: Settings) {
    let shared = Shared::declare(b);
    for (location, (name, ty)) in (0..).zip(ATTRIBUTES) {
        let input = b.stage_input(name, location, ty);
        let output = b.stage_output(name, location, ty);
        let value = b.load(ty, input);
        b.store(output, value);
        if location == 0 {
            let position = b.builtin_output("Position", VEC4);
            let clipped = shared.transform(b, view, value);
            b.store(position, clipped);
        }
    }
}

fn fragment_shader(b: &mut Builder) {
    let shared = Shared::declare(b);
    let shadows = b.typed_texture("shadows", Binding::new(0, 4), Dimension::D2, Texel::Depth);
    let comparing = b.sampler("comparing", Binding::new(0, 5));
    let colour = b.stage_output("colour", 0, VEC4);
    let [position, normal, uv] = [0, 1, 2].map(|location| {
        let (name, ty) = ATTRIBUTES[location as usize];
        let input = b.stage_input(name, location, ty);
        b.load(ty, input)
    });
    let in_map = shared.transform(b, Settings::Lookup, position);
    let at = b.shuffle(in_map, in_map, &[0, 1]);
    let depth = b.extract(in_map, 2);
    let lit = b.sample_with(shadows, comparing, at, Sampling::new().compare(depth));
    let texel = b.sample(shared.tiles, shared.nearest, uv);
    let ambient = b.constant(Type::F32, AMBIENT);
    let shaded = shared.shade(b, texel, normal, lit, ambient);
    b.store(colour, shaded);
}

/// Each work-group takes half of the squares, and launches a mesh shader for each of its triangles.
fn task_shader(b: &mut Builder) {
    let firsts = b.array_type(Type::I32, 7);
    let payload = b.task_payload("firsts", firsts);
    let own = b.local_id(0);
    let triangle = b.global_id(0);
    let first = b.mul(triangle, 3);
    put(b, payload, own, first);
    b.workgroup_barrier();
    b.emit_mesh_tasks(7, 1, 1, Some(payload));
}

/// Each invocation makes one vertex.
fn mesh_shader(b: &mut Builder, view: Settings) {
    let shared = Shared::declare(b);
    let firsts = b.array_type(Type::I32, 7);
    let payload = b.task_payload("firsts", firsts);
    b.set_mesh_outputs(3, 1);
    let own = b.local_id(0);
    let group = b.group_id(0);
    let first = get(b, Type::I32, payload, group);
    let index = b.add(first, own);
    let vertex = shared.vertex(b, index);
    for (location, (name, ty)) in (0..).zip(ATTRIBUTES) {
        let all = b.array_type(ty, 3);
        let output = b.stage_output(name, location, all);
        put(b, output, own, vertex[location as usize]);
    }
    let positions = b.array_type(VEC4, 3);
    let positions = b.builtin_output("Position", positions);
    let clipped = shared.transform(b, view, vertex[0]);
    put(b, positions, own, clipped);

    let is_first = b.icmp_eq(own, 0);
    b.begin_if(is_first);
    let corners = vector(b, Type::I32, [0, 1, 2]);
    let triangles = b.array_type(corners.ty(), 1);
    let triangles = b.builtin_output("PrimitiveTriangleIndicesEXT", triangles);
    put(b, triangles, 0, corners);
    b.end_if();
}

/// Draws the shadow map with `from_light`, and then the picture with `from_camera`.
fn draw(from_light: &[&Output], from_camera: &[&Output], count: u32) -> Vec<[u8; 4]> {
    let fragment = shader(ShaderStage::Fragment, fragment_shader);
    let shaders = &[from_camera, &[&fragment]].concat();
    let gpu = Gpu::open(shaders);
    let shadows = gpu.image(vk::Format::D32_SFLOAT, SHADOW_SIZE, &[]);
    let mut resources = Shared::resources(&gpu);
    resources.extend([("shadows", Resource::Image(shadows)), ("comparing", Resource::Sampler(gpu.sampler(true)))]);
    let vertices = Some(gpu.buffer(&bytes(scene::vertices().as_flattened())));
    let first =
        Draw { shaders: from_light, resources: &resources, colour: None, depth: Some(shadows), vertices, count };
    gpu.draw(&first);
    let colour = gpu.image(vk::Format::R8G8B8A8_UNORM, SIZE, &[]);
    let depth = gpu.image(vk::Format::D32_SFLOAT, SIZE, &[]);
    gpu.draw(&Draw { shaders, colour: Some(colour), depth: Some(depth), ..first });
    gpu.read(colour)
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn vertex_and_mesh_shaders_draw_the_same_lit_scene() {
    let views = [Settings::Light, Settings::Camera];
    let [light, camera] = views.map(|view| shader(ShaderStage::Vertex, |b| vertex_shader(b, view)));
    let by_vertices = draw(&[&light], &[&camera], 3 * TRIANGLES);
    scene::check("vertex_shader", &by_vertices);

    let task = shader(ShaderStage::Task([7, 1, 1]), task_shader);
    let stage = ShaderStage::Mesh([3, 1, 1], Primitive::Triangles, 3, 1);
    let [light, camera] = views.map(|view| shader(stage, |b| mesh_shader(b, view)));
    let by_meshes = draw(&[&task, &light], &[&task, &camera], TRIANGLES / 7);
    scene::check("mesh_shader", &by_meshes);
    assert!(by_meshes == by_vertices);
}

#[test]
#[ignore = "needs a Vulkan driver, and in WGPU_PYTHON a Python that has wgpu"]
fn wgpu_draws_the_lit_scene() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, contents: &[u8]| std::fs::write(folder.path().join(name), contents).unwrap();
    let modules = [
        ("light", build(ShaderStage::Vertex, |b| vertex_shader(b, Settings::Light))),
        ("camera", build(ShaderStage::Vertex, |b| vertex_shader(b, Settings::Camera))),
        ("fragment", build(ShaderStage::Fragment, fragment_shader)),
    ];
    for (name, module) in modules {
        let output = compile(module, Options::new().device_profile("webgpu"));
        write(&format!("{name}.spv"), &output.to_bytes());
        write(&format!("{name}.json"), output.reflection().to_json().as_bytes());
    }
    write("vertices", &bytes(scene::vertices().as_flattened()));
    write("settings", &scene::settings(-1.0));
    write("tiles", scene::texels().as_flattened());
    let mut python = Command::new(std::env::var_os("WGPU_PYTHON").expect("this test needs WGPU_PYTHON"));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/graphics/draw_with_wgpu.py"));
    let ran = python.args([SIZE, SHADOW_SIZE].map(|size| size.to_string())).current_dir(&folder).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    scene::check("wgpu", ran.stdout.as_chunks().0);
}
