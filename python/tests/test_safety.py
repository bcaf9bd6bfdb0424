"""Nothing that Python does crashes the interpreter."""

import contextlib
import gc
import inspect
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import ROOT, run_python

import spvisel
from spvisel import Builder, Device, Local, Pointer, Type

SAXPY = ROOT / "examples/saxpy.ll"
PRELUDE = f"""
import os, sys, threading, time
from pathlib import Path
import numpy as np
import spvisel
SAXPY = Path({str(SAXPY)!r})
"""


def test_handles_that_stray():
    b, other = Builder(), Builder()
    with b.kernel("first", n=Type.I32) as (n,):
        variable = b.variable(Type.I32, n)
    with pytest.raises(spvisel.MalformedError, match="another function or builder"), other.kernel("k"):
        other.add(n, 1)
    with pytest.raises(spvisel.MalformedError, match="another builder"):
        Builder().zero(b.array_type(Type.I32, 2))
    with pytest.raises(spvisel.MalformedError, match="another function"), b.kernel("second"):
        variable.value = 1


def test_use_after_finish():
    b = Builder()
    with b.kernel("k", n=Type.I32) as (n,):
        pass
    b.finish()
    for use in b.finish, lambda: n + 1, lambda: b.zero(Type.I32):
        with pytest.raises(spvisel.UsageError, match="has finished"):
            use()


def test_any_method_with_any_arguments():
    choose = random.Random(0).choice
    methods = [name for name in vars(Builder.__base__) if not name.startswith("_")]
    enums = [
        member for name in ("Scope", "Ordering", "Space", "Access", "Dimension") for member in getattr(spvisel, name)
    ]
    plain = [
        0,
        1,
        3,
        -1,
        2**31,
        2**32 - 1,
        2**64 - 1,
        1.5,
        True,
        None,
        "",
        "Flat",
        "OpDot",
        "\0",
        spvisel.Binding(0, 0),
    ]
    types = [Type.VOID, Type.BOOL, Type.I32, Type.F32, Type.F32.vector(4), Type.GLOBAL_POINTER, Type.int(0)]
    successes = set()
    for name in methods * 12:
        b = Builder()
        function = b.declare_kernel("k", types[1:-1])
        b.begin_function(function)
        pool = [*plain, *enums, *types, *b.params(), function, b.create_block(), b.variable(Type.I32, 0)]
        arguments = []
        for param in inspect.signature(getattr(b, name)).parameters.values():
            wanted = param.annotation.replace("Operand", "Value int").replace("Argument", "Value int str Type")
            fitting = [it for it in pool if type(it).__name__ in wanted] or pool
            many = [choose(fitting) for _ in range(choose(range(4)))]
            arguments.append(many if wanted.startswith("Sequence") else choose(fitting))
        with contextlib.suppress(
            TypeError, OverflowError, spvisel.MalformedError, spvisel.LimitError, spvisel.UnsupportedError
        ):
            getattr(b, name)(*arguments)
            successes.add(name)
    assert len(successes) > len(methods) / 2


def test_an_argument_that_calls_the_builder():
    b = Builder()

    class Members(list):
        def __iter__(self):
            yield b.array_type(Type.I32, 2)
            yield from self.then()

    members = Members()
    members.then = lambda: [Type.I8]
    assert b.size_of(b.struct_type("", members)) == 12
    members.then = lambda: [b.finish() and Type.I8]
    with pytest.raises(spvisel.UsageError, match="has finished"):
        b.struct_type("", members)


def test_huge_and_endless_arguments():
    b = Builder()
    itself = []
    itself.append(itself)
    with pytest.raises(ValueError, match="nest too deeply"):
        b.struct_type("", itself)
    for many in range(10**15), np.broadcast_to(0, 10**15):
        with pytest.raises(ValueError, match="at most"):
            b.constant_bits(Type.I64, many)
    with pytest.raises(OverflowError):
        b.array_type(Type.I8, 10**100)
    with pytest.raises(spvisel.MalformedError, match="does not exist"):
        b.splat(b.zero(Type.I32), 2**32 - 1)


def test_huge_sizes(device):
    for count in 2**50, 2**62, 10**30:
        with pytest.raises(spvisel.LimitError):
            device.zeros(count, np.float32)
    with pytest.raises(ValueError, match="negative"):
        device.zeros(-1, np.float32)
    b = Builder()
    with b.kernel("k", shared=Pointer(Type.I32, spvisel.Space.WORKGROUP), out=Pointer(Type.I32)) as (shared, out):
        shared[0] = 1
        out[0] = shared[0]
    program, out = device.compile(b.finish()), np.zeros(1, np.int32)
    with pytest.raises(spvisel.LimitError):
        program.launch("k", 1, Local(2**62), out)
    with pytest.raises(spvisel.LimitError):
        program.launch("k", 2**70, Local(4), out)
    with pytest.raises(MemoryError):
        program.launch("k", 1, Local(4), np.broadcast_to(out, 2**58))


def test_threads_share_a_builder_a_module_and_a_device(device):
    b = Builder()
    with ThreadPoolExecutor(4) as pool:
        with b.kernel("k", xs=Pointer(Type.I32)) as (xs,):
            list(pool.map(lambda i: xs.__setitem__(i, xs[i] + i), range(32)))
        module = b.finish()
        assert len(set(pool.map(lambda _: bytes(spvisel.compile(module)), range(8)))) == 1
        program, arrays = device.compile(module), [np.full(32, start, np.int32) for start in range(16)]
        list(pool.map(lambda array: program.launch("k", 1, array), arrays))
    np.testing.assert_array_equal(arrays, np.add.outer(range(16), range(32)))


@contextlib.contextmanager
def once_the_gil_is_released(action):
    """Gives a list that holds `True` once `action` has run. No thread is preempted, so it can only run in a call."""
    gate, ran = threading.Lock(), []
    thread = threading.Thread(target=lambda: gate.acquire() and (action(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    gate.acquire()
    thread.start()
    gate.release()
    try:
        yield ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_compiling_and_launching_release_the_gil(device):
    compiler = spvisel.Compiler()
    module = compiler.read(SAXPY)
    program, x = device.compile(module), device.zeros(1, np.float32)
    for work in lambda: compiler.compile(module), lambda: program.launch("saxpy", 1, 1, x, x):
        with once_the_gil_is_released(lambda: None) as ran:
            assert any(work() and False or ran for _ in range(10_000))


def test_an_array_that_is_resized_or_freed_during_a_launch(device):
    program = device.compile(SAXPY)
    native = program._native

    class Meddler:
        printed = native.printed

        def launch(self, *arguments):
            for array in arrays:
                array.resize(0 if array is x else 100_000, refcheck=False)
            gc.collect()
            return native.launch(*arguments)

    program._native = Meddler()
    x, y = np.ones(64, np.float32), np.ones(64, np.float32)
    arrays = [x]
    program.launch("saxpy", 64, 2, x, y)
    assert (x.size, y[63]) == (0, 3)
    arrays = [y]
    with pytest.raises(ValueError, match="resized"):
        program.launch("saxpy", 64, 2, y.copy(), y)


def test_objects_outlive_their_device(api):
    device = Device(api)
    program, x = device.compile(SAXPY), device.buffer(np.ones(1, np.float32))
    del device
    gc.collect()
    program.launch("saxpy", 1, 2, x, x)
    del program
    gc.collect()
    assert x.read()[0] == 3


def test_fork(api):
    script = """
device = spvisel.Device(sys.argv[1])
program, x = device.compile(SAXPY, parallel=True), device.buffer(np.ones(1, np.float32))
program.launch("saxpy", 1, 1, x, x)
if os.fork() == 0:
    for use in x.read, lambda: program.launch("saxpy", 1, 1, x, x), lambda: spvisel.Device(sys.argv[1]):
        try:
            use()
        except spvisel.DriverError as error:
            print("spawn" in str(error))
    y = np.ones(1, np.float32)
    spvisel.Device("interpreter").compile(SAXPY, parallel=True).launch("saxpy", 1, 4, y, y)
    del device, program, x
    print(y[0])
    sys.exit()
print(os.wait()[1], x.read()[0])
"""
    assert run_python(PRELUDE + script, api).stdout.split() == ["True", "True", "True", "5.0", "0", "2.0"]


def test_exit_while_daemon_threads_work(device):
    script = """
device = spvisel.Device(sys.argv[1])
started = threading.Barrier(4)
def repeat(work):
    work()
    started.wait()
    while True:
        work()
x = device.zeros(64, np.float32)
for work in (lambda: device.compile(SAXPY).launch("saxpy", 64, 1, x, x), x.read, lambda: spvisel.compile(SAXPY)):
    threading.Thread(target=repeat, args=[work], daemon=True).start()
started.wait()
time.sleep(0.05)
"""
    late = "import atexit\natexit.register(lambda: print(x.read().size))\n"
    done = run_python(late + PRELUDE + script, device.info.id)
    assert (done.stdout, done.stderr) == ("64\n", "")


def test_a_thread_with_a_small_stack():
    script = """
def work():
    nested = "[1 x " * 120 + "i32" + "]" * 120
    source = f"define spir_kernel void @k(ptr addrspace(1) %p) {{ store {nested} zeroinitializer, ptr addrspace(1) %p  ret void }}"
    x = np.ones(1, np.int32)
    spvisel.Device("vulkan").compile(source).launch("k", 1, x)
    print(x[0])
threading.stack_size(128 << 10)
threading.Thread(target=work).start()
"""
    assert run_python(PRELUDE + script).stdout == "0\n"
