//! A misuse is an error that says what and where.

use spvisel::builder::{Binding, Builder, Dimension, Ordering, Scope, Space, Type, Value};

use super::kernel;

/// Checks that `misuse`, inside a kernel, is refused for `cause`, at the line of the caller of this function.
#[track_caller]
pub fn refused<T>(cause: &str, misuse: impl FnOnce(&mut Builder, Value, Value) -> T) {
    let build = |b: &mut Builder| {
        let (pointer, integer) = (b.param(0), b.param(1));
        misuse(b, pointer, integer);
    };
    let (error, caller) = (kernel(build).unwrap_err(), std::panic::Location::caller());
    assert!(error.message().contains(cause), "{error}");
    let place = error.place().unwrap();
    assert!(place.file == caller.file() && (caller.line()..caller.line() + 8).contains(&place.line), "{error}");
}

#[test]
fn types_that_do_not_fit() {
    refused("one type, but has `i32` and `f32`", |b, _, n| {
        let x = b.sitofp(Type::F32, n);
        b.add(n, x)
    });
    refused("operand 1 of `fadd` must be a float, not `i32`", |b, _, n| b.fadd(n, n));
    refused("1.5 is no value of type `i32`", |b, _, n| b.add(n, 1.5));
    refused("256 is no value of type `i8`", |b, _, _| b.constant(Type::I8, 256));
    refused("nothing gives 1.0 a type", |b, p, _| b.store(p, 1.0));
    refused("must be a pointer", |b, _, n| b.load(Type::I32, n));
    refused("cannot turn `i32` into `i8`", |b, _, n| b.zext(Type::I8, n));
    refused("must be `i1`", |b, _, n| b.begin_if(n));
    refused("`i32` has no member 0", |b, _, n| b.extract(n, 0));
    refused("has 2 members, not 1", |b, _, n| b.construct(Type::I32.vector(2), &[n]));
    refused("of type `f32` cannot hold `i32`", |b, _, n| b.variable(Type::F32, n));
    refused("the function returns `void`", |b, _, n| b.ret(n));
    refused("memory cannot hold `void`", |b, p, _| b.load(Type::VOID, p));
    refused("a power of two", |b, p, n| b.store_aligned(p, n, 3));
    refused("a power of two", |b, p, n| b.store_aligned(p, n, 0));
    refused("does not exist", |b, _, _| b.zero(Type::int(0)));
    refused("does not exist", |b, _, _| b.zero(Type::F32.vector(2).vector(2)));
    refused("argument 1 of `f` must be `f32`", |b, _, n| {
        let f = b.declare_function("f", &[Type::F32], Type::VOID);
        b.call(f, &[n])
    });
}

#[test]
fn control_flow_that_does_not_add_up() {
    refused("never ended; call `end_if`", |b, _, _| b.begin_if(true));
    refused("`end_if` must come first", |b, _, _| (b.begin_loop(), b.begin_if(true), b.end_loop()));
    refused("no `begin_…`", |b, _, _| b.begin_else());
    refused("in no loop", |b, _, _| b.break_loop());
    refused("start another", |b, _, n| (b.begin_switch(n), b.add(n, n)));
    refused("are the same", |b, _, n| (b.begin_switch(n), b.begin_case(&[1, 1]), b.end_switch()));
    refused("the block made here is left open", |b, _, _| {
        let (forgotten, next) = (b.create_block(), b.create_block());
        b.branch_if(true, forgotten, next);
        b.switch_to_block(next);
    });
    refused("not defined on every path", |b, p, n| {
        let (_, inner, _) = (b.begin_if(true), b.add(n, 1), b.end_if());
        b.store(p, inner);
    });
    refused("lacks an input", |b, _, _| (b.begin_if(true), b.end_if(), b.phi(Type::I32)));
    refused("call `end_function` for `k`", |b, _, _| {
        let other = b.declare_function("other", &[], Type::VOID);
        b.begin_function(other);
    });
}

#[test]
fn orderings_that_mean_nothing() {
    use Ordering::{AcqRel, Acquire, Relaxed, Release};
    refused("a load cannot release", |b, p, _| b.atomic_load(Type::I32, p, Scope::Device, AcqRel));
    refused("a store cannot acquire", |b, p, n| b.atomic_store(p, Scope::Device, Acquire, n));
    refused("`if_unequal` cannot release", |b, p, n| b.atomic_cmpxchg(p, Scope::Device, AcqRel, Release, n, n));
    refused("cannot order more", |b, p, n| b.atomic_cmpxchg(p, Scope::Device, Relaxed, Acquire, n, n));
}

#[test]
fn names_and_declarations() {
    refused("did you mean `OpDot`", |b, _, _| b.instruction("OpDott", Type::F32, &[]));
    refused("OpDot needs another operand", |b, _, n| b.instruction("OpDot", Type::F32, &[n.into()]));
    refused("cannot stand in a function", |b, _, _| b.instruction("OpTypeBool", Type::VOID, &[]));
    refused("the nearest is `FragCoord`", |b, _, _| b.builtin("FragCord", Type::F32.vector(4)));
    refused("`token`", |b, _, _| b.builtin("SubgroupSize", Type::TOKEN));
    refused("Alignment needs another operand", |b, p, _| b.decorate(p, "Alignment", &[]));
    refused("`f` is never defined", |b, _, _| b.declare_function("f", &[], Type::VOID));
    refused("no parameter 2", |b, _, _| b.param(2));
    refused("must be a constant", |b, _, n| b.global_variable("g", Type::I32, Space::CrossWorkgroup, Some(n)));
    refused("the coordinates must be `<2 x i32>`", |b, _, n| {
        let texture = b.texture("t", Binding::new(0, 0), Dimension::D2);
        b.read_texel(texture, n)
    });
}

#[test]
fn handles_from_elsewhere() {
    let mut other = Builder::new();
    let (f, array) = (other.declare_function("f", &[Type::I32], Type::VOID), other.array_type(Type::I8, 3));
    other.begin_function(f);
    let (param, block, variable, one) =
        (other.param(0), other.create_block(), other.variable(Type::I32, 0), other.zero(array));
    refused("another function or builder", |b, _, n| b.add(n, param));
    refused("another function or builder", |b, p, _| b.store(p, one));
    refused("type belongs to another builder", |b, _, _| b.alloca(array));
    refused("function belongs to another builder", |b, _, n| b.call(f, &[n]));
    refused("block belongs to another function", |b, _, _| b.branch(block));
    refused("variable belongs to another function", |b, _, _| b.get(variable));
}

#[test]
fn a_function_that_never_returns_is_left_open() {
    let mut b = Builder::new();
    let f = b.declare_function("f", &[], Type::I32);
    b.begin_function(f);
    let line = (b.end_function(), line!()).1;
    let error = b.finish().unwrap_err();
    assert!(error.message().contains("left open") && error.place().unwrap().line == line, "{error}");
}

#[test]
fn an_error_points_into_the_front_ends_source() {
    let error = kernel(|b| {
        b.set_source_location("prog.toy", 12, 5);
        b.fneg(1);
    });
    let error = error.unwrap_err().to_string();
    assert!(error.starts_with("prog.toy:12:5: operand 1 of `fneg`") && error.contains(file!()), "{error}");
}
