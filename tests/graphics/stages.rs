//! What tessellation, geometry and fragment shaders do, each on a picture whose pixels are easy to tell.

use ash::vk;
use spvisel::Output;
use spvisel::builder::{Builder, Derivative, Domain, Primitive, Qualifier, ShaderStage, Spacing, Type, Value, Winding};

use super::gpu::{Draw, Gpu, bytes, words};
use super::{IVEC2, VEC2, VEC3, VEC4, get, put, save, shader, vector, widen};

const SIZE: u32 = 64;

/// The colours and the depths. Each vertex has `stride` bytes.
fn draw(name: &str, shaders: &[&Output], vertices: &[u8], stride: usize) -> (Vec<[u8; 4]>, Vec<f32>) {
    let gpu = Gpu::open(shaders);
    let colour = gpu.image(vk::Format::R8G8B8A8_UNORM, SIZE, &[]);
    let depth = gpu.image(vk::Format::D32_SFLOAT, SIZE, &[]);
    let count = (vertices.len() / stride) as u32;
    let vertices = Some(gpu.buffer(vertices));
    gpu.draw(&Draw { shaders, resources: &[], colour: Some(colour), depth: Some(depth), vertices, count });
    let pixels = gpu.read(colour);
    save(name, &pixels);
    (pixels, gpu.read(depth).into_iter().map(f32::from_le_bytes).collect())
}

/// The centre of each pixel, in clip space.
fn centres() -> impl Iterator<Item = [f32; 2]> {
    (0..SIZE * SIZE).map(|index| [index % SIZE, index / SIZE].map(|at| (2 * at + 1) as f32 / SIZE as f32 - 1.0))
}

fn set_position(b: &mut Builder, xy: Value) {
    let position = b.builtin_output("Position", VEC4);
    let xyzw = widen(b, xy, [0.0, 1.0]);
    b.store(position, xyzw);
}

/// Passes on its one attribute, which is of type `ty`.
fn passing(ty: Type) -> Output {
    shader(ShaderStage::Vertex, |b| {
        let input = b.stage_input("attribute", 0, ty);
        let output = b.stage_output("attribute", 0, ty);
        let value = b.load(ty, input);
        b.store(output, value);
    })
}

/// Paints in the red that it is given.
fn reddening() -> Output {
    shader(ShaderStage::Fragment, |b| {
        let red = b.stage_input("red", 0, Type::F32);
        b.qualify(red, Qualifier::Flat);
        let red = b.load(Type::F32, red);
        let black = vector(b, Type::F32, [0, 0, 0, 1]);
        let painted = b.insert(black, 0, red);
        let colour = b.stage_output("colour", 0, VEC4);
        b.store(colour, painted);
    })
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn tessellation_bends_a_patch_into_a_ring() {
    // The two vertices are the radii. The control shader halves them, and makes their sum the red of the patch.
    let control = shader(ShaderStage::TessellationControl(2), |b| {
        let pair = b.array_type(Type::F32, 2);
        let given = b.stage_input("radii", 0, pair);
        let halved = b.stage_output("radii", 0, pair);
        let red = b.stage_output("red", 1, Type::F32);
        b.qualify(red, Qualifier::Patch);
        let own = b.builtin("InvocationId", Type::I32);
        let radius = get(b, Type::F32, given, own);
        let radius = b.fmul(radius, 0.5);
        put(b, halved, own, radius);
        b.patch_barrier();
        let is_first = b.icmp_eq(own, 0);
        b.begin_if(is_first);
        let other = get(b, Type::F32, halved, 1);
        let sum = b.fadd(radius, other);
        b.store(red, sum);
        for (name, count) in [("TessLevelOuter", 4), ("TessLevelInner", 2)] {
            let levels = b.array_type(Type::F32, count);
            let levels = b.builtin_output(name, levels);
            let level = b.constant(Type::F32, 48);
            (0..count).for_each(|index| put(b, levels, index, level));
        }
        b.end_if();
    });
    let evaluation =
        shader(ShaderStage::TessellationEvaluation(Domain::Quads, Spacing::Equal, Winding::Clockwise), |b| {
            let pair = b.array_type(Type::F32, 2);
            let radii = b.stage_input("radii", 0, pair);
            let red = b.stage_input("red", 1, Type::F32);
            b.qualify(red, Qualifier::Patch);
            let at = b.builtin("TessCoord", VEC3);
            let [around, outwards] = [0, 1].map(|lane| b.extract(at, lane));
            let [inner, outer] = [0, 1].map(|index| get(b, Type::F32, radii, index));
            let radius = b.opencl("mix", Type::F32, &[inner, outer, outwards]);
            let radius = b.splat(radius, 2);
            let angle = b.fmul(around, std::f32::consts::TAU);
            let direction = [b.fcos(angle), b.fsin(angle)];
            let direction = b.construct(VEC2, &direction);
            let xy = b.fmul(direction, radius);
            set_position(b, xy);
            let red = b.load(Type::F32, red);
            let output = b.stage_output("red", 0, Type::F32);
            b.store(output, red);
        });
    let shaders = [&passing(Type::F32), &control, &evaluation, &reddening()];
    let (pixels, _) = draw("tessellation", &shaders, &bytes(&[0.4, 1.2]), 4);
    for ([x, y], pixel) in centres().zip(pixels) {
        let from_middle = (x.hypot(y) - 0.4).abs();
        let wanted = if from_middle < 0.2 { [204, 0, 0, 255] } else { [0; 4] };
        assert!(pixel == wanted || (from_middle - 0.2).abs() < 0.005, "{pixel:?} at {x}, {y}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_geometry_shader_makes_squares_of_points() {
    let vertex = shader(ShaderStage::Vertex, |b| {
        let quarters = b.stage_input("quarters", 0, IVEC2);
        b.qualify(quarters, Qualifier::Signed);
        let quarters = b.load(IVEC2, quarters);
        let quarters = b.sitofp(VEC2, quarters);
        let xy = b.fmul(quarters, 0.25);
        set_position(b, xy);
    });
    let geometry = shader(ShaderStage::Geometry(Primitive::Points, Primitive::Triangles, 4), |b| {
        let points = b.array_type(VEC4, 1);
        let points = b.builtin_input("Position", points);
        let centre = get(b, VEC2, points, 0);
        let number = b.builtin("PrimitiveId", Type::I32);
        let number = b.uitofp(Type::F32, number);
        let red = b.fmuladd(number, 0.8, 0.2);
        let output = b.stage_output("red", 0, Type::F32);
        for corner in [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]] {
            let corner = vector(b, Type::F32, corner);
            let xy = b.fadd(centre, corner);
            set_position(b, xy);
            b.store(output, red);
            b.emit_vertex();
        }
        b.end_primitive();
    });
    let (pixels, _) = draw("geometry", &[&vertex, &geometry, &reddening()], &words(&[-2, -1, 1, 2]), 8);
    for ([x, y], pixel) in centres().zip(pixels) {
        let is_near = |across: f32, down: f32| (x - across).abs().max((y - down).abs()) < 0.25;
        let wanted = match (is_near(-0.5, -0.25), is_near(0.25, 0.5)) {
            (true, _) => [51, 0, 0, 255],
            (_, true) => [255, 0, 0, 255],
            _ => [0; 4],
        };
        assert_eq!(pixel, wanted, "at {x}, {y}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_fragment_shader_discards_derives_and_writes_its_depth() {
    // The corners' w differs, so only an input with no perspective follows the screen.
    let vertex = shader(ShaderStage::Vertex, |b| {
        let xyw = b.stage_input("xyw", 0, VEC3);
        let xyw = b.load(VEC3, xyw);
        let xy = b.shuffle(xyw, xyw, &[0, 1]);
        let w = b.shuffle(xyw, xyw, &[2, 2, 2, 2]);
        let clipped = widen(b, xy, [0.0, 1.0]);
        let clipped = b.fmul(clipped, w);
        let position = b.builtin_output("Position", VEC4);
        b.store(position, clipped);
        let output = b.stage_output("xy", 0, VEC2);
        b.qualify(output, Qualifier::NoPerspective);
        b.store(output, xy);
    });
    let fragment = shader(ShaderStage::Fragment, |b| {
        let input = b.stage_input("xy", 0, VEC2);
        b.qualify(input, Qualifier::NoPerspective);
        let xy = b.load(VEC2, input);
        let [x, y] = [0, 1].map(|lane| b.extract(xy, lane));
        // The edge runs through quads, whose other pixels need these for their derivatives.
        let is_left = b.fcmp_olt(x, 2.0 / SIZE as f32);
        b.begin_if(is_left);
        b.discard();
        b.end_if();
        let offset = vector(b, Type::F32, [0.25, 0.0]);
        let beside = b.interpolate_at_offset(VEC2, input, offset);
        let beside = b.fsub(beside, xy);
        let steps = [b.ddx(x, Derivative::Fine), b.ddy(y, Derivative::Coarse), b.extract(beside, 0)];
        let steps = b.construct(VEC3, &steps);
        let steps = b.fmul(steps, 0.4 * SIZE as f32);
        let steps = widen(b, steps, [0.0, 1.0]);
        let colour = b.stage_output("colour", 0, VEC4);
        b.store(colour, steps);
        let depth = b.fmuladd(y, 0.25, 0.5);
        b.write_depth(depth);
    });
    // Two triangles that just cover the screen, since lavapipe gets such an input wrong where it clips.
    let corners = [[-1.0, -1.0, 1.0], [1.0, -1.0, 2.0], [-1.0, 1.0, 4.0], [1.0, 1.0, 2.0]];
    let corners = bytes([0, 1, 2, 2, 1, 3].map(|corner| corners[corner]).as_flattened());
    let (pixels, depths) = draw("fragment", &[&vertex, &fragment], &corners, 12);
    for (([x, y], pixel), depth) in centres().zip(pixels).zip(depths) {
        let (colour, wanted) = if x < 2.0 / SIZE as f32 { ([0; 4], 1.0) } else { ([204, 204, 51, 255], 0.5 + y / 4.0) };
        assert!(pixel == colour && (depth - wanted).abs() < 1e-4, "{pixel:?} and {depth} at {x}, {y}");
    }
}
