//! A misuse is an error at the caller's line, in the Builder's terms.

use spvisel::builder::ShaderStage::{self, *};
use spvisel::builder::{Access, Atomic, Binding, Builder, Derivative, Dimension, Primitive, Qualifier, Ray, RayFlag};
use spvisel::builder::{Sampling, Type, Value};
use spvisel::{Compiler, Options};

use super::{IVEC2, VEC2, VEC3, VEC4, build, build_with};

const AT: Binding = Binding::next_in(0);

/// Checks that `misuse` is refused for `cause`, at a line of the call of this function.
#[track_caller]
fn refused<T>(stage: ShaderStage, cause: &str, misuse: impl FnOnce(&mut Builder) -> T) {
    let module = build(stage, |b| _ = misuse(b));
    let error = module.and_then(|module| Compiler::new(Options::new())?.compile(module)).unwrap_err();
    let caller = std::panic::Location::caller();
    assert!(error.message().contains(cause), "{error}");
    let place = error.place().unwrap();
    assert!(place.file == caller.file() && (caller.line()..caller.line() + 5).contains(&place.line), "{error}");
}

#[track_caller]
fn sampled(stage: ShaderStage, cause: &str, misuse: impl FnOnce(&mut Builder, [Value; 3]) -> Value) {
    refused(stage, cause, |b| {
        let operands = [b.texture("t", AT, Dimension::D2), b.sampler("s", AT), b.zero(VEC2)];
        misuse(b, operands)
    });
}

#[track_caller]
fn stored<T>(format: &str, access: Access, cause: &str, misuse: impl FnOnce(&mut Builder, Value, Value) -> T) {
    refused(Fragment, cause, |b| {
        let image = b.storage_image("i", AT, Dimension::D2, format, access);
        let at = b.zero(IVEC2);
        misuse(b, image, at)
    });
}

#[track_caller]
fn traced<T>(stage: ShaderStage, cause: &str, misuse: impl FnOnce(&mut Builder, Value, Ray) -> T) {
    refused(stage, cause, |b| {
        let world = b.acceleration_structure("world", AT);
        let point = b.zero(VEC3);
        misuse(b, world, Ray::new(point, point))
    });
}

#[test]
fn a_method_of_another_stage() {
    refused(Vertex, "`discard` is for `Fragment` shaders, and `main` is a `Vertex` entry point", |b| b.discard());
    refused(Vertex, "`write_depth` is for `Fragment`", |b| b.write_depth(0.5));
    refused(Fragment, "`emit_vertex` is for `Geometry`", |b| b.emit_vertex());
    refused(Fragment, "`set_mesh_outputs` is for `Mesh`", |b| b.set_mesh_outputs(1, 1));
    refused(Miss, "`ignore_intersection` is for `AnyHit`", |b| b.ignore_intersection());
    sampled(Vertex, "give it a level or a gradient", |b, [t, s, at]| b.sample(t, s, at));
    sampled(Compute([1; 3]), "`ddx` compares neighbouring pixels", |b, [.., at]| b.ddx(at, Derivative::Fine));
}

#[test]
fn a_helper_is_blamed_for_the_entry_point_that_calls_it() {
    let helper = |b: &mut Builder| {
        let helper = b.declare_function("helper", &[], Type::VOID);
        b.begin_function(helper);
        b.discard();
        b.ret_void();
        b.end_function();
        helper
    };
    assert!(build_with(Fragment, helper, |b, helper| _ = b.call(helper, &[])).is_ok());
    let error = build_with(Vertex, helper, |b, helper| _ = b.call(helper, &[])).unwrap_err();
    assert_eq!(error.place().unwrap().line, line!() - 7, "{error}");
}

#[test]
fn images_that_do_not_suit() {
    let how = Sampling::new();
    sampled(Fragment, "choose one of", |b, [t, s, at]| b.sample_with(t, s, at, how.bias(1).level(1)));
    sampled(Fragment, "needs 2 numbers, not 1", |b, [t, s, at]| b.sample_with(t, s, at, how.offset(&[1])));
    sampled(Fragment, "must be `f32`, not `<2 x f32>`", |b, [t, s, at]| b.sample_with(t, s, at, how.compare(at)));
    sampled(Fragment, "takes no bias", |b, [t, s, at]| b.gather(t, s, at, 0, how.bias(1)));
    sampled(Fragment, "the channels are 0 to 3", |b, [t, s, at]| b.gather(t, s, at, 4, how));
    sampled(Fragment, "a texture and a sampler", |b, [t, _, at]| b.sample(t, t, at));
    sampled(Fragment, "needs a `storage_image`", |b, [t, _, at]| b.image_atomic(t, at, Atomic::Add, 1));
    sampled(Fragment, "`Binding::array`", |b, [t, ..]| b.descriptor_at(t, 0));
    stored("Rgba8ui", Access::ReadWrite, "whose format is `R32ui`", |b, i, at| b.image_atomic(i, at, Atomic::Add, 1));
    stored("R32f", Access::ReadWrite, "has the atomics `Add`", |b, i, at| b.image_atomic(i, at, Atomic::Xor, 1));
    stored("R32ui", Access::Read, "`Access::Read`", |b, i, at| b.image_atomic(i, at, Atomic::Add, 1));
    stored("R32ui", Access::Write, "`Access::Write`", |b, i, at| b.read_texel(i, at));
    stored("R32ui", Access::Read, "has no levels", |b, i, _| b.image_levels(i));
}

#[test]
fn rays_that_do_not_add_up() {
    let both = |ray: Ray| ray.with(RayFlag::Opaque).with(RayFlag::CullOpaque);
    traced(Fragment, "both `Opaque` and `CullOpaque`", |b, world, ray| b.ray_query(world, both(ray)));
    traced(Fragment, "an address from `ray_query`", |b, world, _| b.ray_query_proceed(world));
    traced(RayGeneration, "an address from `ray_payload`", |b, world, ray| b.trace_ray(world, ray, world));
    traced(Fragment, "`trace_ray` is for `RayGeneration`, `ClosestHit`, `Miss` shaders", |b, world, ray| {
        let payload = b.ray_payload("payload", VEC4);
        b.trace_ray(world, ray, payload);
    });
    refused(RayGeneration, "is for any-hit, closest-hit and miss shaders", |b| {
        let payload = b.incoming_ray_payload("payload", Type::I32);
        b.store(payload, 1);
    });
    refused(ClosestHit, "can write a hit attribute only in an intersection shader", |b| {
        let attribute = b.hit_attribute("attribute", Type::I32);
        b.store(attribute, 1);
    });
}

#[test]
fn stage_variables_that_do_not_suit() {
    let mesh = Mesh([1; 3], Primitive::Points, 2, 2);
    refused(mesh, "gives 3 vertices, and the shader declares 2 at most", |b| b.set_mesh_outputs(3, 1));
    refused(mesh, "once for each vertex, so it is an array, not `i32`", |b| {
        let output = b.stage_output("output", 0, Type::I32);
        b.store(output, 1);
    });
    refused(Vertex, "only integers", |b| {
        let input = b.stage_input("input", 0, VEC2);
        b.qualify(input, Qualifier::Signed)
    });
    refused(Fragment, "FragCoord must be `f32` with 4 lanes, not `f32`", |b| {
        let wrong = b.builtin("FragCoord", Type::F32);
        b.write_depth(wrong);
    });
}
