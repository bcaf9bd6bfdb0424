"""What Python's operators build. They mean what they do in NumPy, on integers that are signed and wrap."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ._builder import Builder
    from ._values import Value


class Operator(NamedTuple):
    """For each kind of type: the name of a method of the Builder, a function that builds it, or `None` to refuse."""

    floats: str | Callable[[Builder, Value, Value], Value] | None
    integers: str | Callable[[Builder, Value, Value], Value] | None
    booleans: str | None = None
    minds_sign: bool = False


def rounded_up(rest: Value, divisor: Value) -> Value:
    """Whether a division that rounded towards zero, and left `rest`, gave more than the floor."""
    return (rest != 0) & ((rest < 0) ^ (divisor < 0))


def integer_modulo(b: Builder, x: Value, y: Value) -> Value:
    rest = b.srem(x, y)
    return b.select(rounded_up(rest, y), rest + y, rest)


def integer_floor_division(b: Builder, x: Value, y: Value) -> Value:
    quotient = b.sdiv(x, y)
    return b.select(rounded_up(x - quotient * y, y), quotient - 1, quotient)


def float_modulo(b: Builder, x: Value, y: Value) -> Value:
    rest = b.frem(x, y)
    return b.select(rounded_up(rest, y), rest + y, b.fcopysign(rest, y))


def float_floor_division(b: Builder, x: Value, y: Value) -> Value:
    rest = b.frem(x, y)
    quotient = b.intrinsic_roundeven((x - rest) / y)
    return b.select(rounded_up(rest, y), quotient - 1, quotient)


OPERATORS = {
    "+": Operator("fadd", "add"),
    "-": Operator("fsub", "sub"),
    "*": Operator("fmul", "mul"),
    "/": Operator("fdiv", None),
    "//": Operator(float_floor_division, integer_floor_division, minds_sign=True),
    "%": Operator(float_modulo, integer_modulo, minds_sign=True),
    "**": Operator("fpow", None),
    "&": Operator(None, "and_", "and_"),
    "|": Operator(None, "or_", "or_"),
    "^": Operator(None, "xor", "xor"),
    "<<": Operator(None, "shl"),
    ">>": Operator(None, "ashr", minds_sign=True),
    "==": Operator("fcmp_oeq", "icmp_eq", "icmp_eq"),
    "!=": Operator("fcmp_une", "icmp_ne", "icmp_ne"),
    "<": Operator("fcmp_olt", "icmp_slt", "icmp_ult", minds_sign=True),
    "<=": Operator("fcmp_ole", "icmp_sle", "icmp_ule", minds_sign=True),
    ">": Operator("fcmp_ogt", "icmp_sgt", "icmp_ugt", minds_sign=True),
    ">=": Operator("fcmp_oge", "icmp_sge", "icmp_uge", minds_sign=True),
}
