"""Prints how far tfl-to-linalg is from TFLite's builtin kernels, and how far XNNPACK is.

Usage: compare_quantized.py MODEL.tflite..., for models that convert_quantized.py wrote.
It needs mlird and MLIR's tools on PATH, and tests/support on PYTHONPATH.
"""

import sys
from pathlib import Path

import numpy as np

from mlir_text import Array
from native_build import run_tool
from native_module import NativeModule


def describe(actual: Array, expected: Array) -> str:
    """In steps, or for floats as a part of the largest result."""
    distance = np.abs(actual.astype(float) - expected)
    if expected.dtype.kind == "f":
        return f"{distance.max() / np.abs(expected).max():14.1e}"
    return f"{distance.max():5.0f} in {np.mean(distance > 0):5.1%}"


def compare(model: Path) -> str:
    recorded = np.load(model.with_suffix(".npz"))
    expected = recorded["builtin"]
    lowered = run_tool("mlird", "compile", str(model), "-p", "tfl-to-linalg", text="")
    module = NativeModule(lowered)
    calls = zip(*(recorded[name] for name in sorted(recorded) if name.startswith("input")))
    actual = np.stack([module.call("main", *inputs)[0] for inputs in calls]).view(expected.dtype)
    return f"mlird {describe(actual, expected)}   XNNPACK {describe(recorded['xnnpack'], expected)}"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        print(f"{path.stem:32}{compare(path)}", flush=True)
