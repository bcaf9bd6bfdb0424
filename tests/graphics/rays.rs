//! Ray queries and ray pipelines.

use ash::vk;
use spvisel::Options;
use spvisel::builder::{Access, Binding, Builder, Dimension, Hit, Ray, RayFlag, ShaderStage, Space, Type, Value};

use super::gpu::{Geometry, Gpu, Image, Instance, Resource, bytes};
use super::scene::{self, AMBIENT, SIZE, Settings, Shared};
use super::{IVEC2, VEC2, VEC3, VEC4, build_with, compile, get, put, shader, vector, widen};

fn world(b: &mut Builder) -> Value {
    b.acceleration_structure("world", Binding::new(0, 4))
}

fn picture(b: &mut Builder) -> Value {
    b.storage_image("picture", Binding::new(0, 5), Dimension::D2, "Rgba8", Access::Write)
}

fn xy_of(b: &mut Builder, builtin: &str) -> Value {
    let all = b.builtin(builtin, Type::I32.vector(3));
    b.shuffle(all, all, &[0, 1])
}

fn camera_ray(b: &mut Builder, shared: Shared, pixel: Value) -> Ray {
    let camera = shared.setting(b, Settings::Camera);
    let to_world = b.inverse(camera);
    let at = b.uitofp(VEC2, pixel);
    let at = b.fmuladd(at, 2.0 / SIZE as f32, 1.0 / SIZE as f32 - 1.0);
    let [near, far] = [0.0, 1.0].map(|depth| {
        let clipped = widen(b, at, [depth, 1.0]);
        let point = b.matrix_multiply(to_world, clipped);
        let xyz = b.shuffle(point, point, &[0, 1, 2]);
        let w = b.shuffle(point, point, &[3, 3, 3]);
        b.fdiv(xyz, w)
    });
    let direction = b.fsub(far, near);
    Ray::new(near, direction).range(0, 1)
}

/// The ray from a hit to the light, the texel there, and the normal.
fn surface(b: &mut Builder, shared: Shared, triangle: Value, weights: Value) -> (Ray, Value, Value) {
    let first = b.mul(triangle, 3);
    let corners = [0, 1, 2].map(|corner| {
        let index = b.add(first, corner);
        shared.vertex(b, index)
    });
    let [position, normal, uv] = [0, 1, 2].map(|attribute| {
        let start = corners[0][attribute];
        (0..2).fold(start, |sum, edge| {
            let step = b.fsub(corners[edge as usize + 1][attribute], start);
            let weight = b.extract(weights, edge);
            let weight = b.splat(weight, start.ty().lanes().unwrap());
            b.fmuladd(step, weight, sum)
        })
    });
    let to_light = shared.setting(b, Settings::ToLight);
    let ray = Ray::new(position, to_light).range(0.001, 100).with(RayFlag::TerminateOnFirstHit);
    (ray, b.sample_level(shared.tiles, shared.nearest, uv, 0), normal)
}

/// The resources of the scene, and the picture among them.
fn upload(gpu: &Gpu) -> (Vec<(&'static str, Resource)>, Image) {
    let points: Vec<f32> = scene::vertices().iter().flat_map(|vertex| vertex[..3].to_vec()).collect();
    let all = Instance { geometry: Geometry::Triangles(&points), is_opaque: true, translation: [0.0; 3], hit_group: 0 };
    let picture = gpu.image(vk::Format::R8G8B8A8_UNORM, SIZE, &[]);
    let mut resources = Shared::resources(gpu);
    resources.extend([("world", Resource::Scene(gpu.scene(&[all]).0)), ("picture", Resource::Image(picture))]);
    (resources, picture)
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn ray_queries_draw_the_scene() {
    let helper = |b: &mut Builder| {
        let hits = b.declare_function("hits", &[Type::pointer(Space::Function)], Type::BOOL);
        b.begin_function(hits);
        let query = b.param(0);
        b.ray_query_proceed(query);
        let kind = b.committed_hit(query, Hit::Kind);
        let has_hit = b.icmp_ne(kind, 0);
        b.ret(has_hit);
        b.end_function();
        hits
    };
    let module = build_with(ShaderStage::Compute([8, 8, 1]), helper, |b, hits| {
        let shared = Shared::declare(b);
        let world = world(b);
        let picture = picture(b);
        let pixel = xy_of(b, "GlobalInvocationId");
        let ray = camera_ray(b, shared, pixel);
        let query = b.ray_query(world, ray);
        let colour = b.variable(VEC4, 0);
        let has_hit = b.call(hits, &[query]);
        b.begin_if(has_hit);
        let triangle = b.committed_hit(query, Hit::PrimitiveIndex);
        let weights = b.committed_hit(query, Hit::Barycentrics);
        let (to_light, texel, normal) = surface(b, shared, triangle, weights);
        let shadow = b.ray_query(world, to_light);
        let is_hidden = b.call(hits, &[shadow]);
        let lit = b.select(is_hidden, 0.0f32, 1.0f32);
        let ambient = b.constant(Type::F32, AMBIENT);
        let shaded = shared.shade(b, texel, normal, lit, ambient);
        b.set(colour, shaded);
        b.end_if();
        let colour = b.get(colour);
        b.write_texel(picture, pixel, colour);
    });
    let compute = compile(module, Options::new());
    let gpu = Gpu::open(&[&compute]);
    let (resources, picture) = upload(&gpu);
    gpu.dispatch(&compute, &resources, [SIZE; 2]);
    scene::check("ray_queries", &gpu.read(picture));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_ray_pipeline_draws_the_scene() {
    let generation = shader(ShaderStage::RayGeneration, |b| {
        let shared = Shared::declare(b);
        let world = world(b);
        let picture = picture(b);
        let payload = b.ray_payload("colour", VEC4);
        let pixel = xy_of(b, "LaunchIdKHR");
        let ray = camera_ray(b, shared, pixel);
        b.trace_ray(world, ray, payload);
        let colour = b.load(VEC4, payload);
        b.write_texel(picture, pixel, colour);
    });
    let background = shader(ShaderStage::Miss, |b| {
        let colour = b.incoming_ray_payload("colour", VEC4);
        let nothing = b.zero(VEC4);
        b.store(colour, nothing);
    });
    let daylight = shader(ShaderStage::Miss, |b| {
        let is_lit = b.incoming_ray_payload("is_lit", Type::BOOL);
        b.store(is_lit, true);
    });
    let ambient = shader(ShaderStage::Callable, |b| {
        let record = b.shader_record("record", Type::F32);
        let answer = b.incoming_callable_data("ambient", Type::F32);
        let ambient = b.load(Type::F32, record);
        b.store(answer, ambient);
    });
    let hit = shader(ShaderStage::ClosestHit, |b| {
        let shared = Shared::declare(b);
        let world = world(b);
        let colour = b.incoming_ray_payload("colour", VEC4);
        let weights = b.hit_attribute("weights", VEC2);
        let is_lit = b.ray_payload("is_lit", Type::BOOL);
        let ambient = b.callable_data("ambient", Type::F32);
        let triangle = b.builtin("PrimitiveId", Type::I32);
        let weights = b.load(VEC2, weights);
        let (to_light, texel, normal) = surface(b, shared, triangle, weights);
        b.store(is_lit, false);
        b.trace_ray(world, to_light.with(RayFlag::SkipClosestHitShader).miss_shader(1), is_lit);
        let is_lit = b.load(Type::BOOL, is_lit);
        let lit = b.uitofp(Type::F32, is_lit);
        b.execute_callable(0, ambient);
        let ambient = b.load(Type::F32, ambient);
        let shaded = shared.shade(b, texel, normal, lit, ambient);
        b.store(colour, shaded);
    });
    let gpu = Gpu::open(&[&generation, &background, &daylight, &ambient, &hit]);
    let (resources, picture) = upload(&gpu);
    let record = bytes(&[AMBIENT]);
    let groups: [(&[_], &[u8]); 5] =
        [(&[&generation], &[]), (&[&background], &[]), (&[&daylight], &[]), (&[&hit], &[]), (&[&ambient], &record)];
    gpu.trace(&groups, &resources, SIZE);
    scene::check("ray_pipeline", &gpu.read(picture));
}

/// Rays go up the z axis from `x = 0` and `x = 1`. At 2 is a triangle that only the second may hit, and from 4 to 6 a
/// box, which holds a wall half way.
pub fn obstacles(gpu: &Gpu) -> (vk::AccelerationStructureKHR, u64) {
    let triangle = Geometry::Triangles(&[-9.0, -9.0, 0.0, 9.0, -9.0, 0.0, 0.0, 9.0, 0.0]);
    let walled = Geometry::Box([-9.0, -9.0, -1.0, 9.0, 9.0, 1.0]);
    gpu.scene(&[
        Instance { geometry: triangle, is_opaque: false, translation: [0.0, 0.0, 2.0], hit_group: 0 },
        Instance { geometry: walled, is_opaque: true, translation: [0.0, 0.0, 5.0], hit_group: 1 },
    ])
}

/// For each ray: the distance, the custom index, and how far the instance has been moved.
const FOUND: [f32; 8] = [5.0, 11.0, 5.0, 0.0, 2.0, 10.0, 2.0, 0.0];

pub fn upward_ray(b: &mut Builder, x: Value) -> Ray {
    let x = b.uitofp(Type::F32, x);
    let origin = b.zero(VEC3);
    let origin = b.insert(origin, 0, x);
    Ray::new(origin, vector(b, Type::F32, [0, 0, 1]))
}

fn summary(b: &mut Builder, distance: Value, custom_index: Value, transform: Value) -> Value {
    let custom_index = b.uitofp(Type::F32, custom_index);
    let translation = b.extract(transform, 3);
    let moved = b.extract(translation, 2);
    let nothing = b.zero(Type::F32);
    b.construct(VEC4, &[distance, custom_index, moved, nothing])
}

fn distance_to_wall(b: &mut Builder, origin: Value) -> Value {
    let z = b.extract(origin, 2);
    b.fneg(z)
}

pub fn results(b: &mut Builder) -> Value {
    let list = b.runtime_array_type(VEC4);
    b.storage_buffer("results", Binding::new(0, 0), list, Access::Write)
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_query_that_is_chosen_at_run_time_judges_its_candidates() {
    let compute = shader(ShaderStage::Compute([2, 1, 1]), |b| {
        let results = results(b);
        let address = b.uniform_buffer("address", Binding::new(0, 1), IVEC2);
        let address = b.load(IVEC2, address);
        let world = b.acceleration_structure_at(address);
        let x = b.global_id(0);
        let is_second = b.icmp_eq(x, 1);
        let ty = b.ray_query_type();
        let [first, second] = [b.alloca(ty), b.alloca(ty)];
        let query = b.select(is_second, second, first);
        let ray = upward_ray(b, x);
        b.ray_query_initialize(query, world, ray);

        b.begin_loop();
        let has_candidate = b.ray_query_proceed(query);
        b.loop_while(has_candidate);
        let kind = b.candidate_hit(query, Hit::Kind);
        let is_box = b.icmp_eq(kind, 1);
        b.begin_if(is_box);
        let origin = b.candidate_hit(query, Hit::ObjectRayOrigin);
        let distance = distance_to_wall(b, origin);
        let kind = b.committed_hit(query, Hit::Kind);
        let is_nearest = b.icmp_eq(kind, 0);
        b.begin_if(is_nearest);
        b.ray_query_generate(query, distance);
        b.end_if();
        b.begin_else();
        b.begin_if(is_second);
        b.ray_query_confirm(query);
        b.end_if();
        b.end_if();
        b.end_loop();

        let facts = [Hit::Distance, Hit::InstanceCustomIndex, Hit::ObjectToWorld];
        let [distance, custom_index, transform] = facts.map(|fact| b.committed_hit(query, fact));
        let found = summary(b, distance, custom_index, transform);
        put(b, results, x, found);
    });
    let gpu = Gpu::open(&[&compute]);
    let results = gpu.buffer(&[0; 32]);
    let address = gpu.buffer(&obstacles(&gpu).1.to_le_bytes());
    gpu.dispatch(&compute, &[("results", Resource::Buffer(results)), ("address", Resource::Buffer(address))], [2, 1]);
    assert_eq!(results.read(), bytes(&FOUND));
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn any_hit_and_intersection_shaders_judge_the_hits() {
    let generation = shader(ShaderStage::RayGeneration, |b| {
        let results = results(b);
        let world = world(b);
        let payload = b.ray_payload("found", VEC4);
        let pixel = xy_of(b, "LaunchIdKHR");
        let [x, y] = [0, 1].map(|lane| b.extract(pixel, lane));
        let ray = upward_ray(b, x);
        b.trace_ray(world, ray, payload);
        let found = get(b, VEC4, payload, 0);
        let index = b.mul(y, 2);
        let index = b.add(index, x);
        put(b, results, index, found);
    });
    let miss = shader(ShaderStage::Miss, |_| {});
    let any_hit = shader(ShaderStage::AnyHit, |b| {
        let origin = b.builtin("WorldRayOriginKHR", VEC3);
        let x = b.extract(origin, 0);
        let is_first = b.fcmp_olt(x, 0.5);
        b.begin_if(is_first);
        b.ignore_intersection();
        b.end_if();
    });
    let intersection = shader(ShaderStage::Intersection, |b| {
        let origin = b.builtin("ObjectRayOriginKHR", VEC3);
        let distance = distance_to_wall(b, origin);
        b.report_intersection(distance, 0);
    });
    let closest = shader(ShaderStage::ClosestHit, |b| {
        let payload = b.incoming_ray_payload("found", VEC4);
        let distance = b.builtin("RayTmaxKHR", Type::F32);
        let custom_index = b.builtin("InstanceCustomIndexKHR", Type::I32);
        let transform = b.matrix_type(VEC3, 4);
        let transform = b.builtin("ObjectToWorldKHR", transform);
        let found = summary(b, distance, custom_index, transform);
        b.store(payload, found);
    });
    let gpu = Gpu::open(&[&generation, &miss, &any_hit, &intersection, &closest]);
    let results = gpu.buffer(&[0; 64]);
    let groups: [(&[_], &[u8]); 4] =
        [(&[&generation], &[]), (&[&miss], &[]), (&[&closest, &any_hit], &[]), (&[&closest, &intersection], &[])];
    gpu.trace(&groups, &[("results", Resource::Buffer(results)), ("world", Resource::Scene(obstacles(&gpu).0))], 2);
    assert_eq!(results.read(), bytes(&[FOUND, FOUND].concat()));
}
