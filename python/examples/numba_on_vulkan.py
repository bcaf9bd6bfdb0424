"""Runs a `numba.cuda` kernel on Vulkan, with no NVIDIA device: numba makes NVVM IR, and spvisel does the rest.

pip install numba numba-cuda nvidia-cuda-nvcc-cu12 nvidia-cuda-runtime-cu12 nvidia-cuda-nvrtc-cu12
python numba_on_vulkan.py [DEVICE]
"""

import math
import sys
from typing import Any

import numba
import numpy as np
from numba import cuda
from numba.cuda.compiler import compile_cuda, kernel_fixup
from numpy.typing import NDArray

from spvisel import Device, KernelArgument

THREADS = 32


@cuda.jit
def row_norms(matrix: Any, scale: Any, norms: Any) -> None:
    """One block for each row."""
    squares = cuda.shared.array(THREADS, numba.float32)
    row, me = cuda.blockIdx.x, cuda.threadIdx.x
    squares[me] = 0
    for column in range(me, matrix.shape[1], THREADS):
        squares[me] += matrix[row, column] * matrix[row, column]
    cuda.syncthreads()
    half = THREADS // 2
    while half:
        if me < half:
            squares[me] += squares[me + half]
        cuda.syncthreads()
        half //= 2
    if me == 0:
        norms[row] = scale * math.sqrt(squares[0])


def numba_type(argument: NDArray[Any] | np.generic) -> Any:
    """An array reaches the device in C's order, whatever its own is."""
    element = numba.from_dtype(argument.dtype)
    return numba.types.Array(element, argument.ndim, "C") if isinstance(argument, np.ndarray) else element


def flattened(argument: NDArray[Any] | np.generic) -> list[KernelArgument]:
    """numba passes an array as its fields. The first two are for the host's reference counts."""
    if not isinstance(argument, np.ndarray):
        return [argument]
    strides = [argument.itemsize * math.prod(argument.shape[axis + 1 :]) for axis in range(argument.ndim)]
    return [None, None, argument.size, argument.itemsize, argument, *argument.shape, *strides]


def launch(device: Device, kernel: Any, blocks: int, threads: int, *arguments: NDArray[Any] | np.generic) -> None:
    """In the place of `kernel[blocks, threads](*arguments)`."""
    compiled = compile_cuda(kernel.py_func, numba.void, tuple(map(numba_type, arguments)), cc=(7, 5))
    name = compiled.fndesc.llvm_func_name
    kernel_fixup(compiled.library.get_function(name), False)
    program = device.compile(compiled.library.get_llvm_str())
    program.launch(name, blocks * threads, *(part for it in arguments for part in flattened(it)), local=threads)


def main(device: Device) -> None:
    matrix = np.random.default_rng(0).standard_normal((7, 100), np.float32)
    norms = np.zeros(7, np.float32)
    launch(device, row_norms, 7, THREADS, matrix, np.float32(2), norms)
    np.testing.assert_allclose(norms, 2 * np.linalg.norm(matrix, axis=1), rtol=1e-5)
    print(f"the norms on {device.info.name} are NumPy's")


if __name__ == "__main__":
    main(Device(*sys.argv[1:] or ["vulkan"]))
