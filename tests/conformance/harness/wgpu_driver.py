"""Executes a compute shader module through wgpu, on lavapipe, with WebGPU's default features and limits.

Buffers are bound as for Vulkan. There are no push constants, so all values go into a buffer at the
next binding, and no specialization, so the sizes must have been fixed when compiling.
"""

from functools import cache
from pathlib import Path

import numpy as np
import wgpu

from harness.common import Failure
from harness.device import Launch
from harness.vulkan_driver import UNIFORM, Binding, Reflection, push_constants


@cache
def shared_device() -> wgpu.GPUDevice:
    return wgpu.gpu.request_adapter_sync().request_device_sync()


def execute(module: Path, launches: list[Launch]) -> list[list[np.ndarray]]:
    code = module.read_bytes()
    try:
        shader = shared_device().create_shader_module(code=code)
    except wgpu.GPUError as error:
        raise Failure("invalid", " ".join(str(error).split())[-200:]) from None
    return [run(shader, Reflection(code), launch) for launch in launches]


def run(shader: wgpu.GPUShaderModule, reflection: Reflection, launch: Launch) -> list[np.ndarray]:
    device, entry = shared_device(), reflection.entry(launch.entry)
    passed = [n for n, arg in enumerate(launch.args) if arg.kind in ("buffer", "null")]
    contents = [launch.args[n].data.tobytes() for n in passed]
    if values := [arg.data for arg in launch.args if arg.kind == "value"]:
        block = push_constants(values)
        contents.append(block + bytes(-len(block) % 16))
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.UNIFORM | wgpu.BufferUsage.COPY_SRC
    buffers = [device.create_buffer_with_data(data=data + bytes(-len(data) % 4 if data else 16), usage=usage)
               for data in contents]

    declared = {n: binding for n, binding in reflection.bindings(entry).items() if n < len(buffers)}
    layout = device.create_bind_group_layout(entries=[
        {"binding": n, "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": buffer_type(binding)}}
        for n, binding in declared.items()])
    group = device.create_bind_group(layout=layout, entries=[{"binding": n, "resource": {"buffer": buffers[n]}}
                                                             for n in declared])
    pipeline = device.create_compute_pipeline(layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
                                              compute={"module": shader, "entry_point": launch.entry})
    encoder = device.create_command_encoder()
    commands = encoder.begin_compute_pass()
    commands.set_pipeline(pipeline)
    commands.set_bind_group(0, group)
    sizes = zip((*launch.global_size, 1, 1), reflection.fixed_local_size(entry))
    commands.dispatch_workgroups(*(-(-total // (size or 1)) for total, size in sizes))
    commands.end()
    device.queue.submit([encoder.finish()])

    results = [arg.data for arg in launch.args]
    for n, buffer in zip(passed, buffers):
        results[n] = np.frombuffer(device.queue.read_buffer(buffer), results[n].dtype, results[n].size).copy()
    return results


def buffer_type(binding: Binding) -> str:
    return "uniform" if binding.kind == UNIFORM else "storage" if binding.writable else "read-only-storage"
