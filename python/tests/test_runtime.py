import subprocess
from functools import cache

import numpy as np
import pytest
from conftest import ROOT

import spvisel
from spvisel import Builder, Device, Local, Pointer, Sampler, Type


def opencl_c(source, level="-O2"):
    command = ["clang-22", "-target", "spirv64", "-x", "cl", "-cl-std=CL1.2", level, "-S", "-emit-llvm", "-o", "-", "-"]
    return subprocess.check_output(command, input=source, text=True)


@cache
def saxpy(device):
    program = device.compile(ROOT / "examples/saxpy.ll")
    return lambda a, x, y: program.launch("saxpy", np.size(y), a, x, y, local=1)


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


@pytest.mark.parametrize(
    "view",
    [lambda a: a[::2, 1::3], lambda a: a.T, lambda a: a[::-1], lambda a: a[1, 2, ...], lambda a: a[:0], np.ma.asarray],
    ids=["strided", "transposed", "reversed", "no axes", "empty", "subclass"],
)
def test_views_are_read_and_written_by_their_elements(device, view):
    x, y, expected = floats(4, 6), floats(4, 6) + 100, floats(4, 6) + 100
    view(expected)[...] += 2 * view(x)
    saxpy(device)(2, view(x), view(y))
    np.testing.assert_array_equal(y, expected)


def test_other_byte_orders_and_alignments(device):
    y = np.frombuffer(bytearray(13), np.float32, offset=1)
    swapped = floats(3).astype(">f4")
    saxpy(device)(np.float64(2), swapped, y)
    saxpy(device)(1, y, swapped)
    assert (list(y), list(swapped)) == ([0, 2, 4], [0, 3, 6])


def test_a_read_only_array_can_be_read_and_not_written(device):
    ones, y = np.broadcast_to(np.float32(1), 3), floats(3)
    saxpy(device)(2, ones, y)
    assert list(y) == [2, 3, 4]
    with pytest.raises(ValueError, match=r"argument 2 of `saxpy` \(`y`\), which is read-only"):
        saxpy(device)(2, y, ones)
    with pytest.raises(ValueError, match="whose elements share memory"):
        saxpy(device)(2, y, np.lib.stride_tricks.as_strided(y, [3], [0]))
    assert list(y) == [2, 3, 4]


def test_arrays_that_share_memory(device):
    b = Builder()
    with b.kernel("k", p=Pointer(Type.F32), q=Pointer(Type.F32)) as (p, q):
        p[0] = 7
        q[1] = q[0] + 1
    module = b.finish()
    program, a = device.compile(module), floats(4)
    program.launch("k", 1, a, a[:])
    assert list(a) == [7, 8, 2, 3]
    a = floats(4)
    program.launch("k", 1, a[::2], a[1::2])
    assert list(a) == [7, 1, 2, 2]
    a = 2 * floats(4)
    with pytest.raises(ValueError, match="share memory"):
        program.launch("k", 1, a[:3], a[1:])
    assert list(a) == [0, 2, 4, 6]


@pytest.mark.parametrize("dtype", ["f8", "f2", "i4", "u1", "?", "c16", "O", "U1", "M8[s]", [("x", "f8")]], ids=str)
def test_a_wrong_dtype_is_refused(device, dtype):
    with pytest.raises(TypeError, match="accesses it as float32|cannot hold"):
        saxpy(device)(2, np.zeros(16, dtype), floats(2))


@pytest.mark.parametrize("dtype", ["c8", "V1", [("x", "f4"), ("y", "f4", 3)]], ids=str)
def test_dtypes_that_hold_the_right_numbers(device, dtype):
    y = floats(4)
    saxpy(device)(2, floats(4).view(dtype), y)
    assert list(y) == [0, 3, 6, 9]


@pytest.mark.parametrize(("level", "as_spirv"), [("-O0", False), ("-O2", False), ("-O2", True)])
def test_element_types_are_found_through_variables_calls_and_builtins(vulkan, level, as_spirv):
    source = """
        __attribute__((noinline)) global const short *next(global const short *p) { return p + 1; }
        kernel void k(global const short *a, global const half *b, global int *c, global float *d, global int *unused) {
            vstore2((float2)(*next(a), vload_half(0, b)), 0, d);
            atomic_add(c, 5);
        }"""
    text = opencl_c(source, level)
    program = vulkan.compile(bytes(spvisel.compile(text)) if as_spirv else text)
    arrays = [np.ones(2, dtype) for dtype in ("i2", "f2", "u4", "f4", "f8")]
    arrays[0][1], arrays[1][0] = 3, 0.5
    program.launch("k", 1, *arrays)
    assert (arrays[2][0], list(arrays[3])) == (6, [3, 0.5])
    for index, name in enumerate(["int16", "float16", "int32", "float32"]):
        with pytest.raises(TypeError, match=f"argument {index} .* accesses it as {name};"):
            program.launch("k", 1, *arrays[:index], np.ones(2, np.int64), *arrays[index + 1 :])


def test_element_types_of_the_builders_builtins_and_cooperative_matrices(interpreter):
    b = Builder()
    with b.kernel("k", x=Type.GLOBAL_POINTER, y=Type.GLOBAL_POINTER, z=Type.GLOBAL_POINTER) as (x, y, z):
        zero = b.zero(Type.I64)
        b.opencl("vstore2", Type.VOID, [b.opencl("vload2", Type.I16.vector(2), [zero, x]), zero, y])
        tile = b.cooperative_matrix_type(Type.F16, 8, 8, spvisel.MatrixUse.A)
        b.cooperative_load(tile, z, 8, spvisel.MatrixOrder.ROW_MAJOR)
    program, arrays = interpreter.compile(b.finish()), [np.zeros(64, dtype) for dtype in ("i2", "i2", "f2")]
    for index, name in enumerate(["int16", "int16", "float16"]):
        with pytest.raises(TypeError, match=f"argument {index} .* accesses it as {name};"):
            program.launch("k", 1, *arrays[:index], floats(64), *arrays[index + 1 :])


def test_values_convert_by_value_or_are_refused(device):
    types = {"i8": Type.I8, "i64": Type.I64, "flag": Type.BOOL, "f64": Type.F64, "v": Type.I32.vector(3)}
    b = Builder()
    with b.kernel("k", out=Pointer(Type.F64), **types) as (out, i8, i64, flag, f64, v):
        out[0], out[1], out[2] = b.sitofp(Type.F64, i8), b.sitofp(Type.F64, i64), b.uitofp(Type.F64, flag)
        out[3], out[4] = f64, b.sitofp(Type.F64, v[2])
    program, out = device.compile(b.finish()), np.zeros(5)
    good = [np.int64(-3), -(2**40), True, np.float32(0.5), np.array([1, 2, 3])]
    program.launch("k", 1, out, *good)
    assert list(out) == [-3, -(2**40), 1, 0.5, 3]
    bad = [
        (0, 256, OverflowError),
        (1, 1.0, TypeError),
        (2, 2, OverflowError),
        (3, "1", TypeError),
        (4, (1, 2), TypeError),
    ]
    for index, value, exception in bad:
        with pytest.raises(exception, match=f"argument {index + 1} of `k`"):
            program.launch("k", 1, out, *good[:index], value, *good[index + 1 :])


def test_bfloat16_is_not_taken_for_a_half(interpreter):
    b = Builder()
    with b.kernel("k", x=Type.BF16, out=Pointer(Type.BF16)) as (x, out):
        out[0] = x
    program, out = interpreter.compile(b.finish()), np.zeros(1, np.uint16)
    program.launch("k", 1, -1.005, out)
    assert out[0] == 0xBF81
    with pytest.raises(TypeError, match="holds float16"):
        program.launch("k", 1, 1, out.view(np.float16))


def test_structs_and_local_memory(device):
    source = """
        struct Line { float slope; int start; };
        kernel void k(struct Line line, local float *shared, global float *out) {
            shared[get_local_id(0)] = line.slope * get_global_id(0) + line.start;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_global_id(0)] = shared[1 - get_local_id(0)];
        }"""
    program, out = device.compile(opencl_c(source)), floats(4)
    program.launch("k", 4, np.array((0.5, 10), "f4,i4")[()], Local(8), out, local=2)
    assert list(out) == [10.5, 10, 11.5, 11]
    with pytest.raises(TypeError, match="accesses it as float32 and int32"):
        program.launch("k", 4, np.array((1, 10), "i4,i4")[()], Local(8), out)
    with pytest.raises(ValueError, match="should have 8 bytes, not 3"):
        program.launch("k", 4, b"abc", Local(8), out)


def test_buffers_stay_on_the_device(device):
    x, y = device.buffer(floats(2, 3).T), device.zeros((3, 2), np.float32)
    saxpy(device)(1, x, y)
    saxpy(device)(2, y, y)
    np.testing.assert_array_equal(y, 3 * floats(2, 3).T)
    y.write(floats(3, 2))
    assert y.view(np.uint32).read()[1] == 0x3F800000
    with pytest.raises(TypeError, match="holds float32, not float64"):
        y.write(np.zeros((3, 2)))
    with pytest.raises(ValueError, match="has the shape"):
        y.write(floats(6))
    with pytest.raises(TypeError, match="holds int32"):
        saxpy(device)(1, x.view(np.int32), y)
    assert list(device.buffer(np.array([1, 2, 3], np.uint8)).read()) == [1, 2, 3]


def test_a_buffer_of_another_device(device, api):
    for other in map(Device, {api, "interpreter"} - {device.info.id}):
        with pytest.raises(spvisel.UsageError, match="another device"):
            saxpy(device)(1, other.zeros(1, np.float32), floats(1))


def test_images_samplers_null_and_offsets(api):
    driver = Device(api)
    source = """
        kernel void k(read_only image2d_t in, sampler_t sampler, write_only image2d_t out, global int *null) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) + (float2)(1, 0.5f)) + (null ? 1 : 0));
        }"""
    picture = floats(2, 3, 4)
    out = driver.image(np.zeros_like(picture))
    program = driver.compile(opencl_c(source))
    seconds = program.time("k", (2, 1), driver.image(picture), Sampler(linear=True), out, None, offset=(0, 1))
    expected = np.zeros_like(picture)
    expected[1, :2] = (picture[1, :2] + picture[1, 1:]) / 2
    np.testing.assert_allclose(out.read(), expected, rtol=1e-2)
    assert seconds >= 0
    with pytest.raises(ValueError, match="1, 2 or 4 channels"):
        driver.image(floats(2, 2, 3))


def test_addresses_and_texels(vulkan):
    source = """kernel void k(global ulong *table, read_only image1d_buffer_t texels) {
        *(global float *)table[0] = read_imagef(texels, 1).y; }"""
    target, texels = vulkan.zeros(1, np.float32), vulkan.buffer(np.array([0, 0, 0, 255], np.uint8))
    program = vulkan.compile(opencl_c(source), device_addresses=True)
    program.launch("k", 1, np.array([target.address], np.uint64), texels.texels(2, normalized=True))
    assert target.read()[0] == 1


def test_printf_and_traps(vulkan, capsys):
    b = Builder()
    with b.kernel("k", xs=Pointer(Type.I32)) as (xs,):
        xs[0] = 1
        b.printf("é %d\n", [b.global_id(0) + 41])
        b.trap()
    xs = np.zeros(1, np.int32)
    with pytest.raises(spvisel.TrapError, match=r"test_runtime.py:\d+: `k` trapped in invocation \[0, 0, 0\]"):
        vulkan.compile(b.finish()).launch("k", 1, xs)
    assert (capsys.readouterr().out, xs[0]) == ("é 41\n", 0)


def test_the_interpreter_prints_and_reports_poison(interpreter, capsys):
    b = Builder()
    with b.kernel("k", xs=Pointer(Type.I32)) as (xs,):
        b.printf("%d\n", [xs[0]])
        xs[1] = 1 << xs[0]
    with pytest.raises(spvisel.MalformedError, match=r"test_runtime.py:\d+: argument 0 holds poison from byte 4"):
        interpreter.compile(b.finish()).launch("k", 1, np.array([32, 0], np.int32))
    assert capsys.readouterr().out == "32\n"


def test_wrong_launches(device):
    program, x = device.compile(ROOT / "examples/saxpy.ll"), floats(4)
    with pytest.raises(spvisel.UsageError, match="the module has `saxpy`"):
        program.launch("daxpy", 4, 1, x, x)
    with pytest.raises(TypeError, match="takes 3 arguments, not 2"):
        program.launch("saxpy", 4, x, x)
    with pytest.raises(TypeError, match="should be a NumPy array or a `Buffer`, not a `list`"):
        program.launch("saxpy", 4, 1, [1.0] * 4, x)
    for grid, local in ((), ()), ((1, 1, 1, 1), ()), (4, 3), (4, 0):
        with pytest.raises(spvisel.UsageError):
            program.launch("saxpy", grid, 1, x, x, local=local)
    assert program.reflection.entry_points[0].name == "saxpy"


def test_devices(api):
    assert spvisel.devices(api)[0] == Device(api).info
    with pytest.raises(spvisel.DriverError, match=f"no device {api}:99"):
        Device(f"{api}:99")
    with pytest.raises(spvisel.UsageError, match="`cuda` is no device"):
        Device("cuda")
