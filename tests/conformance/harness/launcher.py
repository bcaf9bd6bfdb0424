"""Runs a kernel through the compiler's own command: `COMPILER run --device vulkan IN ARGUMENT…`.

An argument is `null`, or KIND:TYPE=NUMBERS as for the interpreter, and each buffer comes back as a
line `argument N: NUMBERS`. The driver is chosen as for any Vulkan program, by VK_ICD_FILENAMES.
"""

import argparse
import os
import re
import subprocess
from pathlib import Path

import numpy as np

from harness import device
from harness.common import Failure, first_line


def spelled(arg: device.Arg) -> str:
    if arg.kind == "null":
        return "null"
    kind = f"{arg.kind}:{arg.data.dtype.kind}{8 * arg.data.itemsize}"
    return f"{kind}:{arg.data.size}" if arg.kind == "local" else f"{kind}={','.join(map(str, arg.data))}"


def execute(args: argparse.Namespace, source: Path, flags: list[str], launch: device.Launch) -> dict[int, np.ndarray]:
    sizes = [f"--{name}={','.join(map(str, size))}"
             for name, size in (("global", launch.global_size), ("local", launch.local_size)) if size]
    command = [*args.compiler, "run", "--device", "vulkan", *flags, *[device.ADDRESSES] * launch.by_address, *sizes,
               "--entry", launch.entry, source, *map(spelled, launch.args)]
    done = subprocess.run(command, check=False, capture_output=True, timeout=300, env={**os.environ, **device.DRIVERS[args.device]})
    printed = {int(index): np.array(words.split(), launch.args[int(index)].data.dtype)
               for index, words in re.findall(r"^argument (\d+): (.*)", done.stdout.decode(errors="replace"), re.MULTILINE)}
    if any(arg.kind == "buffer" and index not in printed for index, arg in enumerate(launch.args)):
        raise Failure("driver", first_line(done.stderr))
    return printed
