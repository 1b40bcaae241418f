"""Compiles a model with `mlird compile --emit obj`, links it with cc, and calls it."""

import ctypes
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlir_text import Array
from native_build import run_tool
from native_module import NativeModule, check_inputs, describe, find_entries

PREFIX = "model"
_ALLOCATOR = Path(__file__).with_name("counting_allocator.c")
COUNTING = [str(_ALLOCATOR), "-Wl,--wrap=malloc,--wrap=calloc,--wrap=free"]

Layout = tuple[int, int]  # A result's rank and element size.
RawResult = tuple[tuple[int, ...], bytes]  # Its shape and bytes.


def find_cpus() -> list[str]:
    """The values of --target-cpu that this machine runs, one for each width of vectors."""
    features = set(Path("/proc/cpuinfo").read_text().split())
    cpus = ["x86-64"]
    if {"avx2", "fma", "bmi2"} <= features:
        cpus.append("x86-64-v3")
    if features & {"avx512f", "avx_vnni"}:
        cpus.append("native")
    return cpus


def link_object(path: Path, counting: bool = True) -> ctypes.CDLL:
    """Leaves a library beside the object. Nothing but libc and libm may supply a symbol."""
    library = path.with_suffix(".so")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-nostdlib", "-Wl,-z,defs,-z,text", "-o", str(library)]
        + [str(path), *(COUNTING if counting else []), "-lm", "-lc"],
        check=True,
    )
    return ctypes.CDLL(str(library))


def dense_shape(descriptor: Sequence[int]) -> tuple[int, ...]:
    """Asserts that a result is dense and row-major."""
    _, _, offset, *rest = descriptor
    shape, strides = tuple(rest[: len(rest) // 2]), rest[len(rest) // 2:]
    count = 1
    for size, stride in zip(reversed(shape), reversed(strides)):
        assert stride == count or size == 1 or 0 in shape, f"a result has strides {strides}"
        count *= size
    assert offset == 0, f"a result has offset {offset}"
    return shape


def call_entry(
    library: ctypes.CDLL, symbol: str, inputs: Sequence[Array], results: Sequence[Layout]
) -> list[RawResult]:
    """Asserts that the inputs are as they were, and each result is a dense buffer of its own."""
    copies = [np.array(array, order="C") for array in inputs]
    returned = np.zeros(sum(3 + 2 * rank for rank, _ in results), np.int64)
    arguments = [*([returned] if results else []), *map(describe, copies)]
    library[symbol](*(ctypes.c_void_p(argument.ctypes.data) for argument in arguments))
    for number, (copy, array) in enumerate(zip(copies, inputs)):
        assert copy.tobytes() == array.tobytes(), f"{symbol} writes to input {number}"

    outputs, words = [], returned.tolist()
    for rank, width in results:
        allocated, data = words[:2]
        shape = dense_shape(words[: 3 + 2 * rank])
        del words[: 3 + 2 * rank]
        outputs.append((shape, ctypes.string_at(data, math.prod(shape) * width)))
        assert library.release(ctypes.c_void_p(allocated)), "a result is not a buffer of its own"
    return outputs


def _read_counter(library: ctypes.CDLL, name: str) -> int:
    return ctypes.c_int64.in_dll(library, name).value


def live_buffers(library: ctypes.CDLL) -> int:
    return _read_counter(library, "live_buffers")


class BothInterfaces:
    """Makes each call through PREFIX_NAME and through an instance, and asserts that they agree."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library, self._entries, self._instance = library, {}, None
        # Apart from what the instance holds.
        self.live_buffers = 0
        if hasattr(library, f"mlird_{PREFIX}_create"):
            text = ctypes.c_char.in_dll(library, f"mlird_{PREFIX}_description")
            entries = json.loads(ctypes.string_at(ctypes.addressof(text)))["entries"]
            self._entries = {entry["symbol"]: entry for entry in entries}
            create = library[f"mlird_{PREFIX}_create"]
            create.restype = ctypes.c_void_p
            self._instance = ctypes.c_void_p(create())

    def call(
        self, symbol: str, inputs: Sequence[Array], results: Sequence[Layout]
    ) -> list[RawResult]:
        before = live_buffers(self._library)
        outputs = call_entry(self._library, symbol, inputs, results)
        self._library.run_destructors()
        self.live_buffers += live_buffers(self._library) - before
        run = f"mlird_{PREFIX}_run_{symbol.removeprefix(PREFIX + '_')}"
        if run in self._entries:
            again = self._run(run, inputs, [width for _, width in results])
            assert again == outputs, f"{run} gives other values than {symbol}"
        return outputs

    def close(self) -> None:
        if self._instance:
            self._library[f"mlird_{PREFIX}_destroy"](self._instance)
        assert live_buffers(self._library) == self.live_buffers, "the instance leaks"

    def _run(self, symbol: str, inputs: Sequence[Array], widths: list[int]) -> list[RawResult]:
        entry = self._entries[symbol]
        copies = [np.array(array, order="C") for array in inputs]
        given = []
        for port, array in zip(entry["inputs"], copies, strict=True):
            given += [array.ctypes.data, *(array.shape if None in port["shape"] else ())]
        room = []
        for port, width in zip(entry["outputs"], widths, strict=True):
            if None in port["shape"]:
                room += [0] * (1 + len(port["shape"]))
            else:
                copies.append(np.empty(width * math.prod(port["shape"]), np.uint8))
                room.append(copies[-1].ctypes.data)
        structs = [(ctypes.c_int64 * len(words))(*words) for words in (given, room)]

        before = _read_counter(self._library, "allocation_count")
        status = self._library[symbol](self._instance, *structs)
        assert status == 0, f"{symbol} returns {status}"
        made = _read_counter(self._library, "allocation_count") - before
        assert entry["allocates"] or not made, f"{symbol} allocates {made} times, and says never"

        words, outputs = iter(structs[1]), []
        for port, width in zip(entry["outputs"], widths):
            data, shape = next(words), tuple(port["shape"])
            if None in shape:
                shape = tuple(next(words) for _ in shape)
            outputs.append((shape, ctypes.string_at(data, width * math.prod(shape))))
        return outputs


class NativeObject(NativeModule):
    """One instance of a module of upstream dialects, in the text that mlird prints.

    A call fails if it leaves more allocated than one buffer for each global.
    """

    def __init__(self, text: str, *flags: str, source: str = "") -> None:
        """`source`, if given, is compiled in place of `text`, which has its signatures."""
        self._types = find_entries(text)
        self._global_count = text.count("ml_program.global ")
        if (cpu := os.environ.get("TEST_OBJECTS")) and "--target-cpu" not in flags:
            flags += ("--target-cpu", cpu)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "module.o")
            command = ["mlird", "compile", "-", "--emit", "obj", "--symbol-prefix", PREFIX]
            run_tool(*command, "-o", str(path), *flags, text=source or text)
            self._library = link_object(path)
        self._model = BothInterfaces(self._library)

    def call(self, name: str, *inputs: Array) -> list[Array]:
        parameters, results = self._types[name]
        # The object checks sizes by itself, but cannot see a wrong rank or element type.
        check_inputs(name, [type.with_any_sizes() for type in parameters], inputs)
        layouts = [(len(type.shape), type.dtype.itemsize) for type in results]
        outputs = self._model.call(f"{PREFIX}_{name}", inputs, layouts)
        assert self._model.live_buffers <= self._global_count, f"{name} leaks"
        return [
            np.frombuffer(data, type.dtype).reshape(shape)
            for type, (shape, data) in zip(results, outputs)
        ]
