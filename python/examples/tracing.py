"""A language for kernels, embedded in Python. `@kernel` runs a function once on symbolic arguments, and compiles what
it did. Python's own `if` and `for` run while tracing, and so unroll; `when` and `span` are the kernel's.

    python tracing.py [DEVICE]
"""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spvisel import Buffer, Builder, Device, KernelArgument, Module, Operand, Pointer, Program, Type, Value, Variable

TYPES = {"float32": Type.F32, "float64": Type.F64, "int32": Type.I32, "int64": Type.I64}

Index = Value | int


class Tracer(NamedTuple):
    builder: Builder
    invocations: int


TRACER: ContextVar[Tracer] = ContextVar("tracer")


def builder() -> Builder:
    return TRACER.get().builder


@dataclass
class Tensor:
    """An array in C's order, as a kernel sees it."""

    data: Value
    element: Type
    shape: Sequence[Index]

    def __getitem__(self, indices: Index | tuple[Index, ...]) -> Value:
        return self.data[self.offset(indices)]

    def __setitem__(self, indices: Index | tuple[Index, ...], value: Operand) -> None:
        self.data[self.offset(indices)] = value

    def offset(self, indices: Index | tuple[Index, ...]) -> Index:
        first, *rest = indices if isinstance(indices, tuple) else [indices]
        if 1 + len(rest) != len(self.shape):
            raise IndexError(f"this tensor has {len(self.shape)} axes, not {1 + len(rest)}")
        for index, length in zip(rest, self.shape[1:], strict=True):
            first = first * length + index
        return first

    def get(self, row: Value, column: Value) -> Value:
        """An element of a matrix, or zero past its end."""
        element = variable(self.element, 0)
        with when((row < self.shape[0]) & (column < self.shape[1])):
            element.value = self[row, column]
        return element.value


def variable(ty: Type, initial: Operand) -> Variable:
    return builder().variable(ty, initial)


def when(condition: Value) -> AbstractContextManager[None]:
    return builder().if_(condition)


def span(start: Index, stop: Index, step: Index = 1) -> Iterator[Value]:
    """A `range` for the kernel. Python goes through the body once."""
    with builder().for_(start, stop, step) as index:
        yield index


def shared(element: Type, *shape: int) -> Tensor:
    """A tensor that the work-group shares."""
    b = builder()
    return Tensor(b.workgroup_memory("shared", b.array_type(element, math.prod(shape))).of(element), element, shape)


def reduce(value: Value, combine: Callable[[Value, Value], Value]) -> Value:
    """Combines the values of a work-group of one dimension, by halves, and gives each invocation the result."""
    b, invocations = TRACER.get()
    parts, me = shared(value.ty, invocations), b.local_id(0)
    parts[me] = value
    b.workgroup_barrier()
    count = variable(Type.I32, invocations)
    with b.while_(lambda: count.value > 1):
        half = (count.value + 1) >> 1
        with when(me + half < count.value):
            parts[me] = combine(parts[me], parts[me + half])
        b.workgroup_barrier()
        count.value = half
    result = parts[0]
    b.workgroup_barrier()
    return result


class Spec(NamedTuple):
    """What a kernel is compiled for: all else about an argument may change between launches."""

    dtype: str
    ndim: int | None = None

    @staticmethod
    def of(argument: NDArray[Any] | Buffer | float) -> Spec:
        if isinstance(argument, (np.ndarray, Buffer)):
            return Spec(argument.dtype.name, len(argument.shape))
        return Spec("int32" if isinstance(argument, (int, np.integer)) else "float32")


class Kernel:
    def __init__(self, function: Callable[..., None], local: tuple[int, ...]) -> None:
        self.function = function
        self.local = local
        self.names = list(inspect.signature(function).parameters)
        self.programs: dict[tuple[Device, tuple[Spec, ...]], Program] = {}

    def trace(self, *specs: Spec) -> Module:
        """An array becomes a pointer and then the length of each axis."""
        params: dict[str, Type | Pointer] = {}
        for name, (dtype, ndim) in zip(self.names, specs, strict=True):
            if dtype not in TYPES:
                raise TypeError(f"`{name}` holds {dtype}, which is none of {', '.join(TYPES)}")
            params[name] = TYPES[dtype] if ndim is None else Pointer(TYPES[dtype])
            params.update({f"{name}.shape[{axis}]": Type.I32 for axis in range(ndim or 0)})
        b = Builder()
        token = TRACER.set(Tracer(b, math.prod(self.local)))
        try:
            with b.kernel(self.function.__name__, workgroup_size=self.local, **params) as all_values:
                values = iter(all_values)
                arguments = (
                    value if ndim is None else Tensor(value, TYPES[dtype], [next(values) for _ in range(ndim)])
                    for (dtype, ndim), value in zip(specs, values, strict=True)
                )
                self.function(*arguments)
        finally:
            TRACER.reset(token)
        return b.finish()

    def __call__(self, device: Device, groups: Sequence[int], *arguments: NDArray[Any] | Buffer | float) -> None:
        specs = tuple(map(Spec.of, arguments))
        if (device, specs) not in self.programs:
            self.programs[device, specs] = device.compile(self.trace(*specs))
        flat: list[KernelArgument] = [it for argument in arguments for it in (argument, *np.shape(argument))]
        grid = [count * size for count, size in zip(groups, self.local, strict=True)]
        self.programs[device, specs].launch(self.function.__name__, grid, *flat)


def kernel(*local: int) -> Callable[[Callable[..., None]], Kernel]:
    """Makes a kernel of a function, for work-groups of this size."""
    return lambda function: Kernel(function, local)


THREADS = 64
TILE = 8


@kernel(THREADS)
def softmax(x: Tensor, y: Tensor) -> None:
    """One work-group for each row."""
    b = builder()
    row, first, columns = b.group_id(0), b.local_id(0), x.shape[1]
    own_max, own_sum = variable(x.element, -math.inf), variable(x.element, 0)
    for column in span(first, columns, THREADS):
        own_max.value = b.fmaxnum(own_max.value, x[row, column])
    largest = reduce(own_max.value, b.fmaxnum)
    for column in span(first, columns, THREADS):
        y[row, column] = power = b.fexp(x[row, column] - largest)
        own_sum.value += power
    total = reduce(own_sum.value, b.fadd)
    for column in span(first, columns, THREADS):
        y[row, column] /= total


@kernel(TILE, TILE)
def matmul(left: Tensor, right: Tensor, product: Tensor) -> None:
    """One work-group for each tile of the product."""
    b = builder()
    column, row, x, y = b.global_id(0), b.global_id(1), b.local_id(0), b.local_id(1)
    left_tile, right_tile = shared(left.element, TILE, TILE), shared(right.element, TILE, TILE)
    total = variable(product.element, 0)
    for start in span(0, left.shape[1], TILE):
        left_tile[y, x] = left.get(row, start + x)
        right_tile[y, x] = right.get(start + y, column)
        b.workgroup_barrier()
        for k in range(TILE):
            total.value += left_tile[y, k] * right_tile[k, x]
        b.workgroup_barrier()
    with when((row < product.shape[0]) & (column < product.shape[1])):
        product[row, column] = total.value


def main(device: Device) -> None:
    random = np.random.default_rng(0)
    x, w = random.standard_normal((13, 100), np.float32), random.standard_normal((100, 11), np.float32)
    # The weights stay on the device between the two kernels.
    weights, product = device.zeros(x.shape, np.float32), np.zeros((13, 11), np.float32)
    softmax(device, [13], x, weights)
    matmul(device, [math.ceil(11 / TILE), math.ceil(13 / TILE)], weights, w, product)
    np.testing.assert_allclose(product, np.exp(x) / np.exp(x).sum(axis=1, keepdims=True) @ w, atol=1e-5)
    print(f"softmax(x) @ w on {device.info.name} is NumPy's")


if __name__ == "__main__":
    main(Device(*sys.argv[1:]))
