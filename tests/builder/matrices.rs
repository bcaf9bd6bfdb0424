//! Misuses of matrices, layouts and sub-groups. `tests/runtime` runs what is right.

use spvisel::builder::{Access, Binding, Builder, Layout, MatrixOrder, MatrixUse, Reduction, Type, Value};

use super::misuse::refused;

const VEC3: Type = Type::F32.vector(3);

fn matrix(b: &mut Builder, columns: u32) -> Value {
    let ty = b.matrix_type(VEC3, columns);
    b.zero(ty)
}

fn cooperative(b: &mut Builder, usage: MatrixUse) -> Value {
    let ty = b.cooperative_matrix_type(Type::F16, 8, 8, usage);
    b.zero(ty)
}

#[test]
fn matrices_that_do_not_fit() {
    refused("2 to 4 columns of 2 to 4 floats", |b, _, _| b.matrix_type(Type::I32.vector(2), 2));
    refused("not `matrix[2 x <3 x f32>]` and `matrix[2 x <3 x f32>]`", |b, _, _| {
        let m = matrix(b, 2);
        b.matrix_multiply(m, m)
    });
    refused("`inverse` takes a square matrix", |b, _, _| {
        let m = matrix(b, 2);
        b.inverse(m)
    });
    refused("`fadd` takes matrices of one type, or a matrix and a scalar", |b, _, _| {
        let [m, n] = [2, 3].map(|columns| matrix(b, columns));
        b.fadd(m, n)
    });
    refused("`fcmp_olt` does not make a matrix", |b, _, _| {
        let m = matrix(b, 2);
        b.fcmp_olt(m, m)
    });
}

#[test]
fn layouts_that_cannot_be() {
    refused("use an `I32` for a boolean", |b, _, _| b.laid_out(Type::BOOL, Layout::Std430, MatrixOrder::RowMajor));
    refused("give it a multiple of 4 from 12 on", |b, _, _| b.explicit_struct_type("", &[(VEC3, 0), (Type::F32, 8)]));
    refused("only an array has a stride", |b, _, _| b.with_stride(VEC3, 16));
    refused("must come from `spec_constant`", |b, _, n| b.specialized_array_type(Type::F32, n));
    refused("a kernel takes a count", |b, p, _| b.array_length(p));
    refused("ends in a `runtime_array_type`", |b, _, _| {
        let buffer = b.storage_buffer("one", Binding::new(0, 0), Type::F32, Access::Read);
        b.array_length(buffer)
    });
    refused("index the array itself", |b, p, n| {
        let array = b.array_type(Type::F32, 4);
        let array = b.with_stride(array, 16);
        let element = b.member(array, p, n);
        b.element(Type::F32, element, 1)
    });
}

#[test]
fn cooperative_matrices_that_do_not_fit() {
    refused("takes an `A` of M x K", |b, _, _| {
        let [a, sum] = [MatrixUse::A, MatrixUse::Accumulator].map(|usage| cooperative(b, usage));
        b.cooperative_multiply_add(a, a, sum)
    });
    refused("loop up to `cooperative_length`", |b, _, _| {
        let a = cooperative(b, MatrixUse::A);
        b.fmaxnum(a, 0.0)
    });
    refused("for floats, call `fadd`", |b, _, _| {
        let a = cooperative(b, MatrixUse::A);
        b.add(a, a)
    });
    refused("must be a multiple of 8", |b, p, _| {
        let a = cooperative(b, MatrixUse::A);
        b.cooperative_store(p, a, 9, MatrixOrder::RowMajor);
    });
    refused("call `cooperative_load` or `cooperative_store`", |b, p, _| {
        let a = cooperative(b, MatrixUse::A);
        b.store(p, a);
    });
}

#[test]
fn sub_groups_share_only_numbers() {
    refused("a sub-group shares booleans, numbers", |b, p, _| b.subgroup_shuffle(p, 0));
    refused("use `SMin`, `SMax`, `UMin` or `UMax`", |b, _, n| b.subgroup_reduce(Reduction::FMax, n));
    refused("the condition must be `i1`", |b, _, n| b.subgroup_ballot(n));
    refused("a power of two, not 3", |b, _, n| b.subgroup_clustered_reduce(Reduction::Add, n, 3));
    refused("0 to 3, not 4", |b, _, n| b.quad_broadcast(n, 4));
}

#[test]
fn a_misuse_names_the_method_that_would_do() {
    refused("of `fadd` must be a float, not `i32`; for integers, call `add`", |b, _, n| b.fadd(n, n));
    refused("make `i8` of `i32` with `trunc`", |b, _, n| b.zext(Type::I8, n));
    refused("make `i1` of `i32` with `icmp_ne`", |b, _, n| b.begin_if(n));
    refused("make `f32` of `i32` with `sitofp`", |b, _, n| b.variable(Type::F32, n));
    refused("make `<2 x i32>` of `i32` with `splat`", |b, _, n| {
        let pair = b.splat(n, 2);
        b.mul(n, pair)
    });
}
