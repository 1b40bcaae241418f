"""Compiles and runs the SavedModels of a test script.

A script takes the folder to write to. With --seeds after it, each model is only written, as one
file that tests/fuzz/tf takes apart again.
"""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from onnx_import_checks import SEEDS_ONLY, write
from saved_model_writer import DEBUG_INFO, INDEX

SEED_SEPARATOR = b"<next file>"
Files = Mapping[str, bytes]


def save(name: str, graph: bytes, files: Files = {}) -> Path:
    if SEEDS_ONLY:
        shards = [content for path, content in files.items() if ".data-" in path]
        parts = [graph, files.get(DEBUG_INFO, b""), files.get(INDEX, b""), *shards]
        return write(name, SEED_SEPARATOR.join(parts))
    for path, content in files.items():
        write(f"{name}/{path}", content)
    return write(f"{name}/saved_model.pb", graph).parent


def mlird(*arguments: str | Path, status: int = 0) -> str:
    """Gives the output, or for a failure the errors."""
    done = subprocess.run(["mlird", *arguments], capture_output=True, text=True)
    assert done.returncode == status, (arguments, done.returncode, done.stderr)
    return done.stderr if status else done.stdout


def accept(name: str, graph: bytes, files: Files = {}) -> None:
    """Prints the imported module, which must read and print as itself."""
    folder = save(name, graph, files)
    if not SEEDS_ONLY:
        text = mlird("compile", folder)
        assert mlird("compile", write(f"{name}.mlir", text.encode())) == text, name
        print(f"== {name}\n{text}")


def refuse(name: str, graph: bytes, files: Files = {}, pipeline: str = "") -> None:
    """Prints the errors."""
    folder = save(name, graph, files)
    if not SEEDS_ONLY:
        print(f"== {name}\n{mlird('compile', folder, '-p', pipeline, status=1)}")


def check(name: str, graph: bytes, files: Files, inputs: Mapping[str, Any],
          outputs: Mapping[str, Any]) -> None:
    """Runs the only signature, whose outputs must be exactly those given."""
    folder = save(name, graph, files)
    if SEEDS_ONLY:
        return
    flags = []
    for key, values in inputs.items():
        np.save(folder / f"{key}.npy", values)
        flags += ["--input", f"{key}={folder / key}.npy"]
    mlird("run", folder, *flags, "--out-dir", folder / "results")
    for key, expected in outputs.items():
        actual = np.load(folder / "results" / f"{key}.npy")
        assert np.array_equal(actual, expected), (name, key, actual, expected)
