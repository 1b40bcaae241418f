"""Checks ONNX operators against numpy, one node to a function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_text import Array, dense, element_type, tensor_type
from operator_suite import FORMS, Input, OperatorSuite, attribute, constant, runtime
from value_suite import Function

__all__ = ["FORMS", "UNKNOWN", "Input", "OnnxSuite", "constant", "onnx_attribute", "runtime"]

UNKNOWN = "tensor<*x!onnx.unknown>"


def onnx_attribute(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return dense(value)
    if isinstance(value, type):
        return element_type(value)
    if isinstance(value, int):
        return attribute(int(value), "si64")
    return attribute(value) if isinstance(value, float | str) else f"[{', '.join(map(str, value))}]"


class OnnxSuite(OperatorSuite):
    constant_op, absent_op = "onnx.Constant", "onnx.NoValue"

    def node(
        self,
        operator: str,
        inputs: Sequence[Input | None],
        outputs: Sequence[Array],
        opset: int = 21,
        **attributes: Any,
    ) -> Function:
        """A function of one node, with no calls yet. Only the outputs' ranks and types matter."""
        results = [tensor_type(y, dynamic=True) for y in outputs]
        domain, _, name = operator.rpartition(".")
        if domain:
            operator = "Custom"
            attributes.update(domain_name=domain, function_name=name)
        listed = ", ".join(f"{name} = {onnx_attribute(x)}" for name, x in attributes.items())
        version = f"attributes {{onnx.opset = {opset}}}"
        return self.one_op(f"onnx.{operator}", inputs, f"{{{listed}}}", results, version)
