import operator
import sys

import numpy as np
import pytest

import spvisel
from spvisel import Access, Binding, Builder, Flag, Ordering, Pointer, Scope, ShaderStage, Type

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
UNARY = [lambda x, _: -x, lambda x, _: +x, lambda x, _: abs(x)]
BITWISE = [
    operator.and_,
    operator.or_,
    operator.xor,
    lambda x, _: ~x,
    lambda x, y: x << (y & 7),
    lambda x, y: x >> (y & 7),
]


def here():
    return sys._getframe(1).f_lineno


@pytest.mark.parametrize(
    ("ty", "dtype", "numbers", "operations"),
    [
        (Type.I32, np.int32, [-7, -6, -1, 2, 3, 7, 2**31 - 1], ARITHMETIC + COMPARISONS + UNARY + BITWISE),
        (Type.F32, np.float32, [-7.5, -6, -0.25, 2, 3, 100], [*ARITHMETIC, operator.truediv, *COMPARISONS, *UNARY]),
    ],
)
def test_operators_mean_what_they_do_in_numpy(device, ty, dtype, numbers, operations):
    def results(x, y):
        mixed = [operation(*pair) for operation in ARITHMETIC + COMPARISONS for pair in ((x, -3), (dtype(5), y))]
        return [operation(x, y) for operation in operations] + mixed

    x, y = (axis.ravel() for axis in np.meshgrid(np.array(numbers, dtype), np.array(numbers, dtype)))
    expected = np.array(results(x, y), dtype)
    b = Builder()
    with b.kernel("k", xs=Pointer(ty), ys=Pointer(ty), out=Pointer(ty)) as (xs, ys, out):
        i = b.global_id(0)
        for row, result in enumerate(results(xs[i], ys[i])):
            out[row * len(x) + i] = b.select(result, b.constant(ty, 1), 0) if result.ty == Type.BOOL else result
    actual = np.zeros_like(expected)
    device.compile(b.finish()).launch("k", len(x), x, y, actual)
    np.testing.assert_array_equal(actual, expected)


def test_vectors_aggregates_and_powers(device):
    vec4 = Type.F32.vector(4)
    b = Builder()
    with b.kernel("k", v=vec4, n=Type.I32, out=Pointer(Type.F32)) as (v, n, out):
        x, y, _, _ = v
        pair = b.construct(b.struct_type("", [Type.F32, Type.F32]), [x, y])
        out.of(vec4)[0] = y * v + 1
        (out + 4)[0], out[5], out[6], out[7] = v[n], v[-1], pair[1], v[2] ** 2
    actual = np.zeros(8, np.float32)
    device.compile(b.finish()).launch("k", 1, (1, 2, 3, 4), 2, actual)
    np.testing.assert_allclose(actual, [3, 5, 7, 9, 3, 4, 2, 9], rtol=1e-6)


def test_matrices(device):
    vec2 = Type.F32.vector(2)
    b = Builder()
    with b.kernel("k", u=vec2, v=vec2, out=Pointer(vec2)) as (u, v, out):
        m = b.construct(b.matrix_type(vec2, 2), [u, v])
        out[0] = (2 * m - m * 0.5) @ m @ u + u @ v
    u, v, actual = np.array([1, 2]), np.array([3, 4]), np.zeros(2, np.float32)
    device.compile(b.finish()).launch("k", 1, u, v, actual)
    m = np.column_stack([u, v])
    np.testing.assert_array_equal(actual, 1.5 * m @ m @ u + u @ v)


def test_a_fragment_shader_with_a_struct_of_settings():
    vec2, vec4 = Type.F32.vector(2), Type.F32.vector(4)
    b = Builder()
    texture, sampler = b.texture("picture", Binding(0, 0), spvisel.Dimension.D2), b.sampler("linear", Binding(0, 1))
    uv, colour = b.stage_input("uv", 0, vec2).of(vec2), b.stage_output("colour", 0, vec4).of(vec4)
    with b.define(b.declare_shader("main", ShaderStage.FRAGMENT)):
        colour[0] = b.sample_with(texture, sampler, uv[0], spvisel.Sampling().bias(1.5).offset([1, -1]))
    output = spvisel.compile(b.finish())
    assert "Bias|ConstOffset" in output.text
    assert [variable.name for variable in output.reflection.entry_points[0].outputs] == ["colour"]


def test_control_flow(device):
    def model(n):
        total = 0
        for i in range(n, 0, -1):
            if i == 4:
                continue
            if i > 8:
                if i > 9:
                    break
            else:
                total += {1: 10, 2: 10, 3: 30}.get(i, 1)
        return total + sum(range(n % 3 - 1, 7 * (n - 5), n - 5 or 1)) + len(range(2**31 - 1 - n, 2**31 - 1, 4))

    b = Builder()
    function = b.declare_function("f", [Type.I32], Type.I32)
    with b.define(function) as (n,):
        total = b.variable(Type.I32, 0)
        with b.for_(n, 0, -1) as i:
            with b.if_(i == 4):
                b.continue_loop()
            with b.if_(i > 8), b.if_(i > 9):
                b.break_loop()
            with b.else_(), b.switch(i):
                with b.case(1, 2):
                    total.value += 10
                with b.default():
                    total.value += 1
                with b.case(3):
                    total.value += 30
        with b.for_(n % 3 - 1, 7 * (n - 5), b.select(n == 5, 1, n - 5)) as i:
            total.value += i
        with b.for_(2**31 - 1 - n, 2**31 - 1, 4):
            total.value += 1
        b.ret(total.value)
    with b.kernel("k", out=Pointer(Type.I32)) as (out,):
        out[b.global_id(0)] = b.call(function, [b.global_id(0)])
    actual = np.zeros(12, np.int32)
    device.compile(b.finish()).launch("k", 12, actual)
    assert list(actual) == [model(n) for n in range(12)]


def test_a_compute_shader_with_enums_flags_and_raw_blocks(vulkan, interpreter):
    b = Builder()
    counts = b.storage_buffer("counts", Binding(0, 0), b.runtime_array_type(Type.I32), Access.READ_WRITE).of(Type.I32)
    step = b.push_constants("step", b.struct_type("", [Type.I32]))
    with b.define(b.declare_shader("main", ShaderStage.compute([4, 1, 1]))):
        first, second = b.create_block(), b.create_block()
        b.branch(first)
        b.switch_to_block(second)
        b.ret_void()
        b.switch_to_block(first)
        b.atomic_add(
            counts + 1, Scope.DEVICE, Ordering.RELAXED, b.with_(Flag.NO_SIGNED_WRAP).add(b.load(Type.I32, step), 1)
        )
        b.branch(second)
    module = b.finish()
    assert "nsw" in str(module)
    for device in vulkan, interpreter:
        program, actual = device.compile(module), np.zeros(2, np.int32)
        program.launch("main", 8, actual, np.int32(2))
        assert list(actual) == [0, 24]
        with pytest.raises(TypeError, match="accesses it as int32"):
            program.launch("main", 8, np.zeros(2), np.int32(2))
        with pytest.raises(TypeError, match="a value with a type"):
            program.launch("main", 8, actual, 2)


def test_types_are_values():
    assert Type.F32.vector(4) == Type.F32.vector(4) != Type.F32
    assert {Type.int(32): "found"}[Type.I32] == "found"
    assert (Type.F16.vector(3).lanes, Type.F16.bits, Type.F16.space) == (3, 16, None)
    assert Type.GLOBAL_POINTER.space is spvisel.Space.CROSS_WORKGROUP
    assert repr(Type.F32) == "<Type f32>"


def test_a_misuse_raises_at_its_line_and_ends_the_builder():
    b = Builder()
    with (
        pytest.raises(spvisel.MalformedError, match="`f32` and `i32`") as caught,
        b.kernel("k", x=Type.F32, n=Type.I32) as (x, n),
    ):
        line = here() + 1
        x + n
    assert (caught.value.place.file, caught.value.place.line) == (__file__, line)
    with pytest.raises(spvisel.UsageError, match=f"cannot go on after its error: .*:{line}: "):
        b.finish()


def test_what_is_found_later_has_the_line_that_built_it(interpreter):
    b = Builder()
    with b.kernel("k", xs=Pointer(Type.I32)) as (xs,):
        line, xs[5] = here(), 1
    module = b.finish()
    with pytest.raises(spvisel.MalformedError) as caught:
        interpreter.compile(module).launch("k", 1, np.zeros(5, np.int32))
    assert str(caught.value).startswith(f"{__file__}:{line}: ")
    assert "test_builder" not in spvisel.compile(module).text + str(module)

    b = Builder()
    with b.kernel("k"):
        line, _ = here(), b.opencl("no_such_builtin", Type.F32, [])
    with pytest.raises(spvisel.Error, match="no_such_builtin") as caught:
        spvisel.compile(b.finish())
    assert caught.value.place.line == line


def test_a_language_can_skip_its_own_files():
    language = {}
    exec(compile("def first(b): return b.param(0)", "/language/lower.py", "exec"), language)  # noqa: S102
    for prefixes, file in ((), "/language/lower.py"), (("/language/",), __file__):
        with pytest.raises(spvisel.MalformedError) as caught:
            language["first"](Builder(skip_file_prefixes=prefixes))
        assert caught.value.place.file == file


@pytest.mark.parametrize(
    ("mistake", "exception", "message"),
    [
        (lambda b, n, p: bool(n > 0), TypeError, "with b.if_"),
        (lambda b, n, p: n / 2, TypeError, "use `//`"),
        (lambda b, n, p: (n > 0) + (n > 1), TypeError, "does not take <Value i1>"),
        (lambda b, n, p: n < 0xFFFFFFFF, OverflowError, "takes signed integers"),
        (lambda b, n, p: n + 0.5, spvisel.MalformedError, "0.5 is no value of type `i32`"),
        (lambda b, n, p: n + "1", TypeError, "not a `str`"),
        (lambda b, n, p: n + 2**70, OverflowError, "up to 64 bits"),
        (lambda b, n, p: list(n), TypeError, "only a vector"),
        (lambda b, n, p: p[0], TypeError, r"\.of\(Type.F32\)"),
        (lambda b, n, p: operator.setitem(p.of(Type.F32), 0, n), TypeError, "elements are of <Type f32>"),
        (lambda b, n, p: b.store(p, 2**31), spvisel.MalformedError, "nothing gives 2147483648 a type"),
        (lambda b, n, p: b.store(p, np.uint8(1)), spvisel.MalformedError, "nothing gives 1 a type"),
        (lambda b, n, p: b.store(p, 1.0), spvisel.MalformedError, "nothing gives 1.0 a type"),
        (lambda b, n, p: b.load(p, Type.I32), TypeError, "`load` needs a `Type` for `ty`, not a `Value`"),
        (lambda b, n, p: b.fence(Ordering.RELAXED, Scope.DEVICE), TypeError, "needs a `Scope`"),
        (lambda b, n, p: b.global_id(-1), OverflowError, "an int from 0 to"),
        (lambda b, n, p: b.else_().__enter__(), spvisel.UsageError, "right after"),
        (lambda b, n, p: b.while_(n > 0).__enter__(), TypeError, "lambda"),
        (lambda b, n, p: Type(), TypeError, "comes from"),
    ],
)
def test_mistakes(mistake, exception, message):
    b = Builder()
    with pytest.raises(exception, match=message), b.kernel("k", n=Type.I32, p=Type.GLOBAL_POINTER) as params:
        mistake(b, *params)


def test_a_block_that_an_exception_left_is_never_taken_for_whole():
    b = Builder()
    with pytest.raises(spvisel.MalformedError, match="never ended"), b.kernel("k", n=Type.I32) as (n,):
        with pytest.raises(ZeroDivisionError), b.if_(n > 0):
            raise ZeroDivisionError
