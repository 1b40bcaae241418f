"""Compiles a model with `mlird compile --emit obj`, links it with cc, and calls it."""

import ctypes
import math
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


def live_buffers(library: ctypes.CDLL) -> int:
    return ctypes.c_int64.in_dll(library, "live_buffers").value


class NativeObject(NativeModule):
    """One instance of a module of upstream dialects, in the text that mlird prints.

    A call fails if it leaves more allocated than one buffer for each global.
    """

    def __init__(self, text: str, *flags: str) -> None:
        self._types = find_entries(text)
        self._global_count = text.count("ml_program.global ")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "module.o")
            command = ["mlird", "compile", "-", "--emit", "obj", "--symbol-prefix", PREFIX]
            run_tool(*command, "-o", str(path), *flags, text=text)
            self._library = link_object(path)

    def call(self, name: str, *inputs: Array) -> list[Array]:
        parameters, results = self._types[name]
        # The object checks sizes by itself, but cannot see a wrong rank or element type.
        check_inputs(name, [type.with_any_sizes() for type in parameters], inputs)
        layouts = [(len(type.shape), type.dtype.itemsize) for type in results]
        outputs = call_entry(self._library, f"{PREFIX}_{name}", inputs, layouts)
        assert live_buffers(self._library) <= self._global_count, f"{name} leaks"
        return [
            np.frombuffer(data, type.dtype).reshape(shape)
            for type, (shape, data) in zip(results, outputs)
        ]
