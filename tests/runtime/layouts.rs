//! Memory with a layout. Each float of a buffer holds its own offset, so a load shows where it was from.

use spvisel::builder::{Access, Binding, Builder, Layout, MatrixOrder, ShaderStage, Type, Value};

use crate::portable::{ENVS, Runner, bytes, finish, kernel, portable};
use crate::{BOTH, Driver};

const VEC3: Type = Type::F32.vector(3);

fn offsets() -> Vec<f32> {
    (0..128u16).map(|index| f32::from(4 * index)).collect()
}

/// The types of `struct { float a; vec3 b; float c; float d[2]; mat2x3 m; Inner { vec2 x; float y; } s[2]; }`.
struct Block {
    whole: Type,
    matrix: Type,
    inner: Type,
}

impl Block {
    fn new(b: &mut Builder) -> Block {
        let floats = b.array_type(Type::F32, 2);
        let matrix = b.matrix_type(VEC3, 2);
        let inner = b.struct_type("Inner", &[Type::F32.vector(2), Type::F32]);
        let inners = b.array_type(inner, 2);
        Block { whole: b.struct_type("Block", &[Type::F32, VEC3, Type::F32, floats, matrix, inners]), matrix, inner }
    }

    /// Writes `b.z`, `c`, `d[1]`, `m[1].z` in four ways, and `s[1].y` in two.
    fn probe(&self, b: &mut Builder, block: Value, out: Value) {
        let id = b.global_id(0);
        let one = b.add(id, 1);
        let [vector, c, floats, matrix, inners] = [1, 2, 3, 4, 5].map(|index| b.member(self.whole, block, index));
        let column = b.element(VEC3, matrix, one);
        let inner = b.element(self.inner, inners, one);
        let all = b.load(self.whole, block);
        let whole_matrix = b.load(self.matrix, matrix);
        let whole_column = b.load(VEC3, column);
        let vector = b.load(VEC3, vector);
        let d = b.element(Type::F32, floats, one);
        let z = b.member(VEC3, column, 2);
        let y = b.member(self.inner, inner, 1);
        let along = |b: &mut Builder, value, path: &[u32]| path.iter().fold(value, |value, &at| b.extract(value, at));
        let found = [
            b.extract(vector, 2),
            b.load(Type::F32, c),
            b.load(Type::F32, d),
            b.load(Type::F32, z),
            b.extract(whole_column, 2),
            along(b, whole_matrix, &[1, 2]),
            along(b, all, &[4, 1, 2]),
            b.load(Type::F32, y),
            along(b, all, &[5, 1, 1]),
        ];
        for (index, value) in (0..).zip(found) {
            let place = b.element(Type::F32, out, index);
            b.store(place, value);
        }
    }
}

/// By hand from Vulkan's rules: the size, and the offsets of `b.z`, `c`, `d[1]`, `m[1].z` and `s[1].y`.
const EXPECTED: [(Layout, MatrixOrder, u64, [u8; 5]); 6] = [
    (Layout::Std140, MatrixOrder::ColumnMajor, 128, [24, 28, 48, 88, 120]),
    (Layout::Std140, MatrixOrder::RowMajor, 144, [24, 28, 48, 100, 136]),
    (Layout::Std430, MatrixOrder::ColumnMajor, 112, [24, 28, 36, 72, 104]),
    (Layout::Std430, MatrixOrder::RowMajor, 96, [24, 28, 36, 60, 88]),
    (Layout::Scalar, MatrixOrder::ColumnMajor, 76, [12, 16, 24, 48, 72]),
    (Layout::Scalar, MatrixOrder::RowMajor, 76, [12, 16, 24, 48, 72]),
];

fn check_probe(runner: Runner, module: spvisel::Module, [vector, c, d, z, y]: [u8; 5]) {
    let found: Vec<f32> = runner.run(module, &[1], &[bytes(&offsets()), bytes(&[0f32; 9])]);
    assert_eq!(found, [vector, c, d, z, z, z, z, y, y].map(f32::from));
}

fn shader() -> Builder {
    let mut b = Builder::new();
    let main = b.declare_shader("main", ShaderStage::Compute([1, 1, 1]));
    b.begin_function(main);
    b
}

portable!(of_a_uniform_buffer, ["vulkan1.3"], &[Driver::Lavapipe]);
fn of_a_uniform_buffer(runner: Runner) {
    for (layout, order, size, expected) in EXPECTED {
        let mut b = shader();
        let types = Block::new(&mut b);
        let laid = b.laid_out(types.whole, layout, order);
        assert_eq!(b.size_of(laid), Some(size));
        let block = b.uniform_buffer("block", Binding::new(0, 0), laid);
        let floats = b.runtime_array_type(Type::F32);
        let out = b.storage_buffer("out", Binding::new(0, 1), floats, Access::Write);
        types.probe(&mut b, block, out);
        check_probe(runner, finish(b), expected);
    }
}

portable!(of_a_kernels_buffer, ENVS, BOTH);
fn of_a_kernels_buffer(runner: Runner) {
    for (layout, order, _, expected) in EXPECTED {
        let module = kernel(2, 1, |b| {
            let types = Block::new(b);
            let laid = b.laid_out(types.whole, layout, order);
            let [blocks, out] = [0, 1].map(|index| b.param(index));
            let block = b.element(laid, blocks, 0);
            types.probe(b, block, out);
        });
        check_probe(runner, module, expected);
    }
}

portable!(stores_leave_the_gaps, ENVS, BOTH);
fn stores_leave_the_gaps(runner: Runner) {
    let module = kernel(1, 1, |b| {
        let vec2 = Type::F32.vector(2);
        let mat2 = b.matrix_type(vec2, 2);
        let by_rows = b.laid_out(mat2, Layout::Std140, MatrixOrder::RowMajor);
        let record = b.explicit_struct_type("Record", &[(VEC3, 4), (by_rows, 32)]);
        assert_eq!(b.size_of(record), Some(64));
        let buffer = b.param(0);
        let vector = b.member(record, buffer, 0);
        let ones = b.constant(VEC3, -1);
        b.store(vector, ones);
        let columns = [-2, -3].map(|number| b.constant(vec2, number));
        let value = b.construct(mat2, &columns);
        let matrix = b.member(record, buffer, 1);
        b.store(matrix, value);
        let second = b.member(mat2, matrix, 1);
        let column = b.insert(columns[1], 1, -4.0);
        b.store(second, column);
    });
    let found: Vec<f32> = runner.run(module, &[1], &[bytes(&offsets()[..16])]);
    assert_eq!(found, [0, -1, -1, -1, 16, 20, 24, 28, -2, -3, 40, 44, -2, -4, 56, 60].map(|it: i8| f32::from(it)));
}

portable!(lengths, ["vulkan1.3"], &[Driver::Lavapipe]);
fn lengths(runner: Runner) {
    let mut b = shader();
    let three = b.spec_constant(Type::I32, 7, 3);
    let weights = b.specialized_array_type(Type::F32, three);
    let settings = b.struct_type("Settings", &[Type::F32, weights]);
    let laid = b.laid_out(settings, Layout::Std140, MatrixOrder::ColumnMajor);
    let uniform = b.uniform_buffer("settings", Binding::new(0, 0), laid);
    let points = b.runtime_array_type(VEC3);
    let cloud = b.struct_type("Cloud", &[Type::F32, points]);
    let cloud = b.laid_out(cloud, Layout::Scalar, MatrixOrder::ColumnMajor);
    let buffer = b.storage_buffer("cloud", Binding::new(0, 1), cloud, Access::ReadWrite);

    let last = b.sub(three, 1);
    let all = b.member(settings, uniform, 1);
    let place = b.element(Type::F32, all, last);
    let mut weight = b.load(Type::F32, place);
    for copies in [b.alloca(weights), b.workgroup_memory("shared", weights)] {
        let place = b.element(Type::F32, copies, last);
        b.store(place, weight);
        weight = b.load(Type::F32, place);
    }
    let count = b.array_length(buffer);
    let last = b.sub(count, 1);
    let points = b.member(cloud, buffer, 1);
    let place = b.element(VEC3, points, last);
    let point = b.splat(weight, 3);
    b.store(place, point);
    let found: Vec<f32> = runner.run(finish(b), &[1], &[bytes(&offsets()), bytes(&[0f32; 9])]);
    assert_eq!(found, [0., 0., 0., 0., 48., 48., 48., 0., 0.]);
}
