"""Compiles MLIR and models with mlird, and calls compiled models with numpy arrays.

    print(mlird.compile("model.onnx", "lower-to-linalg").output)
    scores = mlird.load("model.onnx")(images)
"""

import pkgutil

from ._compile import Result, compile
from ._diagnostics import Diagnostic, Location
from ._errors import CallError, CompileError, Error, LoadError, ServerError, UsageError
from ._load import load
from ._model import Entry, Model
from ._ports import Port, Quantization

# protoc puts the protocol's modules in a folder mlird/v1, which this package would hide.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "CallError",
    "CompileError",
    "Diagnostic",
    "Entry",
    "Error",
    "LoadError",
    "Location",
    "Model",
    "Port",
    "Quantization",
    "Result",
    "ServerError",
    "UsageError",
    "compile",
    "load",
]
