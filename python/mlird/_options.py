"""Keyword arguments, and the client's flags and variables that they stand for."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypedDict, get_type_hints

import numpy as np

from ._errors import UsageError

PathName = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Settings(TypedDict, total=False):
    """How to reach a server. What is left out comes from MLIRD_* variables and config files."""

    server: str | Sequence[str] | None
    fallback_local: bool | None
    toolchain: str | None
    worker: PathName | None
    token: str | None
    token_file: PathName | None
    tls: bool | None
    tls_ca: PathName | None
    tls_cert: PathName | None
    tls_key: PathName | None
    insecure: bool | None
    timeout: float | None
    no_cache: bool | None
    base_dir: PathName | None


class LoadOptions(Settings, total=False):
    input_shapes: Mapping[str, Sequence[int | None]] | None
    input_values: Mapping[str, Any] | None
    target_cpu: str | None
    transform: PathName | None
    werror: bool | None
    allow_unregistered_dialect: bool | None
    trace: PathName | None
    reproducer: PathName | None


class CompileOptions(LoadOptions, total=False):
    output: PathName | None
    depfile: PathName | None
    target_triple: str | None
    symbol_prefix: str | None
    print_locations: bool | None
    print_generic: bool | None
    elide_constants: bool | None
    timing: bool | None


_TYPES = get_type_hints(CompileOptions)


def check_names(function: str, options: Mapping[str, Any], known: Collection[str]) -> None:
    if unknown := [name for name in options if name not in known]:
        raise TypeError(
            f"{function}() has no keyword argument {unknown[0]!r}; "
            f"it takes {', '.join(sorted(known))}"
        )


def spell_path(path: PathName) -> str:
    """To the client, "-" would be a standard stream, and "[a,b]" a list."""
    name = os.fsdecode(path)
    return f"./{name}" if name.startswith(("-", "[")) else name


def _check_fits(name: str, shape: tuple[int, ...], given: Any) -> None:
    sizes = given.split("x") if isinstance(given, str) else list(given)
    if len(sizes) != len(shape) or any(
        str(size).strip() not in ("None", "?", str(actual)) for size, actual in zip(sizes, shape)
    ):
        raise UsageError(
            f"the value of {name!r} has the shape {shape}, but input_shapes gives it {given}; "
            "reshape the value, or leave that input out of input_shapes"
        )


def _spell_inputs(shapes: Mapping[str, Any], values: Mapping[str, Any]) -> list[str]:
    flags, shapes = [], dict(shapes)
    for name, value in values.items():
        array = np.array(value, object)
        flags += ["--input-value", f"{name}={','.join(map(str, array.flat))}"]
        if array.ndim:  # The flag takes a flat list, which would also fit other shapes.
            _check_fits(name, array.shape, shapes.get(name, array.shape))
            shapes[name] = array.shape
    for name, shape in shapes.items():
        if not isinstance(shape, str):
            shape = "x".join("?" if size is None else str(size) for size in shape)
        flags += ["--input-shape", f"{name}={shape}"]
    return flags


def spell_options(options: Mapping[str, Any]) -> tuple[list[str], dict[str, str]]:
    """Gives the flags, and the variables to add to the environment."""
    given = {name: value for name, value in options.items() if value is not None}
    if "token" in given and "token_file" in given:
        raise TypeError("give either token or token_file, not both")
    flags = _spell_inputs(given.pop("input_shapes", {}), given.pop("input_values", {}))
    variables: dict[str, str] = {}
    for name, value in given.items():
        flag = "--" + name.replace("_", "-")
        if name == "token":
            # Other users can read a command line.
            variables["MLIRD_TOKEN"] = value
        elif name == "server" and not isinstance(value, str):
            flags += [flag, ",".join(value)]
        elif _TYPES[name] == bool | None:
            if value not in (True, False):
                raise TypeError(f"{name} must be True or False, not {value!r}")
            if name in Settings.__annotations__:
                # No flag turns off what a config file has turned on.
                variables[f"MLIRD_{name.upper()}"] = "true" if value else "false"
            elif value:
                flags.append(flag)
        elif _TYPES[name] == PathName | None:
            flags += [flag, spell_path(value)]
        else:
            flags += [flag, str(value)]
    return flags, variables
