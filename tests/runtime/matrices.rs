//! Linear algebra from the Builder.

use spvisel::builder::{Builder, Type, Value};

use crate::BOTH;
use crate::portable::{ENVS, Runner, bytes, kernel, portable};

/// What `compute` makes of `input`, element by element and column by column.
fn computed(
    runner: Runner,
    input: &[f32],
    count: usize,
    compute: impl FnOnce(&mut Builder, Value) -> Vec<Value>,
) -> Vec<f32> {
    let module = kernel(2, 1, |b| {
        let from = b.param(0);
        let to = b.param(1);
        let mut pending = compute(b, from);
        pending.reverse();
        let mut index = 0;
        while let Some(value) = pending.pop() {
            if value.ty() == Type::F32 {
                let place = b.element(Type::F32, to, index);
                b.store(place, value);
                index += 1;
            } else {
                let count = (0..4).filter(|&member| b.offset_of(value.ty(), member) < b.size_of(value.ty())).count();
                pending.extend((0..value.ty().lanes().unwrap_or(count as u32)).rev().map(|at| b.extract(value, at)));
            }
        }
    });
    runner.run(module, &[1], &[bytes(input), bytes(&vec![0f32; count])])
}

/// The matrix whose columns follow one another from the `first` float on.
fn read(b: &mut Builder, floats: Value, first: u32, rows: u32, columns: u32) -> Value {
    let column = Type::F32.vector(rows);
    let load = |index: u32| {
        let place = b.element(Type::F32, floats, first + index * rows);
        b.load_aligned(column, place, 4)
    };
    let columns: Vec<_> = (0..columns).map(load).collect();
    let ty = b.matrix_type(column, columns.len() as u32);
    b.construct(ty, &columns)
}

portable!(products, ENVS, BOTH);
fn products(runner: Runner) {
    let input: Vec<f32> = (1..=12u8).map(f32::from).collect();
    let results = computed(runner, &input, 28, |b, floats| {
        let wide = read(b, floats, 0, 2, 3);
        let tall = read(b, floats, 6, 3, 2);
        let two = b.extract(wide, 0);
        let three = b.extract(tall, 0);
        vec![
            b.matrix_multiply(wide, tall),
            b.matrix_multiply(wide, three),
            b.matrix_multiply(two, wide),
            b.outer_product(two, three),
            b.transpose(wide),
            b.dot(three, three),
            b.fmul(wide, 2.0),
        ]
    });
    let expected: [&[u16]; 7] = [
        &[76, 100, 103, 136],
        &[76, 100],
        &[5, 11, 17],
        &[7, 14, 8, 16, 9, 18],
        &[1, 3, 5, 2, 4, 6],
        &[194],
        &[2, 4, 6, 8, 10, 12],
    ];
    assert_eq!(results, expected.concat().into_iter().map(f32::from).collect::<Vec<_>>());
}

portable!(inverses, ENVS, BOTH);
fn inverses(runner: Runner) {
    let input = [2, 1, 0, 3, -1, 4, 2, 1, 5, 0, 1, -2, 1, 3, -3, 2].map(|number: i8| f32::from(number));
    for (size, determinant) in [(2, 6.0), (3, -25.0), (4, -317.0)] {
        let results = computed(runner, &input, 1 + size * size, |b, floats| {
            let matrix = read(b, floats, 0, size as u32, size as u32);
            let inverse = b.inverse(matrix);
            let product = b.matrix_multiply(matrix, inverse);
            let identity = b.identity_matrix(matrix.ty());
            vec![b.determinant(matrix), b.fsub(product, identity)]
        });
        assert_eq!(results[0], determinant);
        assert!(results[1..].iter().all(|error| error.abs() < 1e-5), "{results:?}");
    }
}

portable!(in_variables_calls_and_memory, ENVS, BOTH);
fn in_variables_calls_and_memory(runner: Runner) {
    let mut b = Builder::new();
    let mat2 = b.matrix_type(Type::F32.vector(2), 2);
    let times = b.declare_function("times", &[mat2, mat2], mat2);
    b.begin_function(times);
    let [left, right] = [0, 1].map(|index| b.param(index));
    let product = b.matrix_multiply(left, right);
    b.ret(product);
    b.end_function();

    let main = b.declare_kernel("main", &[Type::GLOBAL_POINTER]);
    b.begin_function(main);
    let buffer = b.param(0);
    let base = b.load(mat2, buffer);
    let table = b.array_type(mat2, 6);
    let powers = b.alloca(table);
    let power = b.variable(mat2, base);
    let count = b.variable(Type::I32, 0);
    b.begin_loop();
    let i = b.get(count);
    let goes_on = b.icmp_slt(i, 6);
    b.loop_while(goes_on);
    let so_far = b.get(power);
    let place = b.element(mat2, powers, i);
    b.store(place, so_far);
    let next = b.call(times, &[so_far, base]);
    b.set(power, next);
    let i = b.add(i, 1);
    b.set(count, i);
    b.end_loop();
    let id = b.global_id(0);
    let fifth = b.add(id, 4);
    let place = b.element(mat2, powers, fifth);
    let fifth = b.load(mat2, place);
    let is_first = b.icmp_eq(id, 0);
    let chosen = b.select(is_first, fifth, base);
    b.store(buffer, chosen);
    let fibonacci: Vec<f32> = runner.run(crate::portable::finish(b), &[1], &[bytes(&[1f32, 1., 1., 0.])]);
    assert_eq!(fibonacci, [8., 5., 5., 3.]);
}
