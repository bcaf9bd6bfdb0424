"""Checks the arguments of a launch against the kernel's prototype, and copies NumPy's arrays in and out."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _interpreter, _native
from ._errors import UsageError
from ._memory import Buffer, Image, Local, NativeBuffer, Sampler, Texels, stored_bytes, stored_dtype
from ._prototypes import (
    ParameterKindAggregate,
    ParameterKindBuffer,
    ParameterKindLocal,
    ParameterKindNumber,
    Prototype,
)

Number: TypeAlias = int | float | np.generic
KernelArgument: TypeAlias = (
    NDArray[Any] | Buffer | Number | Sequence[Number] | bytes | Local | Image | Texels | Sampler | None
)

# NumPy's test for shared memory is exact, and can take exponential time.
OVERLAP_WORK = 100_000


@dataclass
class Copy:
    """An array that is on the device for one launch."""

    subject: str
    array: NDArray[Any]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    contents: bytes
    buffer: NativeBuffer


class Arguments:
    """Those of one launch. `native` is what the native program takes."""

    def __init__(self, device: _native.Device | _interpreter.Device, prototype: Prototype, given: Sequence[object]):
        self.device = device
        self.copies: dict[object, Copy] = {}
        self.native = list(
            self.for_shader(prototype, given) if prototype.is_shader else self.for_kernel(prototype, given)
        )

    def for_kernel(self, prototype: Prototype, given: Sequence[object]) -> Iterator[object]:
        if len(given) != len(prototype.parameters):
            raise TypeError(f"`{prototype.name}` takes {len(prototype.parameters)} arguments, not {len(given)}")
        for index, (parameter, argument) in enumerate(zip(prototype.parameters, given, strict=True)):
            subject = f"argument {index} of `{prototype.name}`" + (f" (`{parameter.name}`)" if parameter.name else "")
            match parameter.kind, argument:
                case ParameterKindNumber() as number, _:
                    yield number_bytes(subject, number, argument)
                case ParameterKindAggregate(size, scalars), _:
                    yield aggregate_bytes(subject, size, scalars, argument)
                case ParameterKindBuffer(scalars), np.ndarray() | Buffer() | None:
                    yield self.resource(subject, scalars, argument)
                case ParameterKindBuffer(), _:
                    raise wrong_type(subject, "a NumPy array or a `Buffer`", argument)
                case ParameterKindLocal(), Local(nbytes):
                    yield size_of_local(nbytes)
                case ParameterKindLocal(), _:
                    raise wrong_type(subject, "`Local(nbytes)`", argument)
                case _, Image() | Texels() | Sampler():
                    yield self.resource(subject, (), argument)
                case _:
                    raise wrong_type(subject, "an `Image`, `Texels` or a `Sampler`", argument)

    def for_shader(self, prototype: Prototype, given: Sequence[object]) -> Iterator[object]:
        """The n-th resource goes to binding n, and the values are the push constants."""
        bindings = itertools.count()
        for index, argument in enumerate(given):
            subject = f"argument {index} of `{prototype.name}`"
            match argument:
                case np.generic():
                    yield stored_bytes(np.asarray(argument))
                case bytes():
                    yield argument
                case Local(nbytes):
                    yield size_of_local(nbytes)
                case np.ndarray() | Buffer() | Image() | Texels() | Sampler() | None:
                    binding = next(bindings)
                    scalars = [name for it in prototype.buffers if it.binding == binding for name in it.scalars]
                    yield self.resource(subject, scalars, argument)
                case _:
                    raise wrong_type(subject, "a resource, or a value with a type such as `np.float32(2)`", argument)

    def resource(self, subject: str, scalars: Sequence[str], argument: object) -> object:
        match argument:
            case np.ndarray():
                check_dtype(subject, scalars, stored_dtype(argument.dtype))
                return self.copy_in(subject, argument)
            case Buffer():
                check_dtype(subject, scalars, argument.dtype)
                return self.own(subject, argument)
            case Texels(buffer, texel):
                return self.own(subject, buffer), texel
            case Image():
                return argument._native
            case Sampler(address_mode, normalized_coordinates, linear):
                return address_mode.value, normalized_coordinates, linear
        return None

    def own(self, subject: str, buffer: Buffer) -> object:
        if isinstance(buffer._native, _interpreter.Buffer) != isinstance(self.device, _interpreter.Device):
            raise UsageError(f"{subject} belongs to another device")
        return buffer._native

    def copy_in(self, subject: str, array: NDArray[Any]) -> object:
        """An array that is passed twice is one buffer."""
        key = (array.__array_interface__["data"][0], array.shape, array.strides, array.dtype)
        if key not in self.copies:
            contents = stored_bytes(array)
            self.copies[key] = Copy(subject, array, array.shape, array.dtype, contents, self.device.buffer(contents))
        elif array.flags.writeable:
            self.copies[key].array = array
        return self.copies[key].buffer

    def copy_out(self) -> None:
        """Updates the arrays that the kernel has changed, or if it cannot update all of them, none."""
        results = [(copy, copy.buffer.read()) for copy in self.copies.values()]
        changed = [(copy, contents) for copy, contents in results if contents != copy.contents]
        for copy, _ in changed:
            if (copy.array.shape, copy.array.dtype) != (copy.shape, copy.dtype):
                raise ValueError(f"{copy.subject} was resized or reshaped during the launch")
            if not copy.array.flags.writeable:
                raise ValueError(f"the kernel wrote to {copy.subject}, which is read-only")
            if may_overlap_itself(copy.array):
                raise ValueError(f"the kernel wrote to {copy.subject}, whose elements share memory")
        for (a, _), (b, _) in itertools.combinations(changed, 2):
            if may_overlap(a.array, b.array):
                raise ValueError(f"the kernel wrote to {a.subject} and to {b.subject}, which share memory")
        for copy, contents in changed:
            np.copyto(np.asarray(copy.array), np.ndarray(copy.shape, stored_dtype(copy.dtype), contents))


def may_overlap(a: NDArray[Any], b: NDArray[Any]) -> bool:
    try:
        return np.shares_memory(a, b, max_work=OVERLAP_WORK)  # type: ignore[arg-type, unused-ignore]
    except RuntimeError:
        return True


def may_overlap_itself(array: NDArray[Any]) -> bool:
    """Whether a stride is shorter than what the shorter ones span, as after `as_strided`."""
    span = array.itemsize
    for stride, length in sorted(
        (abs(stride), n) for stride, n in zip(array.strides, array.shape, strict=True) if n > 1
    ):
        if stride < span:
            return True
        span += stride * (length - 1)
    return False


def wrong_type(subject: str, wanted: str, argument: object) -> TypeError:
    return TypeError(f"{subject} should be {wanted}, not a `{type(argument).__name__}`")


def size_of_local(nbytes: int) -> int:
    if not 0 < operator.index(nbytes) < 1 << 63:
        raise ValueError(f"{nbytes} is no size of local memory")
    return operator.index(nbytes)


@lru_cache
def scalars_of(dtype: np.dtype[Any]) -> frozenset[str]:
    """The numbers in a dtype, as MIR spells them. Raw bytes have none."""
    dtype = dtype.base
    if dtype.fields is not None:
        return frozenset().union(*(scalars_of(field[0]) for field in dtype.fields.values()))
    bits = 8 * dtype.itemsize
    match dtype.kind:
        case "b" | "i" | "u":
            return frozenset([f"i{bits}"])
        case "f" | "c":
            return frozenset([f"f{bits if dtype.kind == 'f' else bits // 2}"])
    return frozenset([] if dtype.type is np.void else [dtype.name.replace("bfloat", "bf")])


def check_dtype(subject: str, scalars: Sequence[str], dtype: np.dtype[Any]) -> None:
    """An array's type must be among those that the kernel accesses. A record must have them all."""
    given = scalars_of(dtype)
    # NumPy has no bfloat16, so its bits will do.
    accessed = {"i8" if name == "i1" else "i16" if name == "bf16" and "bf16" not in given else name for name in scalars}
    if given and accessed and not (given >= accessed if dtype.fields else given <= accessed):
        names = " and ".join(name.replace("f", "float").replace("i", "int") for name in sorted(accessed))
        raise TypeError(
            f"{subject} holds {dtype}, but the kernel accesses it as {names}; "
            "convert it with `astype`, or pass its bytes as they are with `view`"
        )


def aggregate_bytes(subject: str, size: int, scalars: Sequence[str], argument: object) -> bytes:
    if isinstance(argument, (np.ndarray, np.generic)):
        check_dtype(subject, scalars, stored_dtype(argument.dtype))
        argument = stored_bytes(np.asarray(argument))
    if not isinstance(argument, bytes):
        raise wrong_type(subject, "a NumPy record or array, or `bytes`", argument)
    if len(argument) != size:
        raise ValueError(f"{subject} should have {size} bytes, not {len(argument)}")
    return argument


def number_bytes(subject: str, number: ParameterKindNumber, argument: Any) -> bytes:
    """Converts by value, whatever type the argument has."""
    lanes = [argument]
    if number.lanes > 1:
        if not isinstance(argument, (list, tuple, np.ndarray)) or np.shape(argument) != (number.lanes,):
            raise wrong_type(subject, f"a sequence of {number.lanes} numbers", argument)
        lanes = list(argument)
    encode = integer_bytes if number.scalar.startswith("i") else float_bytes
    return b"".join(encode(subject, number.scalar, lane) for lane in lanes).ljust(number.size, b"\0")


def integer_bytes(subject: str, scalar: str, argument: object) -> bytes:
    if not isinstance(argument, (int, np.integer, np.bool_)):
        raise wrong_type(subject, "an integer", argument)
    bits = int(scalar[1:])
    if not -(1 << bits - 1) <= int(argument) < 1 << bits:
        raise OverflowError(f"{subject} has {bits} bits, which cannot hold {argument}")
    return (int(argument) % (1 << bits)).to_bytes((bits + 7) // 8, "little")


def float_bytes(subject: str, scalar: str, argument: object) -> bytes:
    if not isinstance(argument, (int, float, np.integer, np.floating)):
        raise wrong_type(subject, "a float", argument)
    if scalar != "bf16":
        return np.array(argument, f"<f{int(scalar[1:]) // 8}").tobytes()
    # A bfloat16 is the high half of a float32 that has only 8 significant bits.
    number = float(argument)
    if math.isfinite(number):
        unit = 2.0 ** max(math.frexp(number)[1] - 8, -133)
        number = math.copysign(round(number / unit) * unit, number)
    return np.array(number, "<f4").tobytes()[2:]
