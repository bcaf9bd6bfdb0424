"""Values, with their operators, and variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np

from ._operators import OPERATORS
from ._types import Function, Space, Type, ValueHandle, VariableHandle

if TYPE_CHECKING:
    from ._builder import Builder

__all__ = ["Argument", "Operand", "Pointer", "Value", "Variable"]


@dataclass(frozen=True)
class Pointer:
    """For `Builder.kernel`: a parameter that points to `element`s, and can be indexed."""

    element: Type
    space: Space = Space.CROSS_WORKGROUP


def binary(symbol: str, is_reflected: bool = False) -> Callable[[Value, Operand], Value]:
    operator = OPERATORS[symbol]

    def apply(value: Value, other: Any) -> Value:
        b = value._builder
        ty = value.ty
        if ty.is_float:
            operation = operator.floats
        elif ty.is_int:
            operation = operator.booleans if ty.bits == 1 else operator.integers
        elif ty.space is None:
            # The method takes a matrix, and refuses any other aggregate.
            operation = operator.floats
        elif symbol == "+":
            return value.at(other)
        else:
            operation = operator.booleans if operator.floats else None
        if operation is None:
            hint = "; use `//`, or convert with `sitofp`" if symbol == "/" and ty.is_int else ""
            raise TypeError(f"`{symbol}` does not take {value!r}{hint}")

        if isinstance(other, Value):
            value, other = broadcast(b, value, other)
        elif not isinstance(other, (int, float, np.integer, np.floating, np.bool_)):
            raise TypeError(f"`{symbol}` needs a `Value` or a number, not a `{type(other).__name__}`")
        elif operator.minds_sign and ty.is_int and (bits := ty.bits or 1) > 1 and other >= 1 << bits - 1:
            raise OverflowError(f"`{symbol}` takes signed integers, and {other} is too large for {bits} bits")
        elif not isinstance(operation, str):
            other = b.constant(ty, other)
        x, y = (other, value) if is_reflected else (value, other)
        result: Value = getattr(b, operation)(x, y) if isinstance(operation, str) else operation(b, x, y)
        return result

    return apply


def broadcast(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """Beside a vector, a scalar stands for one in each lane."""
    x_lanes, y_lanes = x.ty.lanes, y.ty.lanes
    if x_lanes and not y_lanes and y.ty.bits:
        return x, b.splat(y, x_lanes)
    if y_lanes and not x_lanes and x.ty.bits:
        return b.splat(x, y_lanes), y
    return x, y


class Value(ValueHandle):
    """A constant or an address of a global, good in any function, or a result, good in the function that computes it.

    Operators build instructions, and take integers as signed. `value[i]` is a lane of a vector, a member of an
    aggregate, or an element behind a pointer that knows what it points to: see `of`.
    """

    __slots__ = ("_element",)
    _builder: Builder
    _element: Type

    # NumPy's numbers then leave `number * value` to this class.
    __array_ufunc__ = None

    __add__, __radd__ = binary("+"), binary("+", True)
    __sub__, __rsub__ = binary("-"), binary("-", True)
    __mul__, __rmul__ = binary("*"), binary("*", True)
    __truediv__, __rtruediv__ = binary("/"), binary("/", True)
    __floordiv__, __rfloordiv__ = binary("//"), binary("//", True)
    __mod__, __rmod__ = binary("%"), binary("%", True)
    __pow__, __rpow__ = binary("**"), binary("**", True)
    __and__, __rand__ = binary("&"), binary("&", True)
    __or__, __ror__ = binary("|"), binary("|", True)
    __xor__, __rxor__ = binary("^"), binary("^", True)
    __lshift__, __rlshift__ = binary("<<"), binary("<<", True)
    __rshift__, __rrshift__ = binary(">>"), binary(">>", True)
    __lt__, __le__, __gt__, __ge__ = binary("<"), binary("<="), binary(">"), binary(">=")
    __eq__, __ne__ = binary("=="), binary("!=")  # type: ignore[assignment]
    __hash__ = object.__hash__

    def __matmul__(self, other: Value) -> Value:
        b = self._builder
        are_vectors = self.ty.lanes and isinstance(other, Value) and other.ty.lanes
        return b.dot(self, other) if are_vectors else b.matrix_multiply(self, other)

    def __neg__(self) -> Value:
        return 0 - self if self.ty.is_int else self._builder.fneg(self)

    def __pos__(self) -> Value:
        return self

    def __abs__(self) -> Value:
        return self._builder.abs(self) if self.ty.is_int else self._builder.fabs(self)

    def __invert__(self) -> Value:
        return self ^ -1

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a `Value` is not known until the kernel runs: write `with b.if_(…)` for `if`, `b.while_` for `while`, "
            "and `&`, `|` and `~` for `and`, `or` and `not`"
        )

    def of(self, element: Type) -> Value:
        """This pointer, as one to the first of some `element`s. It can be indexed, and `pointer + i` is an address."""
        if self.ty.space is None:
            raise TypeError(f"only a pointer has elements, and not {self!r}")
        pointer = Value._of(self._handle, self._builder)
        pointer._element = element
        return pointer

    def at(self, index: Operand) -> Value:
        """The address of `self[index]`. As in C, a negative index counts back from the pointer."""
        if not hasattr(self, "_element"):
            raise TypeError(f"{self!r} has no elements in memory; a pointer gets them from `.of(Type.F32)`")
        pointer = self._builder.element(self._element, self, index)
        pointer._element = self._element
        return pointer

    def __getitem__(self, index: Value | int) -> Value:
        b = self._builder
        ty = self.ty
        if ty.space is not None and ty.lanes is None:
            pointer = self.at(index)
            return b.load(pointer._element, pointer)
        if isinstance(index, Value):
            return b.extract_dynamic(self, index)
        return b.extract(self, range(ty.lanes)[index] if ty.lanes else index)

    def __setitem__(self, index: Value | int, value: Operand) -> None:
        b = self._builder
        if self.ty.space is None:
            raise TypeError(f"{self!r} cannot change; `insert` makes a copy with another member")
        pointer = self.at(index)
        if not isinstance(value, Value):
            value = b.constant(self._element, value)
        elif value.ty != self._element:
            raise TypeError(f"the elements are of {self._element!r}, and this is {value!r}")
        b.store(pointer, value)

    def __iter__(self) -> Iterator[Value]:
        lanes = self.ty.lanes
        if lanes is None:
            raise TypeError(f"only a vector can be unpacked, and not {self!r}")
        return iter([self._builder.extract(self, lane) for lane in range(lanes)])

    def __repr__(self) -> str:
        return f"<Value {self.ty._handle!r}>"


class Variable(VariableHandle):
    """A mutable variable of the function that is being built: `total.value += x`. It becomes SSA values."""

    __slots__ = ()
    _builder: Builder

    @property
    def value(self) -> Value:
        """What it holds here."""
        return self._builder.get(self)

    @value.setter
    def value(self, value: Operand) -> None:
        self._builder.set(self, value)


Operand: TypeAlias = Value | int | float | np.integer | np.floating | np.bool_
"""A number takes the type that the instruction needs. Where nothing decides, an `int` is an `I32` and one of NumPy's
numbers of 32 or 64 bits keeps its type; any other is refused."""

Argument: TypeAlias = Operand | Type | Function | str
"""An operand of a SPIR-V instruction, a decoration or an execution mode. A `str` is text, or names enumerants."""
