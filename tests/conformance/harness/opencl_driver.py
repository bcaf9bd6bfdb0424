"""Executes a SPIR-V kernel module on an OpenCL driver, or OpenCL C source when the file ends in .cl."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.device import Launch

os.environ["PYOPENCL_NO_CACHE"] = "1"

import pyopencl as cl


@cache
def shared_context() -> cl.Context:
    """PoCL loads its builtin library once per context."""
    return cl.Context(cl.get_platforms()[0].get_devices())


def execute(module: Path, launches: list[Launch]) -> list[list[np.ndarray]]:
    context = shared_context()
    queue = cl.CommandQueue(context)
    program = cl.Program(context, module.read_text() if module.suffix == ".cl" else module.read_bytes()).build()
    for launch in launches:
        if any(arg.pointers for arg in launch.args):
            run_shared(context, queue, cl.Kernel(program, launch.entry), launch)
            continue
        bound = [bind(context, arg.kind, arg.data) for arg in launch.args]
        kernel = cl.Kernel(program, launch.entry)
        kernel.set_args(*bound)
        cl.enqueue_nd_range_kernel(queue, kernel, launch.global_size, launch.local_size, launch.global_offset)
        for arg, handle in zip(launch.args, bound):
            if arg.kind == "buffer":
                cl.enqueue_copy(queue, arg.data, handle)
        queue.finish()
    return [[arg.data for arg in launch.args] for launch in launches]


def run_shared(context: cl.Context, queue: cl.CommandQueue, kernel: cl.Kernel, launch: Launch) -> None:
    """With shared virtual memory, so that the host can write addresses."""
    shared = {index: cl.fsvm_empty(context, arg.data.shape, arg.data.dtype, alignment=128)
              for index, arg in enumerate(launch.args) if arg.is_memory}
    addresses = {index: array.ctypes.data for index, array in shared.items()}
    for index, array in shared.items():
        array[:] = launch.args[index].relocated(addresses)
    kernel.set_args(*(cl.SVM(shared[index]) if index in shared else bind(context, arg.kind, arg.relocated(addresses))
                      for index, arg in enumerate(launch.args) if arg.kind != "reached"))
    cl.enqueue_nd_range_kernel(queue, kernel, launch.global_size, launch.local_size, launch.global_offset).wait()
    for index, array in shared.items():
        launch.args[index].data[:] = array


def bind(context: cl.Context, kind: str, data: np.ndarray) -> Any:
    if kind == "buffer":
        return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
    if kind == "local":
        return cl.LocalMemory(data.nbytes)
    return None if kind == "null" else data.tobytes()
