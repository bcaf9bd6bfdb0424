"""Launches saxpy through wgpu: python webgpu.py saxpy.spv"""

import sys
from pathlib import Path

import numpy as np
import wgpu

device = wgpu.gpu.request_adapter_sync().request_device_sync()
module = device.create_shader_module(code=Path(sys.argv[1]).read_bytes())
pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "saxpy"})

# The buffers come first, in order, and then one that holds the values.
x, y, a = np.arange(128, dtype="f4"), np.full(128, 10, "f4"), np.array([2], "f4")
usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
buffers = [device.create_buffer_with_data(data=data, usage=usage) for data in (x, y, a)]
entries = [{"binding": n, "resource": {"buffer": buffer}} for n, buffer in enumerate(buffers)]

encoder = device.create_command_encoder()
commands = encoder.begin_compute_pass()
commands.set_pipeline(pipeline)
commands.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
commands.dispatch_workgroups(128 // 64)
commands.end()
device.queue.submit([encoder.finish()])
print(np.frombuffer(device.queue.read_buffer(buffers[1]), "f4")[[0, 1, 127]])  # [ 10.  12. 264.]
