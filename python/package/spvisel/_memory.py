"""What a kernel can be given, besides numbers and NumPy's arrays."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _interpreter, _native
from .reflect import AddressMode

__all__ = ["Buffer", "Image", "Local", "Sampler", "Texels"]

NativeBuffer: TypeAlias = _native.Buffer | _interpreter.Buffer
NativeImage: TypeAlias = _native.Image


def stored_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """How a device holds these elements."""
    if dtype.hasobject or dtype.kind not in "biufcV":
        raise TypeError(f"a device cannot hold the dtype {dtype}")
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def stored_bytes(array: NDArray[Any]) -> bytes:
    """The elements in C's order, whatever the strides and the byte order are."""
    if not isinstance(array, np.ndarray):
        raise TypeError(f"this needs a NumPy array, not a `{type(array).__name__}`")
    return np.asarray(array, stored_dtype(array.dtype)).tobytes()


def texel_format(dtype: np.dtype[Any], channels: int, normalized: bool, bgra: bool = False) -> tuple[str, str]:
    """The order and the type of the channels, by their names in Rust."""
    order = {1: "R", 2: "Rg", 4: "Bgra" if bgra else "Rgba"}.get(channels)
    if order is None or (bgra and channels != 4):
        raise ValueError(
            f"a texel has {'4' if bgra else '1, 2 or 4'} channels, along the last axis, and not {channels}"
        )
    prefixes = {"i": "Snorm", "u": "Unorm"} if normalized else {"i": "I", "u": "U", "f": "F"}
    if dtype.kind not in prefixes or dtype.itemsize > (2 if normalized else 4):
        raise TypeError(f"no {'normalized ' * normalized}image has channels of {dtype}")
    return order, f"{prefixes[dtype.kind]}{8 * dtype.itemsize}"


class Memory:
    """An array on a device. It keeps its contents between launches, and is freed with its last reference."""

    _native: NativeBuffer | NativeImage

    def __init__(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self._shape = shape
        self._dtype = dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the array it was made from. The elements lie in C's order."""
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its elements."""
        return self._dtype

    @property
    def nbytes(self) -> int:
        """Its size in bytes."""
        return math.prod(self.shape) * self.dtype.itemsize

    def read(self) -> NDArray[Any]:
        """A copy of the contents."""
        return np.ndarray(self.shape, self.dtype, self._native.read())

    def write(self, array: NDArray[Any]) -> None:
        """Replaces the contents with those of an array of the same shape and dtype."""
        contents = stored_bytes(array)
        if stored_dtype(array.dtype) != self.dtype:
            raise TypeError(f"this holds {self.dtype}, not {array.dtype}")
        if array.shape != self.shape:
            raise ValueError(f"this has the shape {self.shape}, not {array.shape}")
        self._native.write(contents)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the memory of a device can only be copied")
        return np.asarray(self.read(), dtype)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.dtype} {self.shape}>"


class Buffer(Memory):
    """An array on a device, from `Device.buffer` or `Device.zeros`, for a kernel's global or constant pointer."""

    _native: NativeBuffer

    def __init__(self, native: NativeBuffer, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        super().__init__(shape, dtype)
        self._native = native

    @property
    def address(self) -> int:
        """Where kernels find the first element, to store in another buffer. It holds while this buffer lives."""
        return self._native.address()

    def view(self, dtype: DTypeLike) -> Buffer:
        """The same memory as a flat array of another dtype."""
        stored = stored_dtype(np.dtype(dtype))
        if stored != np.dtype(dtype) or not stored.itemsize or self.nbytes % stored.itemsize:
            raise ValueError(f"{self!r} cannot be seen as {np.dtype(dtype)}")
        return Buffer(self._native, (self.nbytes // stored.itemsize,), stored)

    def texels(self, channels: int, *, normalized: bool = False) -> Texels:
        """The buffer as an `image1d_buffer_t`, or as a shader's texel buffer."""
        return Texels(self, texel_format(self.dtype, channels, normalized))


class Image(Memory):
    """An image on a device, from `Device.image`."""

    _native: NativeImage

    def __init__(self, native: NativeImage, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        super().__init__(shape, dtype)
        self._native = native


@dataclass(frozen=True)
class Texels:
    """A buffer that a kernel reads and writes as an image of one dimension, from `Buffer.texels`."""

    buffer: Buffer
    format: tuple[str, str]


@dataclass(frozen=True)
class Local:
    """Work-group memory of this many bytes, for a kernel's local pointer."""

    nbytes: int


@dataclass(frozen=True)
class Sampler:
    """How a kernel samples an image."""

    address_mode: AddressMode = AddressMode.CLAMP_TO_EDGE
    """What lies outside the image. To repeat it, coordinates must be normalized."""
    normalized_coordinates: bool = False
    """Whether coordinates run from 0 to 1, and not over the texels."""
    linear: bool = False
    """Whether it filters linearly, and does not take the nearest texel."""
