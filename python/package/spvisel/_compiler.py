"""From LLVM IR, bitcode, MIR text or a `Module` to SPIR-V."""

from __future__ import annotations

import difflib
import os
import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import LimitError
from ._options import REPEATABLE, Options
from .reflect import Reflection

__all__ = ["Compiler", "Module", "Output", "Source", "Stage", "compile"]

Stage: TypeAlias = Literal["read", "prepare", "combine", "legalize", "select"]


class Module:
    """A program in spvisel's machine IR, from `Builder.finish` or `Compiler.read`.

    It never changes, so it can be compiled many times, on any thread. `str(module)` is its MIR text.
    """

    def __init__(self, native: _native.Module) -> None:
        self._native = native

    @property
    def stage(self) -> Stage:
        """The last stage that has run."""
        return self._native.stage()

    def __str__(self) -> str:
        return self._native.text()


Source: TypeAlias = Module | str | bytes | os.PathLike[str]
"""A module, the text or the bytes of LLVM IR, bitcode, MIR or SPIR-V, or the `Path` of a file of those."""


class Output:
    """A valid SPIR-V module. `bytes(output)` is the contents of a `.spv` file."""

    def __init__(self, native: _native.Output) -> None:
        self._native = native

    def __bytes__(self) -> bytes:
        return self._native.binary()

    @property
    def words(self) -> NDArray[np.uint32]:
        """The module as Vulkan takes it."""
        return np.frombuffer(bytes(self), "<u4")

    @cached_property
    def text(self) -> str:
        """Assembly, which `spirv-as` turns back into the same module."""
        return self._native.text()

    @cached_property
    def reflection(self) -> Reflection:
        """What a host needs to know to launch each entry point."""
        return Reflection._of(self._native.reflection())

    @property
    def reflection_json(self) -> str:
        """The reflection as the command's `--reflect` writes it."""
        return self._native.reflection_json()


class Compiler:
    """Holds options and rules, and serves any number of modules and threads. Its calls release the GIL."""

    def __init__(self, *, rules: Iterable[str | os.PathLike[str]] = (), **options: Unpack[Options]) -> None:
        """`help(spvisel.Options)` lists the options. `rules` are the paths of TableGen files, which are tried first."""
        calls: list[tuple[str, tuple[object]]] = []
        for name, value in options.items():
            if name not in Options.__optional_keys__:
                nearest = difflib.get_close_matches(name, sorted(Options.__optional_keys__), 1, 0)[0]
                raise TypeError(f"there is no option `{name}`; the nearest is `{nearest}`")
            values = value if name in REPEATABLE and isinstance(value, (list, tuple)) else [value]
            calls += [(name, (one,)) for one in values if one is not None]
        if isinstance(rules, (str, os.PathLike)):
            raise TypeError("`rules` takes a list of paths")
        self._native = _native.Compiler(calls, [(path, contents(path).decode(errors="replace")) for path in rules])

    def read(self, source: Source, name: str | None = None) -> Module:
        """Reads and verifies the input. Errors call it `name`, which for a `Path` is the path."""
        if isinstance(source, Module):
            return source
        if isinstance(source, os.PathLike):
            name = name or os.fsencode(source).decode(errors="replace")
            source = contents(source)
        elif isinstance(source, str):
            if source.endswith((".ll", ".bc", ".mir", ".spv")) and "\n" not in source:
                raise TypeError(f"a `str` is the text of a module; for a file, pass `pathlib.Path({source!r})`")
            source = source.encode(errors="surrogateescape")
        elif not isinstance(source, bytes):
            raise TypeError(
                f"the source must be a `Module`, a `str`, `bytes` or a `Path`, not a `{type(source).__name__}`"
            )
        check_size(len(source))
        return Module(self._native.read(name or "<input>", source))

    def link(self, source: Source, *libraries: Source) -> Module:
        """The module, with the definitions that it lacks taken from the libraries."""
        return Module(self._native.link(self.read(source)._native, [self.read(it)._native for it in libraries]))

    def compile(self, source: Source) -> Output:
        """Runs all stages that remain. Success means a valid module. It warns of what may keep that from loading."""
        output = self._native.compile(self.read(source)._native)
        for message in output.warnings():
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return Output(output)

    def run_until(self, source: Source, stage: Stage) -> Module:
        """The module as it is after `stage`."""
        return Module(self._native.run_until(self.read(source)._native, stage))


def compile(source: Source, **options: Unpack[Options]) -> Output:
    """Short for `Compiler(**options).compile(source)`."""
    return Compiler(**options).compile(source)


def check_size(size: int) -> None:
    if size > _native.Compiler.MAX_INPUT_BYTES:
        raise LimitError(f"the input has {size} bytes, past the limit of {_native.Compiler.MAX_INPUT_BYTES}")


def contents(path: str | os.PathLike[str]) -> bytes:
    check_size(os.path.getsize(path))
    return Path(path).read_bytes()
