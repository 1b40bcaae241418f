"""Runs the entry points of a lowered module on numpy arrays."""

import ctypes
import os
import re
import resource
import signal
from collections.abc import Sequence

import numpy as np

from mlir_text import TENSOR_TYPE, Array, TensorType, tensor_type
from native_build import build_library

_SYMBOL = r'@(?:"(?:[^"\\]|\\.)*"|[\w$.-]+)'
_ENTRY = re.compile(
    rf"^ *func\.func (?:public )?({_SYMBOL})(\(.*?\))( -> .*?)?(?: attributes .*)? \{{$", re.M
)
_GLOBAL = re.compile(rf"^ *ml_program\.global [a-z ]*({_SYMBOL})(?:\((.*)\))? : (\S+).*$", re.M)
_LOAD = re.compile(rf"(%\S+) = ml_program\.global_load(?:_const)? ({_SYMBOL}) : \S+")
_STORE = re.compile(rf"ml_program\.global_store ({_SYMBOL}) = (%\S+) : \S+")
_EXPORTED = "attributes {llvm.emit_c_interface}"
_Host = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_void_p)


def _name(symbol: str) -> str:
    return symbol[1:].strip('"')


def _types(text: str | None) -> list[TensorType]:
    return [TensorType(match[0]) for match in TENSOR_TYPE.finditer(text or "")]


def find_entries(text: str) -> dict[str, tuple[list[TensorType], list[TensorType]]]:
    """The parameters and results of each public function."""
    return {_name(m[1]): (_types(m[2]), _types(m[3])) for m in _ENTRY.finditer(text)}


def check_inputs(name: str, parameters: list[TensorType], inputs: Sequence[Array]) -> None:
    if len(inputs) != len(parameters) or not all(map(TensorType.holds, parameters, inputs)):
        raise AssertionError(
            f"{name} takes {[type.text for type in parameters]}, "
            f"not {list(map(tensor_type, inputs))}"
        )


def _descriptor_words(type: TensorType) -> int:
    """A memref is two pointers, an offset, its sizes and its strides."""
    return 3 + 2 * len(type.shape)


def describe(array: Array) -> Array:
    strides = [np.prod(array.shape[axis + 1:]) for axis in range(array.ndim)]
    return np.array([array.ctypes.data] * 2 + [0, *array.shape, *map(int, strides)], np.int64)


def _read(type: TensorType, address: int) -> Array:
    """The array is read-only, and has the descriptor's strides."""
    _, data, offset, *rest = (ctypes.c_int64 * _descriptor_words(type)).from_address(address)
    shape, strides = rest[: len(type.shape)], rest[len(type.shape):]
    if 0 in shape:
        return np.empty(shape, type.dtype)
    width = type.dtype.itemsize
    span = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides))
    memory = ctypes.string_at(data + offset * width, span * width)
    return np.ndarray(shape, type.dtype, memory, strides=[s * width for s in strides])


class NativeModule:
    """One instance of a module, in the text that mlird prints.

    Its ml_program globals live in `state`, by name, from call to call. They are kept here because
    stock bufferization gives a global one fixed buffer, which a store would change under a load.
    """

    def __init__(self, text: str) -> None:
        self.state: dict[str, Array] = {}
        self._globals: list[tuple[str, TensorType]] = []
        self._loaded: list[Array] = []
        self._entries: dict[str, tuple[str, list[TensorType], list[TensorType]]] = {}
        self._library = build_library(self._export_entries(self._move_globals_out(text)))
        self._host = _Host(self._access_global)
        host = ctypes.c_void_p.in_dll(self._library, "host")
        host.value = ctypes.cast(self._host, ctypes.c_void_p).value
        self.call("initialize globals")

    def call(self, name: str, *inputs: Array) -> list[Array]:
        """Unsigned results come back as signed, with the same bits."""
        symbol, parameters, results = self._entries[name]
        check_inputs(name, parameters, inputs)
        copies = [np.array(array, order="C") for array in inputs]
        descriptors = list(map(describe, copies))
        returned = np.zeros(sum(map(_descriptor_words, results)), np.int64)
        arguments = [returned, *descriptors] if results else descriptors
        self._library[f"_mlir_ciface_{symbol}"](
            *(ctypes.c_void_p(argument.ctypes.data) for argument in arguments)
        )
        outputs, address = [], returned.ctypes.data
        for type in results:
            output = _read(type, address)
            assert output.flags.c_contiguous, f"a result of {name} is not contiguous"
            outputs.append(output.copy())
            address += 8 * _descriptor_words(type)
        return outputs

    def failed_assertion(self, name: str, *inputs: Array) -> str | None:
        """Makes the call in a child process, and gives its message if it aborts."""
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.dup2(writer, 2)
                self.call(name, *inputs)
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader, encoding="utf-8") as pipe:
            message = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return message if status == -signal.SIGABRT else None

    def _export_entries(self, text: str) -> str:
        """Entry points are renamed, or one called `exp` would replace libm's."""
        renamed = {}
        for number, match in enumerate(_ENTRY.finditer(text)):
            self._entries[_name(match[1])] = f"entry_{number}", _types(match[2]), _types(match[3])
            renamed[match[1]] = f"@entry_{number}"
        text = _ENTRY.sub(rf"func.func \1\2\3 {_EXPORTED} {{", text)
        return re.sub(_SYMBOL, lambda symbol: renamed.get(symbol[0], symbol[0]), text)

    def _move_globals_out(self, text: str) -> str:
        """Global n is loaded through host_{2n}, and stored through host_{2n + 1}."""
        declarations = _GLOBAL.findall(text)
        numbers = {symbol: number for number, (symbol, _, _) in enumerate(declarations)}
        self._globals = [(_name(symbol), TensorType(type)) for symbol, _, type in declarations]

        def load(match: re.Match[str]) -> str:
            n = numbers[match[2]]
            return f"{match[1]} = func.call @load_{n}() : () -> {declarations[n][2]}"

        def store(match: re.Match[str]) -> str:
            n = numbers[match[1]]
            return f"func.call @store_{n}({match[2]}) : ({declarations[n][2]}) -> ()"

        added, initializer = "", ""
        for n, (_, value, type) in enumerate(declarations):
            memref = type.replace("tensor", "memref")
            added += f"""
                func.func private @host_{2 * n}() -> {memref} {_EXPORTED}
                func.func private @host_{2 * n + 1}({memref}) {_EXPORTED}
                func.func private @load_{n}() -> {type} {{
                  %buffer = call @host_{2 * n}() : () -> {memref}
                  %value = bufferization.to_tensor %buffer restrict : {memref} to {type}
                  return %value : {type}
                }}
                func.func private @store_{n}(%value: {type}) {{
                  %buffer = bufferization.to_buffer %value read_only : {type} to {memref}
                  call @host_{2 * n + 1}(%buffer) : ({memref}) -> ()
                  return
                }}"""
            if value:
                initializer += f"""
                  %value{n} = arith.constant {value}
                  %cast{n} = tensor.cast %value{n} : {value.rpartition(" : ")[2]} to {type}
                  call @store_{n}(%cast{n}) : ({type}) -> ()"""
        added += f'\nfunc.func @"initialize globals"() {{{initializer}\nreturn\n}}\n'
        text = _STORE.sub(store, _LOAD.sub(load, _GLOBAL.sub("", text)))
        return re.sub(r"^module\b.*\{$", lambda head: head[0] + added, text, count=1, flags=re.M)

    def _access_global(self, function: int, descriptor: int) -> None:
        name, type = self._globals[function // 2]
        if function % 2:
            self.state[name] = _read(type, descriptor).copy()
            return
        self._loaded.append(self.state[name].copy())
        words = describe(self._loaded[-1])
        ctypes.memmove(descriptor, words.ctypes.data, words.nbytes)
