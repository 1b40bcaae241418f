"""Collects many small functions, then lowers, builds and runs them as one module."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlir_text import BFLOAT16, Array, from_bfloat16
from native_build import run_tool
from native_module import NativeModule
from native_object import NativeObject
from plain_library import PlainLibrary

# By the bytes of one real number: a few units in the last place, and room for reordered sums.
_TOLERANCES = {2: 2e-3, 4: 1e-5, 8: 1e-12}
_BFLOAT16_TOLERANCE = 8e-3
# Only mlird's own code generator puts the node and the actual numbers into a message.
USES_PLAIN = "TEST_PLAIN" in os.environ
USES_OBJECTS = "TEST_OBJECTS" in os.environ or USES_PLAIN


def lower(text: str, pipeline: str = "lower-to-linalg") -> str:
    # Like mlir-opt, a worker that runs alone crashes on reading a transpose of rank 0.
    if "TEST_WORKER" in os.environ and "permutation = []" not in text:
        return run_tool("mlird-opt", f"--pass-pipeline=builtin.module({pipeline})", text=text)
    return run_tool("mlird", "compile", "-", "-p", pipeline, text=text)


def assert_matches(actual: Array, expected: Array) -> None:
    """Shape and element type must be equal. So must integers; floats must be close."""
    if expected.dtype.kind == "u" and actual.dtype == np.dtype(f"i{expected.itemsize}"):
        actual = actual.view(expected.dtype)
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        raise AssertionError(
            f"got {actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
        )
    if expected.dtype == BFLOAT16:
        np.testing.assert_allclose(
            from_bfloat16(actual), from_bfloat16(expected), rtol=_BFLOAT16_TOLERANCE
        )
    elif expected.dtype.kind in "fc":
        tolerance = _TOLERANCES[expected.real.itemsize]
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(actual, expected)


def as_arrays(values: Any) -> list[Array]:
    """A list or tuple holds several arrays; anything else is one."""
    return list(map(np.asarray, values if isinstance(values, (list, tuple)) else [values]))


@dataclass
class Function:
    """The calls to make to one entry point, in order."""

    name: str
    text: str
    calls: list[tuple[list[Array], list[Array] | str]] = field(default_factory=list)

    def gives(self, inputs: Any, outputs: Any) -> "Function":
        self.calls.append((as_arrays(inputs), as_arrays(outputs)))
        return self

    def aborts(self, inputs: Any, message: str) -> "Function":
        self.calls.append((as_arrays(inputs), message))
        return self


class Suite:
    def __init__(self, pipeline: str = "lower-to-linalg", shared: str = "") -> None:
        """`shared` holds globals and private functions."""
        self._pipeline = pipeline
        self._shared = shared
        self._functions: list[Function] = []

    def function(self, text: str) -> Function:
        """Adds a function. `text` is what follows its name: the signature and the body."""
        name = f"case_{len(self._functions)}"
        self._functions.append(Function(name, f"func.func @{name}{text}\n"))
        return self._functions[-1]

    def build(self, text: str) -> NativeModule:
        """With stock tools, unless lit has `--param objects` or `--param plain`."""
        if USES_PLAIN:
            return PlainLibrary(text)
        return NativeObject(text) if USES_OBJECTS else NativeModule(text)

    def run(self) -> None:
        """Reports every wrong call, and exits with an error if there was one."""
        if not self._functions or not all(function.calls for function in self._functions):
            sys.exit("a suite needs functions, and each of them a call")
        text = self._shared + "".join(function.text for function in self._functions)
        module = self.build(lower(text, self._pipeline))
        failures = 0
        for function in self._functions:
            for inputs, expected in function.calls:
                try:
                    _check_call(module, function.name, inputs, expected)
                except AssertionError as error:
                    failures += 1
                    print(f"{function.text}inputs: {inputs}\n{error}\n", file=sys.stderr)
        if failures:
            sys.exit(f"{failures} calls went wrong")


class ObjectSuite(Suite):
    """Runs its functions from an object file. `flags` are for `mlird compile`."""

    def __init__(self, *flags: str, pipeline: str = "lower-to-linalg", shared: str = "") -> None:
        super().__init__(pipeline, shared)
        self._flags = flags

    def build(self, text: str) -> NativeModule:
        return PlainLibrary(text) if USES_PLAIN else NativeObject(text, *self._flags)


def _check_call(
    module: NativeModule, name: str, inputs: Sequence[Array], expected: Sequence[Array] | str
) -> None:
    if isinstance(expected, str):
        message = module.failed_assertion(name, *inputs)
        assert message and expected in message, f"expected to abort with {expected!r}: {message!r}"
        return
    outputs = module.call(name, *inputs)
    assert len(outputs) == len(expected), f"got {len(outputs)} results, not {len(expected)}"
    for actual, wanted in zip(outputs, expected):
        assert_matches(actual, wanted)
