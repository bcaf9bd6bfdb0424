//! Culls instances against a camera's frustum, and packs the survivors for an indirect draw, with one atomic for each
//! sub-group. It runs in the interpreter, or on the device that is named: `cargo run --example culling vulkan`.

use spvisel::builder::{Access, Binding, Builder, Layout, MatrixOrder, Ordering, Scope, ShaderStage, Type};
use spvisel::interpret::{Argument, Launch};
use spvisel::runtime::Device;
use spvisel::{Compiler, Module, Options};

const GROUP: u32 = 32;

fn shader() -> spvisel::Result<Module> {
    let vec3 = Type::F32.vector(3);
    let vec4 = Type::F32.vector(4);
    let mut b = Builder::new();
    let mat4 = b.matrix_type(vec4, 4);
    let affine = b.matrix_type(vec3, 4);

    let camera = b.laid_out(mat4, Layout::Std140, MatrixOrder::RowMajor);
    let camera = b.uniform_buffer("camera", Binding::new(0, 0), camera);
    // Three rows of four, as a host keeps a transform, and the radius of a bounding sphere.
    let instance = b.struct_type("Instance", &[affine, Type::F32]);
    let instances = b.runtime_array_type(instance);
    let instances = b.laid_out(instances, Layout::Std430, MatrixOrder::RowMajor);
    let instances = b.storage_buffer("instances", Binding::new(0, 1), instances, Access::Read);
    let indices = b.runtime_array_type(Type::I32);
    let draw = b.struct_type("Draw", &[Type::I32, indices]);
    let visible = b.storage_buffer("visible", Binding::new(0, 2), draw, Access::ReadWrite);

    let main = b.declare_shader("main", ShaderStage::Compute([GROUP, 1, 1]));
    b.begin_function(main);
    let id = b.global_id(0);
    let count = b.array_length(instances);
    let exists = b.icmp_ult(id, count);
    let is_visible = b.variable(Type::BOOL, exists);
    b.begin_if(exists);
    let own = b.element(instance, instances, id);
    let own = b.load(instance, own);
    let transform = b.extract(own, 0);
    let radius = b.extract(own, 1);
    let centre = b.extract(transform, 3);
    let projection = b.load(mat4, camera);
    let rows = b.transpose(projection);
    let w = b.extract(rows, 3);
    for axis in 0..3 {
        let row = b.extract(rows, axis);
        for plane in [b.fadd(w, row), b.fsub(w, row)] {
            let normal = b.shuffle(plane, plane, &[0, 1, 2]);
            let length = b.opencl("length", Type::F32, &[normal]);
            let along = b.dot(normal, centre);
            let offset = b.extract(plane, 3);
            let distance = b.fadd(along, offset);
            let reach = b.fmuladd(radius, length, distance);
            let is_inside = b.fcmp_oge(reach, 0.0);
            let so_far = b.get(is_visible);
            let still = b.and(so_far, is_inside);
            b.set(is_visible, still);
        }
    }
    b.end_if();

    let is_visible = b.get(is_visible);
    let ballot = b.subgroup_ballot(is_visible);
    let survivors = b.ballot_count(ballot);
    let first = b.variable(Type::I32, 0);
    let is_elected = b.subgroup_elect();
    b.begin_if(is_elected);
    let total = b.member(draw, visible, 0);
    let reserved = b.atomic_add(total, Scope::Device, Ordering::Relaxed, survivors);
    b.set(first, reserved);
    b.end_if();
    let first = b.get(first);
    let first = b.subgroup_broadcast_first(first);
    let rank = b.ballot_count_below(ballot);
    b.begin_if(is_visible);
    let slot = b.add(first, rank);
    let indices = b.member(draw, visible, 1);
    let place = b.element(Type::I32, indices, slot);
    b.store(place, id);
    b.end_if();
    b.ret_void();
    b.end_function();
    b.finish()
}

fn main() -> spvisel::Result<()> {
    // The camera sees x from 10 to 30, and y and z from -1 to 1. Sphere `i` is at x = `i`.
    let camera = [[0.1f32, 0., 0., -2.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
    let sphere =
        |i: u8| [[1., 0., 0., f32::from(i)], [0., 1., 0., f32::from(i % 3)], [0., 0., 1., 0.], [0.5, 0., 0., 0.]];
    let instances: Vec<[[f32; 4]; 4]> = (0..50).map(sphere).collect();
    let zeros = vec![0u32; 1 + instances.len()];
    let grid = (instances.len() as u32).next_multiple_of(GROUP);

    let mut visible: Vec<u32> = match std::env::args().nth(1) {
        Some(name) => {
            let device = Device::open(&name)?;
            let program = device.compile(shader()?)?;
            let visible = device.buffer(&zeros)?;
            // SAFETY: the shader tests its index, and there is room for every instance to survive.
            unsafe {
                program.launch(
                    "main",
                    grid as usize,
                    &[&device.buffer(&camera)?, &device.buffer(&instances)?, &visible],
                )?
            };
            visible.read()?
        }
        None => {
            let buffers =
                [bytemuck::cast_slice(&camera), bytemuck::cast_slice(&instances), bytemuck::cast_slice(&zeros)];
            let mut launch = Launch::new("main", buffers.map(|bytes: &[u8]| Argument::Buffer(bytes.to_vec())).into());
            launch.global = vec![grid];
            launch.run(&Compiler::new(Options::new())?, &shader()?)?;
            bytemuck::pod_collect_to_vec(launch.arguments[2].bytes())
        }
    };
    let count = visible.remove(0) as usize;
    visible[..count].sort_unstable();
    println!("{count} of {} are visible: {:?}", instances.len(), &visible[..count]);
    assert_eq!(visible[..count], (10..=30).filter(|i| i % 3 != 2).collect::<Vec<_>>());
    Ok(())
}
