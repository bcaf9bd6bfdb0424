"""The interpreter, behind the same calls as the native device, buffer and program."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, NoReturn

from . import _native
from ._errors import LimitError, UnsupportedError

MEMORY_BYTES = 1 << 30


def refuse(what: str) -> NoReturn:
    raise UnsupportedError(f"from Python, the interpreter has no {what}; that needs a Vulkan or an OpenCL driver")


def check_size(size: int) -> int:
    if size > MEMORY_BYTES:
        raise LimitError(f"{size} bytes are past the interpreter's limit of {MEMORY_BYTES}")
    return size


class Device:
    def info(self) -> tuple[str, str, str, str]:
        return "interpreter", "spvisel's interpreter", "Cpu", ""

    def buffer(self, contents: bytes) -> Buffer:
        check_size(len(contents))
        return Buffer(contents)

    def zeros(self, size: int) -> Buffer:
        return Buffer(bytes(check_size(size)))

    def image(self, size: Sequence[int], layers: int | None, texel: tuple[str, str], contents: bytes) -> NoReturn:
        refuse("images")

    def compile(self, compiler: _native.Compiler, module: _native.Module, printf_bytes: int | None) -> Program:
        return Program(compiler, module)


class Buffer:
    def __init__(self, contents: bytes) -> None:
        self.contents = contents

    def read(self) -> bytearray:
        return bytearray(self.contents)

    def write(self, contents: bytes) -> None:
        self.contents = contents

    def address(self) -> NoReturn:
        refuse("addresses that outlast a launch")


class Program:
    def __init__(self, compiler: _native.Compiler, module: _native.Module) -> None:
        self.compiler = compiler
        self.module = module
        self.texts: list[str] = []

    def reflection(self) -> Any:
        return self.compiler.compile(self.module).reflection()

    def launch(self, name: str, grid: Sequence[Sequence[int]], arguments: Sequence[object], is_timed: bool) -> float:
        size, local, offset = grid
        if is_timed or any(offset):
            refuse("clock" if is_timed else "global offset")
        if any(count >= 1 << 32 for count in (*size, *local)):
            raise LimitError("the interpreter's grid has fewer than 2**32 invocations in each dimension")
        buffers: dict[Buffer, int] = {}
        passed: list[object] = []
        for index, argument in enumerate(arguments):
            if isinstance(argument, Buffer):
                first = buffers.setdefault(argument, index)
                passed.append(SimpleNamespace(first=first) if first < index else argument)
            elif isinstance(argument, (bytes, int)):
                passed.append(argument)
            else:
                refuse("null pointers, images or samplers")
        before = {buffer: buffer.contents for buffer in buffers}
        check_size(sum(map(len, before.values())))
        if 0 not in size:
            after = self.compiler.interpret(self.module, name, (size, local), passed, self.texts)
            # Another thread's launch may have written to a buffer that this one only read.
            for buffer, index in buffers.items():
                if after[index] != before[buffer]:
                    buffer.contents = after[index]
        return 0.0

    def printed(self) -> str:
        # Each launch adds one, unless its grid is empty.
        try:
            return self.texts.pop(0)
        except IndexError:
            return ""
