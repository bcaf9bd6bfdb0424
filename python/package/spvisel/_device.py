"""Devices, and the programs that run on them."""

from __future__ import annotations

import atexit
import math
import operator
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, SupportsIndex, TypeAlias, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _interpreter, _native
from ._arguments import Arguments, KernelArgument
from ._compiler import Compiler, Source
from ._errors import DriverError, LimitError, UsageError
from ._memory import Buffer, Image, stored_bytes, stored_dtype, texel_format
from ._options import Options
from ._prototypes import Prototype
from .reflect import Reflection

__all__ = ["Device", "DeviceInfo", "KernelArgument", "Program", "devices"]

Sizes: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

atexit.register(_native.exit)


@dataclass(frozen=True)
class DeviceInfo:
    """A device that can be opened."""

    id: str
    """What `Device` takes, such as `vulkan:0`."""
    name: str
    """What its driver calls it."""
    type: str
    """`DiscreteGpu`, `IntegratedGpu`, `Other` or `Cpu`."""
    target_env: str
    """The latest environment that it runs, such as `vulkan1.3`. It is empty for the interpreter."""


def devices(api: Literal["vulkan", "opencl"]) -> list[DeviceInfo]:
    """Those of one API, GPUs first. If there is none, `DriverError` says what to install."""
    return [DeviceInfo(*info) for info in _native.devices(api)]


def sizes(given: Sizes, what: str) -> tuple[int, ...]:
    counts = tuple(map(operator.index, given if isinstance(given, (Sequence, np.ndarray)) else [given]))
    if min(counts, default=0) < 0:
        raise ValueError(f"{what} cannot be negative")
    if max(counts, default=0) > sys.maxsize:
        raise LimitError(f"{what} {counts} is past any device's limit")
    return counts


class Device:
    """An open device, which makes buffers, images and programs.

    Every call has finished on the device when it returns, and releases the GIL meanwhile. Threads may share a device
    and all that it has made; their calls take turns.
    """

    def __init__(self, id: str | None = None) -> None:
        """Opens `vulkan`, `opencl`, an id such as `vulkan:1`, or `interpreter`.

        With no id it takes the first Vulkan device, else the first OpenCL device, and else warns and interprets.
        """
        self._native: _native.Device | _interpreter.Device = _interpreter.Device()
        try:
            if id != "interpreter":
                self._native = _native.Device(id)
        except DriverError as error:
            if id is not None:
                raise
            warnings.warn(f"kernels will run in the interpreter, which is slow:\n{error}", RuntimeWarning, stacklevel=2)

    @property
    def info(self) -> DeviceInfo:
        """What it is."""
        return DeviceInfo(*self._native.info())

    def compile(
        self,
        source: Source,
        compiler: Compiler | None = None,
        *,
        printf_bytes: int | None = None,
        **options: Unpack[Options],
    ) -> Program:
        """Compiles for this device, with these options or with a compiler's.

        On Vulkan, `printf_bytes` makes room for more than 1 MiB of `printf` in one launch.
        """
        if compiler and options:
            raise TypeError("pass a compiler or options, not both")
        compiler = compiler or Compiler(**options)
        module = compiler.read(source)._native
        native = self._native.compile(compiler._native, module, printf_bytes)
        return Program(self, native, [Prototype._of(data) for data in compiler._native.prototypes(module)])

    def buffer(self, array: NDArray[Any]) -> Buffer:
        """A buffer that holds a copy of `array`."""
        return Buffer(self._native.buffer(stored_bytes(array)), array.shape, stored_dtype(array.dtype))

    def zeros(self, shape: Sizes, dtype: DTypeLike) -> Buffer:
        """A buffer of zeros."""
        stored = stored_dtype(np.dtype(dtype))
        shape = sizes(shape, "the shape")
        (size,) = sizes(math.prod(shape) * stored.itemsize, "the size")
        return Buffer(self._native.zeros(size), shape, stored)

    def image(
        self, array: NDArray[Any], *, normalized: bool = False, layered: bool = False, bgra: bool = False
    ) -> Image:
        """An image that holds a copy of `array`, whose shape is such as `(height, width, channels)`.

        A kernel sees `normalized` integers as floats from 0 or -1 to 1. The first axis of a `layered` one picks a layer.
        """
        contents = stored_bytes(array)
        if not 2 + layered <= array.ndim <= 4:
            raise ValueError(f"an image has one to three axes and then one of channels, so not the shape {array.shape}")
        *axes, channels = array.shape
        layers = axes.pop(0) if layered else None
        native = self._native.image(axes[::-1], layers, texel_format(array.dtype, channels, normalized, bgra), contents)
        return Image(native, array.shape, stored_dtype(array.dtype))

    def __repr__(self) -> str:
        return f"<Device {self.info.id}: {self.info.name}>"


class Program:
    """A module on a device, from `Device.compile`. Only the first launch of a kernel waits for the driver's compiler."""

    def __init__(self, device: Device, native: _native.Program | _interpreter.Program, prototypes: list[Prototype]):
        self._device = device
        self._native = native
        self._prototypes = {prototype.name: prototype for prototype in prototypes}

    @cached_property
    def reflection(self) -> Reflection:
        """Its kernels, and what each takes."""
        return Reflection._of(self._native.reflection())

    def launch(
        self, name: str, grid: Sizes, /, *arguments: KernelArgument, local: Sizes = (), offset: Sizes = ()
    ) -> None:
        """Runs a kernel or a compute shader on a grid of so many invocations, and waits for it.

        NumPy's arrays are copied to the device, and back if the kernel changes them; after an error they are as before.
        `local` is the size of a work-group, which must divide the grid, and `offset` the first global id.

        Only the interpreter checks that a kernel stays within its buffers. On a CPU, one that does not can crash Python.
        """
        self._run(name, (grid, local, offset), arguments, False)

    def time(
        self, name: str, grid: Sizes, /, *arguments: KernelArgument, local: Sizes = (), offset: Sizes = ()
    ) -> float:
        """Launches, and gives the seconds that the kernel took by the device's clock."""
        return self._run(name, (grid, local, offset), arguments, True)

    def _run(self, name: str, grid: tuple[Sizes, Sizes, Sizes], given: Sequence[object], is_timed: bool) -> float:
        if name not in self._prototypes:
            known = ", ".join(f"`{known}`" for known in self._prototypes) or "none"
            raise UsageError(f"there is no entry point `{name}`; the module has {known}")
        counts = [sizes(grid[0], "the grid"), sizes(grid[1], "the local size"), sizes(grid[2], "the offset")]
        if not counts[0]:
            raise UsageError("a grid has one to three dimensions")
        arguments = Arguments(self._device._native, self._prototypes[name], given)
        try:
            seconds = self._native.launch(name, counts, arguments.native, is_timed)
        finally:
            if text := self._native.printed():
                print(end=text)
        arguments.copy_out()
        return seconds
