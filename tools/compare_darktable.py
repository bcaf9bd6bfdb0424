#!/usr/bin/env python3
"""Runs darktable's kernels from spvisel's modules and from the OpenCL driver's own build, and compares the images.

It takes every kernel that is simple to launch: one whose arguments are 2D images, floats, and the integers `width`
and `height`. Needs clang, numpy, pyopencl and a driver that reads SPIR-V, such as PoCL. With
`--device vulkan`, spvisel's side runs there through `spvisel run`, and is still compared with the OpenCL driver's build.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

WIDTH, HEIGHT = 24, 16
STANDARD = "-cl-std=CL1.2"
FORMAT = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
UNWRITTEN = -12345.0
# Relative and absolute. The two builds may fuse different multiplications with their additions, and round their maths
# functions differently within the bounds of OpenCL C.
TOLERANCE = 1e-4
# Their source leaves the fourth channel uninitialized, so it is not compared.
UNDEFINED_ALPHA = {"inpaint_mask", "lowlight", "passthrough_monochrome"}

Argument = tuple[str, str]  # a kind (input, output, int, float or floatN) and a name


def simple_kernels(ir: str) -> Iterator[tuple[str, list[Argument]]]:
    """The kernels of an LLVM module that can be launched, with their arguments."""
    nodes = {number: re.findall(r'"(.*?)"', text) for number, text in re.findall(r"^!(\d+) = (.*)", ir, re.MULTILINE)}
    for name, line in re.findall(r"^define .*spir_kernel void @(\w+)(.*)", ir, re.MULTILINE):
        lists = {key: nodes[number] for key, number in re.findall(r"!kernel_arg_(\w+) !(\d+)", line)}
        images = {"read_only": "input", "write_only": "output"}
        kinds = [images.get(access, kind) for access, kind in zip(lists["access_qual"], lists["type"], strict=True)]
        arguments = list(zip(kinds, lists["name"], strict=True))
        sizes = [name for kind, name in arguments if kind == "int"]
        is_simple = all(re.fullmatch("input|output|int|float[24]?", kind) for kind in kinds)
        if is_simple and "output" in kinds and sizes == ["width", "height"]:
            yield name, arguments


def inputs(arguments: list[Argument]) -> Iterator[np.ndarray]:
    """What each argument holds before a launch; the same each time."""
    random = np.random.default_rng(1)
    for kind, name in arguments:
        if kind in ("input", "output"):
            texels = random.uniform(0.05, 1, (HEIGHT, WIDTH, 4)).astype(np.float32)
            yield texels if kind == "input" else np.full_like(texels, UNWRITTEN)
        elif kind == "int":
            yield np.array([WIDTH if name == "width" else HEIGHT], np.int32)
        else:
            yield random.uniform(0.3, 0.9, int(kind.removeprefix("float") or 1)).astype(np.float32)


def launch(queue: cl.CommandQueue, program: cl.Program, name: str, arguments: list[Argument]) -> np.ndarray:
    """The images that the kernel writes."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    image = partial(cl.create_image, queue.context, flags, FORMAT, (WIDTH, HEIGHT))
    bound: list[Any] = [image(hostbuf=data) if data.ndim == 3 else data.tobytes() for data in inputs(arguments)]
    cl.Kernel(program, name)(queue, (WIDTH, HEIGHT), (1, 1), *bound)
    outputs = [image for (kind, _), image in zip(arguments, bound, strict=True) if kind == "output"]
    results = np.empty((len(outputs), HEIGHT, WIDTH, 4), np.float32)
    for output, result in zip(outputs, results, strict=True):
        cl.enqueue_copy(queue, result, output, origin=(0, 0), region=(WIDTH, HEIGHT))
    return results


def launch_by_command(command: list[str | Path], ir: bytes, name: str, arguments: list[Argument]) -> np.ndarray:
    """As `launch`, through `spvisel run`."""
    with tempfile.TemporaryDirectory() as scratch:
        words = [*command, "-", "--entry", name, "--global", f"{WIDTH},{HEIGHT}"]
        outputs = []
        for index, ((kind, _), data) in enumerate(zip(arguments, inputs(arguments), strict=True)):
            file = Path(scratch, str(index))
            data.tofile(file)
            words.append(f"image:rgba:{WIDTH}x{HEIGHT}:f32@{file}" if data.ndim == 3 else f"value:u32@{file}")
            if kind == "output":
                words.append(f"--save={index}={file}")
                outputs.append(file)
        output_of(words, ir)
        return np.stack([np.fromfile(file, np.float32).reshape(HEIGHT, WIDTH, 4) for file in outputs])


def verdict(ours: np.ndarray, theirs: np.ndarray) -> str:
    if (theirs == UNWRITTEN).all():
        return "writes nothing"
    if np.array_equal(ours, theirs, equal_nan=True):
        return "identical"
    return "close" if np.allclose(ours, theirs, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True) else "DIFFERENT"


def output_of(command: list[str | Path], given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, help="darktable's data/kernels folder")
    parser.add_argument("--compiler", default="target/release/spvisel")
    parser.add_argument("--device", help="run spvisel's side on this device of `spvisel devices`, such as vulkan")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the files whose names match")
    args = parser.parse_args()

    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    verdicts = []
    for path in sorted(path for path in args.kernels.glob("*.cl") if re.search(args.only, path.name)):
        flags = ["-target", "spirv64", "-O2", STANDARD, "-cl-kernel-arg-info", "-w", "-S", "-emit-llvm", "-o", "-"]
        ir = output_of([args.clang, *flags, path])
        kernels = list(simple_kernels(ir.decode()))
        if not kernels:
            continue
        ours: Callable[[str, list[Argument]], np.ndarray]
        if args.device:
            ours = partial(launch_by_command, [args.compiler, "run", "--device", args.device], ir)
        else:
            module = output_of([args.compiler, "-", "--filetype=obj", "-o", "-"], ir)
            ours = partial(launch, queue, cl.Program(queue.context, module).build())
        theirs = cl.Program(queue.context, path.read_text()).build(["-w", "-I", str(args.kernels)])
        for name, arguments in kernels:
            channels = slice(3 if name in UNDEFINED_ALPHA else 4)
            images = ours(name, arguments), launch(queue, theirs, name, arguments)
            verdicts.append(verdict(*(image[..., channels] for image in images)))
            print(f"{path.name}: {name}: {verdicts[-1]}", flush=True)

    agreeing = verdicts.count("identical") + verdicts.count("close")
    print(f"{agreeing} of {len(verdicts)} kernels agree, {verdicts.count('identical')} of them bit for bit")
    return 0 if verdicts and agreeing == len(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
