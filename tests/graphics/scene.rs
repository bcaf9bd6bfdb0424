//! A chequered cube that casts a shadow on a chequered floor: its data, how shaders read that, and how it should look.

use std::array::from_fn;

use ash::vk;
use spvisel::builder::{Access, Binding, Builder, Dimension, Layout, MatrixOrder, Type, Value};

use super::gpu::{Gpu, Resource, bytes};
use super::{VEC2, VEC3, VEC4, get, save, widen};

pub const SIZE: u32 = 192;
pub const SHADOW_SIZE: u32 = 1024;
pub const TRIANGLES: u32 = 14;
pub const AMBIENT: f32 = 0.25;
const EYE: Point = [3.0, 3.0, 4.0];
const ZOOM: f32 = 2.0;

type Point = [f32; 3];

fn dot(a: Point, b: Point) -> f32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

/// `a + scale * b`.
fn along(a: Point, scale: f32, b: Point) -> Point {
    from_fn(|axis| a[axis] + scale * b[axis])
}

fn unit(a: Point) -> Point {
    a.map(|lane| lane / dot(a, a).sqrt())
}

fn to_light() -> Point {
    unit([-0.6, 1.0, 0.5])
}

/// Right, down and forward, for one who looks along `direction`.
fn axes(direction: Point) -> [Point; 3] {
    let forward = unit(direction);
    let right = unit(cross(forward, [0.0, 1.0, 0.0]));
    [right, cross(forward, right), forward]
}

fn camera_axes() -> [Point; 3] {
    axes(along([0.0, 0.2, 0.0], -1.0, EYE))
}

/// For each vertex its position, its normal and its texture coordinates.
pub fn vertices() -> Vec<[f32; 8]> {
    let mut vertices = Vec::new();
    let mut square = |centre: Point, radius: f32, across: Point, normal: Point| {
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            let corner = along(centre, radius * (2.0 * u - 1.0), across);
            let corner = along(corner, radius * (2.0 * v - 1.0), cross(normal, across));
            vertices.push([&corner[..], &normal, &[u, v]].concat().try_into().unwrap());
        }
    };
    square([0.0; 3], 2.0, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    let edges = [[0.96, 0.0, 0.28], [0.0, 1.0, 0.0], [-0.28, 0.0, 0.96]];
    for face in 0..6 {
        let normal = edges[face / 2].map(|lane| if face % 2 == 0 { lane } else { -lane });
        square(along([-0.2, 0.8, 0.2], 0.55, normal), 0.55, edges[(face / 2 + 1) % 3], normal);
    }
    vertices
}

pub fn texels() -> Vec<[u8; 4]> {
    (0..16).map(|index| if (index + index / 4) % 2 == 0 { [240, 230, 210, 255] } else { [200, 70, 50, 255] }).collect()
}

/// The bytes of [`Settings`]. `down` is 1 where clip space has its y downwards, as on Vulkan, and else -1.
pub fn settings(down: f32) -> Vec<u8> {
    let row = |axis: Point, scale: f32, shift: f32| [axis[0] * scale, axis[1] * scale, axis[2] * scale, shift];
    let seen = |axis: Point, scale: f32, shift: f32| row(axis, scale, shift - scale * dot(axis, EYE));
    let [x, y, z] = camera_axes();
    let camera = [seen(x, ZOOM, 0.0), seen(y, down * ZOOM, 0.0), seen(z, 1.05, -1.05), seen(z, 1.0, 0.0)];
    let [x, y, z] = axes(to_light().map(|lane| -lane));
    let light = [row(x, 0.3, 0.0), row(y, down * 0.3, 0.0), row(z, 0.1, 0.5), row(z, 0.0, 1.0)];
    let lookup = [row(x, 0.15, 0.5), row(y, 0.15, 0.5), row(z, 0.1, 0.498), row(z, 0.0, 1.0)];
    bytes([&camera[..], &light, &lookup, &[row(to_light(), 1.0, 0.0)]].concat().as_flattened())
}

/// The members of the uniform buffer.
#[derive(Clone, Copy)]
pub enum Settings {
    Camera,
    Light,
    /// From the world to a place in the shadow map, and the depth to compare there.
    Lookup,
    ToLight,
}

/// What the shaders of the scene share.
#[derive(Clone, Copy)]
pub struct Shared {
    block: Type,
    matrix: Type,
    settings: Value,
    vertex: Type,
    vertices: Value,
    pub tiles: Value,
    pub nearest: Value,
}

impl Shared {
    pub fn declare(b: &mut Builder) -> Shared {
        let matrix = b.matrix_type(VEC4, 4);
        let members = [("camera", matrix), ("light", matrix), ("lookup", matrix), ("to_light", VEC3)];
        let block = b.named_struct_type("Settings", &members);
        let by_rows = b.laid_out(block, Layout::Std140, MatrixOrder::RowMajor);
        let vertex = b.struct_type("Vertex", &[VEC3, VEC3, VEC2]);
        let list = b.runtime_array_type(vertex);
        let list = b.laid_out(list, Layout::Scalar, MatrixOrder::ColumnMajor);
        Shared {
            block,
            matrix,
            settings: b.uniform_buffer("settings", Binding::new(0, 0), by_rows),
            vertex,
            vertices: b.storage_buffer("vertices", Binding::new(0, 1), list, Access::Read),
            tiles: b.texture("tiles", Binding::new(0, 2), Dimension::D2),
            nearest: b.sampler("nearest", Binding::new(0, 3)),
        }
    }

    pub fn resources(gpu: &Gpu) -> Vec<(&'static str, Resource)> {
        vec![
            ("settings", Resource::Buffer(gpu.buffer(&settings(1.0)))),
            ("vertices", Resource::Buffer(gpu.buffer(&bytes(vertices().as_flattened())))),
            ("tiles", Resource::Image(gpu.image(vk::Format::R8G8B8A8_UNORM, 4, &[texels().as_flattened()]))),
            ("nearest", Resource::Sampler(gpu.sampler(false))),
        ]
    }

    pub fn setting(self, b: &mut Builder, which: Settings) -> Value {
        let place = b.member(self.block, self.settings, which as u32);
        b.load(if let Settings::ToLight = which { VEC3 } else { self.matrix }, place)
    }

    pub fn transform(self, b: &mut Builder, matrix: Settings, position: Value) -> Value {
        let matrix = self.setting(b, matrix);
        let position = widen(b, position, [0.0, 1.0]);
        b.matrix_multiply(matrix, position)
    }

    /// The position, the normal and the texture coordinates.
    pub fn vertex(self, b: &mut Builder, index: Value) -> [Value; 3] {
        let vertex = get(b, self.vertex, self.vertices, index);
        [0, 1, 2].map(|member| b.extract(vertex, member))
    }

    /// The colour of a surface, of which the light reaches `lit`.
    pub fn shade(self, b: &mut Builder, texel: Value, normal: Value, lit: Value, ambient: Value) -> Value {
        let to_light = self.setting(b, Settings::ToLight);
        let facing = b.dot(normal, to_light);
        let facing = b.fmaxnum(facing, 0.0);
        let direct = b.fmul(facing, lit);
        let brightness = b.fmuladd(direct, 1.0 - AMBIENT, ambient);
        let brightness = b.splat(brightness, 4);
        let colour = b.fmul(texel, brightness);
        b.insert(colour, 3, 1.0)
    }
}

/// The distance to the nearest triangle, and the attributes there.
fn cast(vertices: &[[f32; 8]], origin: Point, direction: Point) -> Option<(f32, [f32; 8])> {
    let meet = |corners: &[[f32; 8]]| {
        let [a, b, c] = from_fn(|corner| from_fn(|axis| corners[corner][axis]));
        let [first, second, from] = [b, c, origin].map(|point| along(point, -1.0, a));
        let volume = dot(first, cross(direction, second));
        let u = dot(from, cross(direction, second)) / volume;
        let v = dot(direction, cross(from, first)) / volume;
        let distance = dot(second, cross(from, first)) / volume;
        let mixed = from_fn(|lane| (1.0 - u - v) * corners[0][lane] + u * corners[1][lane] + v * corners[2][lane]);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.001).then_some((distance, mixed))
    };
    vertices.chunks(3).filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Saves a picture of the scene, and holds it against one that the processor has traced.
#[track_caller]
pub fn check(name: &str, pixels: &[[u8; 4]]) {
    assert_eq!(pixels.len() as u32, SIZE * SIZE);
    save(name, pixels);
    let vertices = vertices();
    let texels = texels();
    let [right, down, forward] = camera_axes();
    let mut shadowed = 0;
    let mut wrong = 0;
    for (index, pixel) in (0..).zip(pixels) {
        let [x, y] = [index % SIZE, index / SIZE].map(|at| ((2 * at + 1) as f32 / SIZE as f32 - 1.0) / ZOOM);
        let colour = |(_, [x, y, z, normal @ .., u, v]): (f32, [f32; 8])| {
            let facing = dot(normal, to_light()).max(0.0);
            let is_hidden = cast(&vertices, [x, y, z], to_light()).is_some();
            shadowed += u32::from(is_hidden && facing > 0.0);
            let brightness = AMBIENT + if is_hidden { 0.0 } else { (1.0 - AMBIENT) * facing };
            let [u, v] = [u, v].map(|at| ((4.0 * at) as usize).min(3));
            let [red, green, blue, _] =
                texels[4 * v + u].map(|channel| (f32::from(channel) * brightness).round() as u8);
            [red, green, blue, 255]
        };
        let wanted = cast(&vertices, EYE, along(along(forward, x, right), y, down)).map_or([0; 4], colour);
        wrong += u32::from((0..4).any(|channel| pixel[channel].abs_diff(wanted[channel]) > 1));
    }
    println!("{name}: {wrong} of {} pixels differ, and {shadowed} are in the shadow", pixels.len());
    // Only the pixels on an edge may differ, and those are far fewer than the shadow's.
    assert!(wrong <= 60 && shadowed > 600, "{wrong} pixels differ, and {shadowed} are in the shadow");
}
