"""Checks ONNX operators against numpy, one node to a function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array, dense, element_type, tensor_type
from value_suite import Function, Suite, as_arrays

UNKNOWN = "tensor<*x!onnx.unknown>"

# Each form takes its own way through the builders: static sizes, dynamic sizes, and folding.
FORMS = ("static", "dynamic", "constant")


@dataclass
class Input:
    """An input that has one form in every function."""

    array: Array
    form: str


def constant(values: Any, dtype: Any = np.int64) -> Input:
    return Input(np.asarray(values, dtype), "constant")


def runtime(values: Any, dtype: Any = np.int64) -> Input:
    """Its shape is static, and its elements arrive with the call."""
    return Input(np.asarray(values, dtype), "static")


def _attribute(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return dense(value)
    if isinstance(value, type):
        return element_type(value)
    if isinstance(value, int):
        return f"{int(value)} : si64"
    if isinstance(value, float):
        return f"{value:.9e} : f32"
    if isinstance(value, str):
        return f'"{value}"'
    return f"[{', '.join(map(str, value))}]"


class OnnxSuite(Suite):
    def check(
        self,
        operator: str,
        inputs: Sequence[Any],
        outputs: Any,
        forms: Sequence[str] = FORMS,
        **attributes: Any,
    ) -> None:
        """An input is an array, which takes each of `forms` in turn, an Input, or None."""
        for form in forms:
            given = [
                x if x is None or isinstance(x, Input) else Input(np.asarray(x), form)
                for x in inputs
            ]
            arguments = [x.array for x in given if x and x.form != "constant"]
            self.node(operator, given, as_arrays(outputs), **attributes).gives(arguments, outputs)

    def node(
        self,
        operator: str,
        inputs: Sequence[Input | None],
        outputs: Sequence[Array],
        opset: int = 21,
        **attributes: Any,
    ) -> Function:
        """A function of one node, with no calls yet. Only the outputs' ranks and types matter."""
        parameters, body, types = [], "", []
        for i, x in enumerate(inputs):
            types.append(tensor_type(x.array, x.form == "dynamic") if x else "none")
            if not x:
                body += f'  %x{i} = "onnx.NoValue"() <{{value}}> : () -> none\n'
            elif x.form == "constant":
                value = f"<{{value = {dense(x.array)}}}>"
                body += f'  %x{i} = "onnx.Constant"() {value} : () -> {types[-1]}\n'
            else:
                parameters.append(f"%x{i}: {types[-1]}")
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(outputs)))
        results = ", ".join(tensor_type(y, dynamic=True) for y in outputs)
        listed = ", ".join(f"{name} = {_attribute(value)}" for name, value in attributes.items())
        return self.function(
            f"({', '.join(parameters)}) -> ({results}) attributes {{onnx.opset = {opset}}} {{\n"
            f'{body}  {values} = "onnx.{operator}"({operands}) {{{listed}}}'
            f" : ({', '.join(types)}) -> ({results})\n"
            f"  return {values} : {results}\n}}"
        )
