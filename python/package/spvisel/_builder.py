"""The Builder: the generated methods, and `with` blocks for the pairs of them that begin and end something."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from . import _native
from ._compiler import Module
from ._errors import UsageError
from ._methods import Methods
from ._types import Function, Type
from ._values import Operand, Pointer, Value

__all__ = ["Builder"]

OWN_FILES = (os.path.dirname(__file__) + os.sep, contextlib.__file__)


class Builder(Methods):
    """Builds one `Module`, a function at a time.

    A misuse raises at once, and the builder then takes no more calls. What only `finish`, the compiler or a launch can
    find is raised there, with the line that built the instruction as its `place`.
    """

    def __init__(self, triple: str | None = None, *, skip_file_prefixes: tuple[str, ...] = ()) -> None:
        """An empty module with 64-bit pointers, or for a target triple such as `spirv32`.

        A language that is embedded in Python names its own files in `skip_file_prefixes`, as for `warnings.warn`. Places
        are then the lines of its users.
        """
        self._native = _native.Builder(triple)
        self._skipped = OWN_FILES + skip_file_prefixes
        # An `if_` block has been left, and only the next call tells whether it has an `else_`.
        self._after_if = False

    def finish(self) -> Module:
        """The verified module. The builder cannot be used afterwards."""
        self._end_if()
        return Module(self._native.finish(*self._caller()))

    @contextmanager
    def kernel(
        self, name: str, /, *, workgroup_size: Sequence[int] | None = None, **params: Type | Pointer
    ) -> Iterator[tuple[Value, ...]]:
        """Declares a kernel and defines it: `with b.kernel("k", n=Type.I32, xs=Pointer(Type.F32)) as (n, xs):`."""
        types = [Type.pointer(param.space) if isinstance(param, Pointer) else param for param in params.values()]
        kernel = self.declare_kernel(name, types)
        if workgroup_size is not None:
            self.set_workgroup_size(kernel, [*workgroup_size, *[1] * (3 - len(workgroup_size))])
        for index, param_name in enumerate(params):
            self.name_param(kernel, index, param_name)
        with self.define(kernel) as values:
            pairs = zip(values, params.values(), strict=True)
            yield tuple(value.of(param.element) if isinstance(param, Pointer) else value for value, param in pairs)

    @contextmanager
    def define(self, function: Function) -> Iterator[tuple[Value, ...]]:
        """The body of a function that has been declared. It gives the parameters. One with no result needs no return."""
        self.begin_function(function)
        yield self.params()
        if self.is_block_open() and self.result_type() == Type.VOID:
            self.ret_void()
        self.end_function()

    @contextmanager
    def if_(self, condition: Operand) -> Iterator[None]:
        """The block runs only if `condition` holds."""
        self.begin_if(condition)
        yield
        self._end_if()
        self._after_if = True

    @contextmanager
    def else_(self) -> Iterator[None]:
        """The block runs if that of the `if_` right before it does not."""
        if not self._after_if:
            raise UsageError("`else_` must come right after the block of an `if_`")
        self._after_if = False
        self.begin_else()
        yield
        self.end_if()

    @contextmanager
    def loop(self) -> Iterator[None]:
        """The block repeats until `loop_while`, `break_loop` or a return leaves it."""
        self.begin_loop()
        yield
        self.end_loop()

    @contextmanager
    def while_(self, condition: Callable[[], Operand]) -> Iterator[None]:
        """The block repeats while a condition holds, which the function builds: `b.while_(lambda: n.value > 1)`."""
        if not callable(condition):
            raise TypeError("the condition must be computed in each round, so write `b.while_(lambda: …)`")
        with self.loop():
            self.loop_while(condition())
            yield

    @contextmanager
    def for_(self, start: Value | int, stop: Value | int | None = None, step: Value | int = 1) -> Iterator[Value]:
        """The block runs for each number of `range(start, stop, step)`: `with b.for_(n) as i:`."""
        if stop is None:
            start, stop = 0, start
        if not isinstance(step, Value) and step == 0:
            raise ValueError("the step must not be zero")
        ty = next((bound.ty for bound in (start, stop, step) if isinstance(bound, Value)), Type.I32)
        counter = self.variable(ty, start)
        with self.loop():
            i = counter.value
            if isinstance(step, Value):
                self.loop_while(((step > 0) & (i < stop)) | ((step < 0) & (i > stop)))
            else:
                self.loop_while(i < stop if step > 0 else i > stop)
            yield i
            self.begin_step()
            # A longer step could wrap around, back into the range.
            counter.value = i + step if not isinstance(step, Value) and abs(step) == 1 else self.saddsat(i, step)

    @contextmanager
    def switch(self, value: Value) -> Iterator[None]:
        """The block holds the `case` and `default` blocks among which an integer chooses."""
        self.begin_switch(value)
        yield
        self.end_switch()

    @contextmanager
    def case(self, *numbers: int) -> Iterator[None]:
        """The block runs for these numbers. It does not fall through."""
        self.begin_case(numbers)
        yield

    @contextmanager
    def default(self) -> Iterator[None]:
        """The block runs for every number that has no case."""
        self.begin_default()
        yield

    @contextmanager
    def scope(self) -> Iterator[None]:
        """A lexical scope for debuggers, at the current source location."""
        self.begin_scope()
        yield
        self.end_scope()

    def _call(self, method: str, *arguments: object) -> Any:
        if self._after_if:
            self._end_if()
        return self._native.call(method, *self._caller(), arguments)

    def _end_if(self) -> None:
        if self._after_if:
            self._after_if = False
            self.end_if()

    def _caller(self) -> tuple[str, int]:
        frame = sys._getframe(1)
        while frame.f_code.co_filename.startswith(self._skipped) and frame.f_back:
            frame = frame.f_back
        return frame.f_code.co_filename, frame.f_lineno or 0
