"""Compiles a module by the plain path, and calls it through an instance."""

import ctypes
import json
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from mlir_text import Array
from native_build import run_tool
from native_module import NativeModule, check_inputs, find_entries

_CHECK_FAILED = 2


class CheckFailed(AssertionError):
    pass


class PlainLibrary(NativeModule):
    """One instance of a module in the text that mlird prints, after the passes in `pipeline`."""

    def __init__(self, text: str, pipeline: str = "") -> None:
        self._types = find_entries(text)
        passes = f"{pipeline},plain-to-llvm".lstrip(",")
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "module.so"))
            command = ["mlird", "compile", "-", "-p", passes, "--emit", "shared", "-o", path]
            run_tool(*command, "--symbol-prefix", "model", text=text)
            self._library = ctypes.CDLL(path)
        description = ctypes.c_char.in_dll(self._library, "mlird_description")
        self.description = json.loads(ctypes.string_at(ctypes.addressof(description)))
        self._ports = {entry["name"]: entry for entry in self.description["entries"]}
        self._library.mlird_model_create.restype = ctypes.c_void_p
        self._library.mlird_model_error.restype = ctypes.c_char_p
        self._instance = ctypes.c_void_p(self._library.mlird_model_create())

    def reset(self, unset_byte: int) -> None:
        ctypes.c_uint8.in_dll(self._library, "mlird_unset_byte").value = unset_byte
        self._library.mlird_model_reset(self._instance)

    def call(self, name: str, *inputs: Array) -> list[Array]:
        parameters, results = self._types[name]
        check_inputs(name, [type.with_any_sizes() for type in parameters], inputs)
        copies = [np.array(array, order="C") for array in inputs]
        return self.run(name, *copies, dtypes=[type.dtype for type in results])

    def run(
        self, name: str, *inputs: Array, dtypes: list[np.dtype[Any]] | None = None
    ) -> list[Array]:
        """Takes scalars and memrefs too, and may write to the latter."""
        entry, given, room, memory = self._ports[name], [], [], []
        dtypes = dtypes or [np.dtype(port["dtype"]) for port in entry["outputs"]]
        for port, array in zip(entry["inputs"], inputs, strict=True):
            given += [array.ctypes.data, *(array.shape if None in port["shape"] else ())]
        for port, dtype in zip(entry["outputs"], dtypes, strict=True):
            if None in port["shape"]:
                room += [0] * (1 + len(port["shape"]))
            else:
                memory.append(np.empty(port["shape"], dtype))
                room.append(memory[-1].ctypes.data)
        structs = [(ctypes.c_int64 * len(words))(*words) for words in (given, room)]
        if status := self._library[entry["symbol"]](self._instance, *structs):
            message = self._library.mlird_model_error(self._instance).decode()
            raise CheckFailed(message) if status == _CHECK_FAILED else MemoryError(message)

        words, outputs = iter(structs[1]), []
        for port, dtype in zip(entry["outputs"], dtypes):
            data, shape = next(words), port["shape"]
            if None in shape:
                shape = [next(words) for _ in shape]
            content = ctypes.string_at(data, dtype.itemsize * math.prod(shape))
            outputs.append(np.frombuffer(content, dtype).reshape(shape))
        return outputs

    def failed_assertion(self, name: str, *inputs: Array) -> str | None:
        try:
            self.call(name, *inputs)
        except CheckFailed as failure:
            return str(failure)
        return None
