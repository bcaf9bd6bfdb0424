"""The exceptions, by whose fault they are. A wrong type of argument is Python's own `TypeError`."""

from __future__ import annotations

from dataclasses import dataclass

__all__ = [
    "DriverError",
    "Error",
    "InternalError",
    "LimitError",
    "MalformedError",
    "Place",
    "TrapError",
    "UnsupportedError",
    "UsageError",
]


@dataclass(frozen=True)
class Place:
    """Where an error points: into the input, or at the line of Python that built the instruction."""

    file: str
    line: int
    """Counted from 1; 0 in a binary file."""
    column: int
    """Counted from 1; 0 if it is unknown. In SPIR-V it is the offset in words."""
    source_line: str | None
    """The text of the line, where the input is text."""

    def __str__(self) -> str:
        if self.column and not self.line:
            return f"{self.file}, word {self.column}"
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class Error(Exception):
    """The base of spvisel's exceptions. `message` is the cause, and `place` where it is, if one place is to blame."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class MalformedError(Error):
    """The input breaks the rules of its language, or an interpreted kernel has undefined behaviour."""


class UnsupportedError(Error):
    """The input is fine, but the target or the device cannot do it."""


class LimitError(Error):
    """The input or the launch is past a limit of spvisel or of the device."""


class UsageError(Error):
    """The options, the arguments or the order of calls make no sense."""


class InternalError(Error):
    """A bug in spvisel."""


class DriverError(Error):
    """There is no driver, or it has failed, or its device is lost."""


class TrapError(Error):
    """A kernel has trapped on a device."""


# Tracebacks then show the public names.
for name in __all__:
    globals()[name].__module__ = "spvisel"


def of_kind(kind: str, message: str, place: tuple[str, int, int, str | None] | None) -> Error:
    """Makes the exception for Rust's `ErrorKind` of this name."""
    exception: type[Error] = globals().get(f"{kind}Error", Error)
    return exception(message, Place(*place) if place else None)
