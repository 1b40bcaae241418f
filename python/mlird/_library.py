"""A shared library from `--emit shared`, and its instances, through ctypes."""

from __future__ import annotations

import ctypes
import json
import os
import struct
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import CallError, LoadError
from ._ports import Array, Port

ELF_MAGIC = b"\x7fELF"

_INTERFACE = 1
_STATUSES = {1: "bad-argument", 2: "check-failed", 3: "out-of-memory", 4: "needs-reset"}
# The machine, and the offset, entry size and length of the section table.
_ELF_HEADER = struct.Struct("<18xH20xQ10xHH2x")
_POINTER = ctypes.c_void_p


def _read_elf_header(path: Path) -> tuple[int, ...]:
    with path.open("rb") as file:
        return _ELF_HEADER.unpack(file.read(_ELF_HEADER.size).ljust(_ELF_HEADER.size, b"\xff"))


def _open(path: Path) -> ctypes.CDLL:
    """Raises OSError with the cause."""
    # dlopen crashes on a file that is cut short, and calls one for another machine missing.
    machine, offset, entry_size, count = _read_elf_header(path)
    if path.stat().st_size < offset + entry_size * count:
        raise OSError("it is cut short; copy or compile it again")
    if machine != _read_elf_header(Path("/proc/self/exe"))[0]:
        raise OSError("it is for another architecture; compile it for this one")
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        step = "compile the model with --emit shared"
        if os.statvfs(path).f_flag & os.ST_NOEXEC:
            step = "set TMPDIR to a folder that is not mounted noexec"
        raise OSError(f"{str(error).removeprefix(f'{path}: ')}; {step}") from None


def _release_with(owner: object, function: Any, *arguments: object) -> weakref.finalize:
    finalizer = weakref.finalize(owner, function, *arguments)
    finalizer.atexit = False  # A daemon thread may still be in a call then.
    return finalizer


class Library:
    """Stays loaded while anything refers to it. The file can be removed at once."""

    def __init__(self, path: Path, name: str) -> None:
        """dlopen must not have seen `path` before, or it gives the old code."""
        try:
            self._code = _open(path)
        except OSError as error:
            raise LoadError(f"cannot load {name!r}: {error}") from None
        _release_with(self, ctypes.CDLL(None).dlclose, _POINTER(self._code._handle))
        try:
            text = ctypes.c_char.in_dll(self._code, "mlird_description")
        except ValueError:
            raise LoadError(f"{name!r} was not made by `mlird compile --emit shared`") from None
        self.description = json.loads(ctypes.string_at(ctypes.addressof(text)))
        if self.description["interface"] != _INTERFACE:
            raise LoadError(
                f"{name!r} has version {self.description['interface']} of mlird's interface, and "
                f"this package knows version {_INTERFACE}; upgrade the package"
            )
        prefix = f"mlird_{self.description['prefix']}"
        self.create = self._declare(f"{prefix}_create", _POINTER, 0)
        self.reset = self._declare(f"{prefix}_reset", None, 1)
        self.destroy = self._declare(f"{prefix}_destroy", None, 1)
        self.error = self._declare(f"{prefix}_error", ctypes.c_char_p, 1)
        self.needs_reset = self._declare(f"{prefix}_needs_reset", ctypes.c_int, 1)
        # A library from an older mlird has none.
        self.set_threads = getattr(self._code, f"{prefix}_set_threads", None)
        self.run = {
            entry["name"]: self._declare(entry["symbol"], ctypes.c_int, 3)
            for entry in self.description["entries"]
        }

    def _declare(self, symbol: str, result: Any, pointer_count: int) -> Any:
        function = self._code[symbol]
        function.restype, function.argtypes = result, [_POINTER] * pointer_count
        return function


def _pack(ports: Sequence[Port], arrays: Sequence[Array | None]) -> ctypes.Array[ctypes.c_uint64]:
    """Each tensor is its address, which its sizes follow if any of them is dynamic."""
    words = []
    for port, array in zip(ports, arrays):
        words.append(0 if array is None else array.ctypes.data)
        if None in port.shape:
            words.extend([0] * len(port.shape) if array is None else array.shape)
    return (ctypes.c_uint64 * len(words))(*words)


def _allocate(port: Port) -> Array | None:
    sizes = [size for size in port.shape if size is not None]
    return np.empty(sizes, port.dtype) if len(sizes) == len(port.shape) else None


def _unpack(
    ports: Sequence[Port], arrays: Sequence[Array | None], packed: ctypes.Array[ctypes.c_uint64]
) -> list[Array]:
    """Copies the outputs that the instance owns, which its next call would free."""
    outputs, words = [], iter(packed)
    for port, array in zip(ports, arrays):
        address = next(words)
        if array is None:
            array = np.empty([next(words) for _ in port.shape], port.dtype)
            if array.size:
                ctypes.memmove(array.ctypes.data, address, array.nbytes)
        outputs.append(array)
    return outputs


class Instance:
    """The state of a model. The code takes one call at a time, so the others wait."""

    def __init__(self, library: Library, threads: int) -> None:
        self._library: Library | None = library
        self.threads = threads
        self._lock = threading.Lock()
        self._address = library.create()
        if not self._address:
            raise MemoryError("there is no memory for an instance of the model")
        # The finalizer holds the library, whose code it needs.
        self._destroy = _release_with(self, lambda address: library.destroy(address), self._address)
        if threads == 1:
            return
        if not library.set_threads:
            raise LoadError("the library is too old to use threads; compile it again")
        if library.set_threads(_POINTER(self._address), threads):
            raise LoadError(library.error(self._address).decode())

    @property
    def library(self) -> Library:
        if (library := self._library) is None:
            raise ValueError("the model is closed")
        return library

    def run(
        self, entry: str, inputs: Sequence[Port], arrays: Sequence[Array], outputs: Sequence[Port]
    ) -> list[Array]:
        results = list(map(_allocate, outputs))
        given, taken = _pack(inputs, arrays), _pack(outputs, results)
        with self._lock:
            library = self.library
            status = library.run[entry](self._address, given, taken)
            if status == 0:
                return _unpack(outputs, results, taken)
            message = library.error(self._address).decode(errors="backslashreplace")
            needs_reset = bool(library.needs_reset(self._address))
        raise CallError(message, _STATUSES.get(status, str(status)), needs_reset)

    def reset(self) -> None:
        with self._lock:
            self.library.reset(self._address)

    def close(self) -> None:
        with self._lock:
            self._library = None
            self._destroy()
