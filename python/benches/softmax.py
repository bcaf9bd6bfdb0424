"""The CPU time from a softmax in Python to its compiled form, beside numba's and Triton's for a like kernel.

All three start from the Python function, in a process that has compiled once already, with no cache. It needs no GPU.

    pip install triton numba numba-cuda nvidia-cuda-nvcc-cu12 nvidia-cuda-runtime-cu12 nvidia-cuda-nvrtc-cu12
    PYTHONPATH=examples python benches/softmax.py
"""

import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numba
import tracing
import triton
import triton.language as tl
from numba import cuda
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import spvisel

ROUNDS = 11
THREADS = tracing.THREADS


def with_spvisel(env: str) -> Callable[[], object]:
    matrix = tracing.Spec("float32", 2)
    return lambda: spvisel.compile(tracing.softmax.trace(matrix, matrix), target_env=env).words


def numba_softmax(x: Any, y: Any) -> None:
    parts = cuda.shared.array(THREADS, numba.float32)
    row, me, columns = cuda.blockIdx.x, cuda.threadIdx.x, x.shape[1]
    own = numba.float32(-math.inf)
    for column in range(me, columns, THREADS):
        own = max(own, x[row, column])
    parts[me] = own
    cuda.syncthreads()
    half = THREADS // 2
    while half:
        if me < half:
            parts[me] = max(parts[me], parts[me + half])
        cuda.syncthreads()
        half //= 2
    largest, own = parts[0], numba.float32(0)
    cuda.syncthreads()
    for column in range(me, columns, THREADS):
        y[row, column] = power = math.exp(x[row, column] - largest)
        own += power
    parts[me] = own
    cuda.syncthreads()
    half = THREADS // 2
    while half:
        if me < half:
            parts[me] += parts[me + half]
        cuda.syncthreads()
        half //= 2
    for column in range(me, columns, THREADS):
        y[row, column] /= parts[0]


def with_numba() -> object:
    matrix = numba.float32[:, ::1]
    return cuda.compile_ptx(numba_softmax, (matrix, matrix), cc=(8, 0))


@triton.jit
def triton_softmax(x: tl.tensor, y: tl.tensor, columns: tl.tensor) -> None:
    column = tl.arange(0, 1024)
    index = tl.program_id(0) * columns + column
    row = tl.load(x + index, column < columns, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(y + index, powers / tl.sum(powers, 0), column < columns)


def with_triton() -> object:
    """Its `ptxas` is a child process, and so is not counted."""
    source = ASTSource(triton_softmax, {"x": "*fp32", "y": "*fp32", "columns": "i32"})
    return triton.compile(source, target=GPUTarget("cuda", 80, 32), options={"num_warps": THREADS // 32}).asm["ptx"]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    contestants = {
        "spvisel, for Vulkan": with_spvisel("vulkan1.3"),
        "spvisel, for OpenCL": with_spvisel("opencl3.0"),
        "numba, to PTX": with_numba,
        "Triton, to PTX": with_triton,
    }
    medians = {}
    for name, work in contestants.items():
        work()
        medians[name] = statistics.median(cpu_seconds(work) for _ in range(ROUNDS))
        print(f"{name:20} {medians[name] * 1e3:8.2f} ms {medians[name] / next(iter(medians.values())):6.1f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(TRITON_ALWAYS_COMPILE="1", TRITON_CACHE_DIR=cache)
        main()
