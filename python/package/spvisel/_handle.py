"""What the generated classes build on."""

from __future__ import annotations

from typing import Any, Self

from . import _native


class Handle:
    """Wraps a value of one of the Rust Builder's types. `_builder` is the `Builder` that made it, or `None`."""

    __slots__ = ("_builder", "_handle")

    def __init__(self) -> None:
        raise TypeError(f"a `{type(self).__name__}` comes from a `Builder`, or from a member of its class")

    def _adopt(self, handle: _native.Handle, builder: Any) -> None:
        self._handle = handle
        self._builder = builder

    @classmethod
    def _of(cls, handle: _native.Handle, builder: Any) -> Self:
        self = object.__new__(cls)
        self._adopt(handle, builder)
        return self

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        name, text = type(self).__name__, repr(self._handle)
        return text if text.startswith(name) else f"<{name} {text}>"


class Caller:
    """What the generated methods need of `Builder`."""

    @property
    def _builder(self) -> Self:
        return self

    def _call(self, method: str, *arguments: object) -> Any:
        raise NotImplementedError
