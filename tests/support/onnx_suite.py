"""Checks ONNX operators against numpy, one node to a function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_text import Array, dense, element_type, tensor_type
from operator_suite import FORMS, Input, OperatorSuite, constant, runtime
from value_suite import Function

__all__ = ["FORMS", "UNKNOWN", "Input", "OnnxSuite", "constant", "runtime"]

UNKNOWN = "tensor<*x!onnx.unknown>"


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


class OnnxSuite(OperatorSuite):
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
