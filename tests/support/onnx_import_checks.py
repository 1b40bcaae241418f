"""Compiles the ONNX models of a test script, and prints the answers for FileCheck.

A script takes the folder to write to. With --seeds after it, the models are
only written, as seeds for the fuzzer.
"""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from onnx_writer import DataType, SparseTensor, Tensor, graph, model, value

X = value("x", DataType.FLOAT, [2])
SEEDS_ONLY = "--seeds" in sys.argv


def simple(nodes: Iterable[bytes], initializers: Iterable[Tensor | SparseTensor] = (),
           inputs: Iterable[bytes] = (X,), outputs: Iterable[str] = ("y",),
           **options: Any) -> bytes:
    """A model from x to y."""
    return model(graph(nodes, inputs, map(value, outputs), initializers), **options)


def write(name: str, content: bytes) -> Path:
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def compile_file(path: Path, status: int) -> subprocess.CompletedProcess[bytes]:
    result = subprocess.run(["mlird", "compile", path], capture_output=True)
    assert result.returncode == status, (path, result.returncode, result.stderr)
    return result


def accept(name: str, content: bytes) -> None:
    """Prints the imported module, which must read and print as itself."""
    path = write(f"{name}.onnx", content)
    if not SEEDS_ONLY:
        text = compile_file(path, 0).stdout
        assert compile_file(write(f"{name}.mlir", text), 0).stdout == text, name
        print(f"== {name}\n{text.decode()}")


def refuse(name: str, content: bytes) -> None:
    """Prints the errors."""
    path = write(f"{name}.onnx", content)
    if not SEEDS_ONLY:
        print(f"== {name}\n{compile_file(path, 1).stderr.decode()}")
