//! Cooperative matrices from the Builder, in the shape that lavapipe has.

use half::f16;
use spvisel::builder::MatrixOrder::{ColumnMajor, RowMajor};
use spvisel::builder::{Access, Binding, Builder, MatrixUse, ShaderStage, Type, Value};

use crate::Driver;
use crate::portable::{Runner, bytes, count_up, finish, kernel, portable};

const VULKAN: [&str; 1] = ["vulkan1.3"];
const LAVAPIPE: &[Driver] = &[Driver::Lavapipe];

/// The side of a cooperative matrix, and of the tile that a work-group of two sub-groups computes.
const SIDE: i32 = 8;
const TILE: i32 = 16;

/// `row * stride + column` elements on from `start`.
fn at(b: &mut Builder, element: Type, start: Value, [row, column]: [Value; 2], stride: i32) -> Value {
    let offset = b.mul(row, stride);
    let offset = b.add(offset, column);
    b.element(element, start, offset)
}

fn matrix_types(b: &mut Builder, factor: Type, sum: Type) -> [Type; 3] {
    let parts = [(factor, MatrixUse::A), (factor, MatrixUse::B), (sum, MatrixUse::Accumulator)];
    parts.map(|(element, usage)| b.cooperative_matrix_type(element, SIDE as u32, SIDE as u32, usage))
}

/// `C = max(A * B / 2, 0)` of halves, summed in floats. Each sub-group computes a row of two matrices of its tile.
fn tiled_product([n, k]: [i32; 2]) -> spvisel::Module {
    let mut b = Builder::new();
    let halves = b.runtime_array_type(Type::F16);
    let buffers = [("a", Access::Read), ("b", Access::Read), ("c", Access::Write)].into_iter().zip(0..);
    let buffers: Vec<_> =
        buffers.map(|((name, access), at)| b.storage_buffer(name, Binding::new(0, at), halves, access)).collect();
    let tile = b.array_type(Type::F16, (TILE * TILE) as u64);
    let [left, right] = ["left", "right"].map(|name| b.workgroup_memory(name, tile));
    let [a_type, b_type, sum_type] = matrix_types(&mut b, Type::F16, Type::F32);
    let [.., result_type] = matrix_types(&mut b, Type::F16, Type::F16);

    let main = b.declare_shader("main", ShaderStage::Compute([TILE as u32, 1, 1]));
    b.begin_function(main);
    let [column, row] = [0, 1].map(|axis| {
        let group = b.group_id(axis);
        b.mul(group, TILE)
    });
    let lane = b.local_id(0);
    let subgroup = b.subgroup_id();
    let own_row = b.mul(subgroup, SIDE);
    let zero = b.cooperative_fill(sum_type, 0.0);
    let sums = [0, SIDE].map(|offset| (b.constant(Type::I32, offset), b.variable(sum_type, zero)));
    count_up(&mut b, k, TILE, |b, depth| {
        count_up(b, TILE, 1, |b, line| {
            for (from, to, corner, stride) in
                [(buffers[0], left, [row, depth], k), (buffers[1], right, [depth, column], n)]
            {
                let corner = at(b, Type::F16, from, corner, stride);
                let source = at(b, Type::F16, corner, [line, lane], stride);
                let half = b.load(Type::F16, source);
                let target = at(b, Type::F16, to, [line, lane], TILE);
                b.store(target, half);
            }
        });
        b.workgroup_barrier();
        count_up(b, TILE, SIDE, |b, inner| {
            let place = at(b, Type::F16, left, [own_row, inner], TILE);
            let factor = b.cooperative_load(a_type, place, TILE, RowMajor);
            for (offset, sum) in sums {
                let place = at(b, Type::F16, right, [inner, offset], TILE);
                let other = b.cooperative_load(b_type, place, TILE, RowMajor);
                let so_far = b.get(sum);
                let more = b.cooperative_multiply_add(factor, other, so_far);
                b.set(sum, more);
            }
        });
        b.workgroup_barrier();
    });
    let corner = at(&mut b, Type::F16, buffers[2], [row, column], n);
    let length = b.cooperative_length(sum_type);
    for (offset, sum) in sums {
        count_up(&mut b, length, 1, |b, index| {
            let matrix = b.get(sum);
            let element = b.cooperative_extract(matrix, index);
            let element = b.fmaxnum(element, 0.0);
            let matrix = b.cooperative_insert(matrix, index, element);
            b.set(sum, matrix);
        });
        let matrix = b.get(sum);
        let matrix = b.fmul(matrix, 0.5);
        let matrix = b.fptrunc(result_type, matrix);
        let place = at(&mut b, Type::F16, corner, [own_row, offset], n);
        b.cooperative_store(place, matrix, n, RowMajor);
    }
    finish(b)
}

fn numbers(count: i32, seed: i32) -> Vec<i32> {
    (0..count).map(|index| (index * index / 3 + seed * index) % 9 - 4).collect()
}

fn halves(numbers: &[i32]) -> Vec<u16> {
    numbers.iter().map(|&number| f16::from_f32(number as f32).to_bits()).collect()
}

fn product(a: &[i32], b: &[i32], [m, n, k]: [i32; 3]) -> Vec<i32> {
    let entry = |index| (0..k).map(|at| a[(index / n * k + at) as usize] * b[(at * n + index % n) as usize]).sum();
    (0..m * n).map(entry).collect()
}

portable!(a_tiled_product_of_halves, VULKAN, LAVAPIPE);
fn a_tiled_product_of_halves(runner: Runner) {
    let [m, n, k] = [32, 48, 32];
    let [a, b] = [numbers(m * k, 2), numbers(k * n, 5)];
    let zeros = vec![0u16; (m * n) as usize];
    let buffers = [halves(&a), halves(&b), zeros];
    let buffers = buffers.each_ref().map(|numbers| bytes(numbers));
    let found: Vec<u16> = runner.run(tiled_product([n, k]), &[n as u32, (m / TILE) as u32], &buffers);
    let found: Vec<f32> = found.into_iter().map(|bits| f16::from_bits(bits).into()).collect();
    let expected: Vec<f32> = product(&a, &b, [m, n, k]).into_iter().map(|sum| sum.max(0) as f32 / 2.0).collect();
    assert!(expected.iter().filter(|&&entry| entry > 0.0).count() > 300);
    assert_eq!(found, expected);
}

portable!(of_bytes_through_calls_arrays_and_choices, VULKAN, LAVAPIPE);
fn of_bytes_through_calls_arrays_and_choices(runner: Runner) {
    let mut b = Builder::new();
    let [a_type, b_type, sum_type] = matrix_types(&mut b, Type::I8, Type::I32);
    let gram = b.declare_function("gram", &[Type::GLOBAL_POINTER, sum_type], sum_type);
    b.begin_function(gram);
    let [input, start] = [0, 1].map(|index| b.param(index));
    let rows = b.cooperative_load(a_type, input, SIDE, RowMajor);
    let columns = b.cooperative_load(b_type, input, SIDE, ColumnMajor);
    let sum = b.cooperative_multiply_add(rows, columns, start);
    b.ret(sum);
    b.end_function();

    let main = b.declare_kernel("main", &[Type::GLOBAL_POINTER; 2]);
    b.set_workgroup_size(main, [SIDE as u32, 1, 1]);
    b.begin_function(main);
    let [input, output] = [0, 1].map(|index| b.param(index));
    let three = b.array_type(sum_type, 3);
    let sums = b.alloca(three);
    count_up(&mut b, 3, 1, |b, index| {
        let start = b.cooperative_fill(sum_type, index);
        let sum = b.call(gram, &[input, start]);
        let place = b.element(sum_type, sums, index);
        b.store(place, sum);
    });
    let group = b.group_id(0);
    let last = b.add(group, 2);
    let place = b.element(sum_type, sums, last);
    let sum = b.load(sum_type, place);
    let is_first = b.icmp_eq(group, 0);
    let zero = b.zero(sum_type);
    let chosen = b.select(is_first, sum, zero);
    b.cooperative_store(output, chosen, SIDE, RowMajor);

    let a = numbers(64, 2);
    let transposed: Vec<_> = (0..64).map(|index| a[index % 8 * 8 + index / 8]).collect();
    let narrow: Vec<_> = a.iter().map(|&number| number as i8).collect();
    let found: Vec<i32> = runner.run(finish(b), &[8], &[bytes(&narrow), bytes(&[0; 64])]);
    assert_eq!(found, product(&a, &transposed, [8; 3]).into_iter().map(|sum| sum + 2).collect::<Vec<_>>());
}

portable!(in_an_array_of_vectors, VULKAN, LAVAPIPE);
fn in_an_array_of_vectors(runner: Runner) {
    let module = kernel(2, 8, |b| {
        let [input, output] = [0, 1].map(|index| b.param(index));
        let four = Type::F32.vector(4);
        let tile = b.array_type(four, 32);
        let shared = b.workgroup_memory("shared", tile);
        let lane = b.local_id(0);
        count_up(b, 32, SIDE, |b, first| {
            let index = b.add(first, lane);
            let [from, to] = [input, shared].map(|start| b.element(four, start, index));
            let floats = b.load(four, from);
            b.store(to, floats);
        });
        b.subgroup_barrier();
        let [.., ty] = matrix_types(b, Type::F16, Type::F32);
        let right_half = b.element(Type::F32, shared, SIDE);
        let matrix = b.cooperative_load(ty, right_half, TILE, RowMajor);
        b.cooperative_store(output, matrix, SIDE, ColumnMajor);
    });
    let input: Vec<f32> = (0..128u8).map(f32::from).collect();
    let found: Vec<f32> = runner.run(module, &[8], &[bytes(&input), bytes(&[0; 64])]);
    assert_eq!(found, (0..64).map(|index| input[index % 8 * 16 + 8 + index / 8]).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the drivers"]
fn a_shape_that_the_device_lacks_is_refused() {
    let module = kernel(1, 8, |b| {
        let buffer = b.param(0);
        let [left, right, sum] = [MatrixUse::A, MatrixUse::B, MatrixUse::Accumulator].map(|usage| {
            let ty = b.cooperative_matrix_type(Type::F16, 24, 24, usage);
            b.cooperative_load(ty, buffer, 24, RowMajor)
        });
        let sum = b.cooperative_multiply_add(left, right, sum);
        b.cooperative_store(buffer, sum, 24, RowMajor);
    });
    crate::on(LAVAPIPE, |device| {
        let error = device.compile(module.clone()).err().unwrap();
        assert!(error.message().contains("product of 24 x 24 x 24 of f16 f16 f16 f16; it has 8 x 8 x 8"), "{error}");
    });
}
