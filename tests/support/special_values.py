"""Checks that an operator gives the same for special values as constants and as arguments.

The reference is the function of arguments alone, built by the stock tools with no rewriting. It is
compared with the other forms in that build, and with all forms in a second one: after
`canonicalize`, or under `lit --param objects` as an object.
"""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlir_text import BFLOAT16, Array, dense, element_type, from_bfloat16, tensor_type, to_bfloat16
from native_build import run_tool
from native_module import NativeModule
from native_object import NativeObject
from value_suite import lower

# The lowering computes a constant tensor of up to this many elements.
_FOLDED = 32


def special(dtype: Any, few: bool = False) -> Array:
    """The values where functions have their corner cases. `few` leaves out the lesser ones."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        low, high, bits = np.iinfo(dtype).min, np.iinfo(dtype).max, 8 * dtype.itemsize
        whole = [0, 1, -1, 3, bits, high, low or high // 2 + 1] + ([] if few else [-2, high - 1])
        return np.array([n % 2**bits for n in whole], f"u{dtype.itemsize}").view(dtype)
    if dtype.kind == "c":
        inf, nan = np.inf, np.nan
        parts = [(0, 0), (-0.0, -0.0), (1, 0), (-2, -0.0), (inf, 1), (0.5, nan)]
        if not few:
            info = np.finfo(dtype)
            parts += [(-0.0, 0), (0, -0.0), (-1, 0), (0, 1), (-inf, -inf), (0, inf),
                      (float(info.max), 1), (float(info.smallest_subnormal), 0)]
        return np.array([complex(*pair) for pair in parts], dtype)
    least, most = (2.0**-133, 255 * 2.0**120) if dtype == BFLOAT16 else (
        float(np.finfo(dtype).smallest_subnormal), float(np.finfo(dtype).max))
    values = [0, -0.0, 1, -1, np.inf, -np.inf, np.nan, least, -most]
    values += [] if few else [-least, most, 0.5, -0.5, 2.5, -3, 2.0**15]
    return to_bfloat16(values) if dtype == BFLOAT16 else np.array(values, dtype)


def differs(actual: Array, expected: Array) -> Array:
    """A zero, an infinity and a NaN must be just that. Two libms may round the rest apart."""
    if expected.dtype.kind == "c":
        return np.asarray(
            differs(actual.real, expected.real) | differs(actual.imag, expected.imag))
    if expected.dtype == BFLOAT16:
        actual, expected, step = from_bfloat16(actual), from_bfloat16(expected), 2.0**-7
    elif expected.dtype.kind == "f":
        step = float(np.finfo(expected.dtype).eps) * (1 if expected.itemsize == 2 else 4)
    else:
        return np.asarray(actual != expected)
    with np.errstate(all="ignore"):
        close = np.isclose(actual.astype(float), expected.astype(float), rtol=step, atol=0)
    same_sign = np.signbit(actual) == np.signbit(expected)
    return np.asarray(~((close & same_sign) | (np.isnan(actual) & np.isnan(expected))))


def _build_with_stock_tools(text: str, *passes: str) -> NativeModule:
    """Steps around the stock conversions that approximate.

    Those compute log1p and expm1 by adding 1, and take the two zeros for equal in a maximum.
    """
    flags = [f"--{name}" for name in (*passes, "convert-complex-to-standard")]
    text = run_tool("mlir-opt", *flags, "--mlir-disable-threading", text=text)
    text = re.sub(r"arith\.(m..imum)f (\S+, \S+) : (f\d+)",
                  r"llvm.intr.\1(\2) : (\3, \3) -> \3", text)
    for name in "log1p", "expm1":
        for symbol, type in (f"{name}f", "f32"), (name, "f64"):
            signature = f"({type}) -> {type}"
            text = re.sub(rf"math\.{name} (\S+) : {type}",
                          rf"func.call @{symbol}(\1) : {signature}", text)
            text = text.replace("{\n", f"{{\nfunc.func private @{symbol}{signature}\n", 1)
    return NativeModule(text)


@dataclass
class _Case:
    """One function. Its first result is the reference, with a place for each choice of inputs."""

    op: str
    attributes: str
    result: Any
    constant_op: str
    inputs: list[Array]
    lines: list[str] = field(default_factory=list)
    # For each result: its value, its type, its form, and the part of the reference that it equals.
    results: list[tuple[str, str, str, Any]] = field(default_factory=list)

    def emit(self, op: str, operands: Sequence[tuple[str, Array]], tail: str, type: str) -> str:
        names = ", ".join(name for name, _ in operands)
        types = ", ".join(tensor_type(array) for _, array in operands)
        self.lines.append(f'%v{len(self.lines)} = "{op}"({names}) {tail} : ({types}) -> {type}')
        return f"%v{len(self.lines) - 1}"

    def argument(self, index: int) -> tuple[str, Array]:
        return f"%x{index}", self.inputs[index]

    def constant(self, values: Any) -> tuple[str, Array]:
        """A list of complex numbers is folded only if it is made from its parts."""
        array = np.asarray(values)
        if array.dtype.kind == "c" and array.ndim:
            parts = [self.constant(array.real), self.constant(array.imag)]
            return self.emit("stablehlo.complex", parts, "", tensor_type(array)), array
        value = f"<{{value = {dense(array)}}}>"
        return self.emit(self.constant_op, [], value, tensor_type(array)), array

    def apply(self, form: str, part: Any, *operands: tuple[str, Array]) -> None:
        shape = np.broadcast_shapes(*(array.shape for _, array in operands))
        type = tensor_type(np.empty(shape, self.result))
        value = self.emit(self.op, operands, f"{{{self.attributes}}}", type)
        self.results.append((value, type, form, part))

    def text(self, name: str) -> str:
        parameters = ", ".join(f"%x{i}: {tensor_type(x)}" for i, x in enumerate(self.inputs))
        values, types = (", ".join(result[i] for result in self.results) for i in (0, 1))
        body = "\n".join(self.lines)
        return f"func.func @{name}({parameters}) -> ({types}) {{\n{body}\n" \
            f"return {values} : {types}\n}}\n"

    def find_faults(self, build: str, outputs: Sequence[Array], reference: Array) -> list[str]:
        faults = []
        grids = np.broadcast_arrays(*self.inputs)
        for (_, _, form, part), output in zip(self.results, outputs, strict=True):
            actual, expected = output.ravel(), reference[part].ravel()
            for i in np.flatnonzero(differs(actual, expected)):
                given = ", ".join(str(grid[part].ravel()[i]) for grid in grids)
                faults.append(f"{self.op}({given}) on {element_type(grids[0].dtype)}, {form}, "
                              f"{build}: {actual[i]} instead of {expected[i]}")
        return faults


class SpecialValueSuite:
    def __init__(self, constant_op: str) -> None:
        self._constant_op = constant_op
        self._cases: list[_Case] = []

    def _add(self, op: str, attributes: str, result: Any, *inputs: Array) -> _Case:
        case = _Case(op, attributes, result or inputs[0].dtype, self._constant_op, list(inputs))
        case.apply("arguments", ..., *map(case.argument, range(len(inputs))))
        self._cases.append(case)
        return case

    def unary(self, op: str, dtype: Any, result: Any = None, attributes: str = "") -> None:
        case = self._add(op, attributes, result, special(dtype))
        case.apply("constant", ..., case.constant(special(dtype)))

    def binary(self, op: str, x: Array, y: Array, result: Any = None, attributes: str = "") -> None:
        """Tries every pair. The op must broadcast as in numpy."""
        case = self._add(op, attributes, result, x[:, None], y)
        for i in range(len(x)):
            case.apply("first constant", i, case.constant(x[i]), case.argument(1))
        for j in range(len(y)):
            case.apply("second constant", np.s_[:, j], case.argument(0), case.constant(y[j]))
        count = _FOLDED // len(y)
        for rows in (np.s_[i:i + count] for i in range(0, len(x), count)):
            case.apply("constants", rows, case.constant(x[rows, None]), case.constant(y))

    def run(self) -> None:
        text = lower("".join(case.text(f"case_{i}") for i, case in enumerate(self._cases)))
        builds = {"as lowered": _build_with_stock_tools(text)}
        if "TEST_OBJECTS" in os.environ:
            builds["as an object"] = NativeObject(text)
        else:
            builds["canonicalized"] = _build_with_stock_tools(text, "canonicalize")
        faults = []
        for i, case in enumerate(self._cases):
            outputs = {name: one.call(f"case_{i}", *case.inputs) for name, one in builds.items()}
            for name, results in outputs.items():
                faults += case.find_faults(name, results, outputs["as lowered"][0])
        if faults:
            sys.exit("\n".join(faults))
