"""Runs `mlird compile --json`, which does all the talking to servers."""

from __future__ import annotations

import base64
import errno
import json
import os
import shutil
import subprocess
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, AnyStr, Generic, Literal, get_args, overload

from ._diagnostics import Diagnostic, printable, read_diagnostic
from ._errors import CompileError, Error, ServerError, UsageError
from ._options import CompileOptions, PathName, check_names, spell_options, spell_path

if TYPE_CHECKING:
    from typing_extensions import Unpack

TextFormat = Literal["mlir", "llvm", "header", "summary"]
BinaryFormat = Literal["bytecode", "tflite", "obj", "shared"]

_PACKED_CLIENT = Path(__file__).absolute().with_name("bin") / "mlird"
_ERRORS_BY_EXIT_STATUS = {1: CompileError, 2: UsageError, 5: ServerError}


@dataclass(frozen=True)
class Result(Generic[AnyStr]):
    """What a successful compile gives."""

    output: AnyStr = field(repr=False)  # Empty if it was written to a file.
    diagnostics: list[Diagnostic]  # Warnings and remarks.
    printed: str  # What the passes wrote to the standard streams.
    cached: bool
    report: dict[str, Any] = field(repr=False)  # The client's JSON, less the output.


def _find_client() -> str:
    """A wheel holds the client. In a checkout, the package uses the one on PATH."""
    if _PACKED_CLIENT.exists():
        return str(_PACKED_CLIENT)
    if found := shutil.which("mlird"):
        return found
    raise UsageError("the program mlird is not on PATH; add it, or install mlird's wheel")


def run_client(path: PathName, pipeline: str, emit: str, options: Mapping[str, Any]) -> Result[Any]:
    flags, variables = spell_options(options)
    flags += ["--pipeline", pipeline] if pipeline else []
    try:
        done = subprocess.run(
            [_find_client(), "compile", *flags, "--emit", emit, "--json", "--", spell_path(path)],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        if error.errno != errno.E2BIG:
            raise
        raise UsageError(
            "the options are too long for a command line, which holds a few thousand numbers of "
            "input_values; leave a larger array as an input"
        ) from None
    said = done.stderr.decode(errors="replace").strip()
    if not done.stdout or done.returncode < 0:
        # The client stopped before it had a job to report on.
        kind = _ERRORS_BY_EXIT_STATUS.get(done.returncode, Error)
        raise kind(said or f"mlird ended with status {done.returncode}")

    report = json.loads(done.stdout)
    diagnostics = list(map(read_diagnostic, report["diagnostics"]))
    if done.returncode != 0:
        message = "\n".join(filter(None, [*map(str, diagnostics), said]))
        if report["outcome"] == "unavailable":
            raise ServerError(message, diagnostics)
        raise CompileError(message, diagnostics, report["outcome"])
    if said:  # Such as that it fell back to the private server.
        warnings.warn(printable(said), stacklevel=3)
    output = report.pop("output", "")
    if emit not in get_args(TextFormat):
        output = base64.b64decode(output)
    return Result(output, diagnostics, report.get("printed", ""), report["cached"], report)


@overload
def compile(
    path: PathName, pipeline: str = "", emit: TextFormat = "mlir", **options: Unpack[CompileOptions]
) -> Result[str]: ...


@overload
def compile(
    path: PathName, pipeline: str = "", *, emit: BinaryFormat, **options: Unpack[CompileOptions]
) -> Result[bytes]: ...


@overload
def compile(
    path: PathName, pipeline: str, emit: BinaryFormat, **options: Unpack[CompileOptions]
) -> Result[bytes]: ...


@overload
def compile(
    path: PathName, pipeline: str = "", emit: str = "mlir", **options: Unpack[CompileOptions]
) -> Result[Any]: ...


def compile(
    path: PathName, pipeline: str = "", emit: str = "mlir", **options: Unpack[CompileOptions]
) -> Result[Any]:
    """Runs a pipeline on a model or a module, as `mlird compile` does.

    The options are that command's flags and settings, with "_" for "-". It raises CompileError if
    the compile fails, ServerError if no server takes it, and UsageError if an option is wrong.
    """
    check_names("compile", options, CompileOptions.__annotations__)
    return run_client(path, pipeline, emit, options)
