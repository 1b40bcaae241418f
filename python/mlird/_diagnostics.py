"""The compiler's messages, as `mlird compile --json` gives them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


def printable(text: str) -> str:
    """Escapes what a terminal would obey. A model's names can hold anything."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


@dataclass(frozen=True)
class Location:
    file: str
    line: int  # 0 if it is unknown, like the column.
    column: int
    names: tuple[str, ...]  # Such as an ONNX node's.

    def __str__(self) -> str:
        parts = [f"{self.file}:{self.line}:{self.column}" if self.line else self.file]
        parts += [f"in '{name}'" for name in self.names]
        return printable(": ".join(filter(None, parts)))


@dataclass(frozen=True)
class Diagnostic:
    severity: str  # "error", "warning", "remark" or "note"
    message: str
    location: Location
    code: str  # For `mlird explain`, or empty.
    pass_name: str
    call_sites: tuple[Location, ...]
    notes: tuple[Diagnostic, ...]

    def __str__(self) -> str:
        line = ": ".join(filter(None, [str(self.location), self.severity, self.message]))
        line += f" [{self.code}]" if self.code else ""
        return "\n".join([printable(line), *map(str, self.notes)])


def _read_location(fields: Any) -> Location:
    return Location(fields["file"], fields["line"], fields["column"], tuple(fields["names"]))


def read_diagnostic(fields: Any) -> Diagnostic:
    return Diagnostic(
        severity=fields["severity"],
        message=fields["message"],
        location=_read_location(fields),
        code=fields["code"],
        pass_name=fields["pass"],
        call_sites=tuple(map(_read_location, fields["call_sites"])),
        notes=tuple(map(read_diagnostic, fields["notes"])),
    )
