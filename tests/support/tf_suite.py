"""Checks TensorFlow ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_text import Array, element_type
from operator_suite import Input, OperatorSuite, attribute
from operator_suite import constant as _constant, runtime as _runtime
from value_suite import Function


def constant(values: Any, dtype: Any = np.int32) -> Input:
    return _constant(values, dtype)


def runtime(values: Any, dtype: Any = np.int32) -> Input:
    return _runtime(values, dtype)


def _attribute(value: Any) -> str:
    if isinstance(value, int | float | str):
        return attribute(value)
    return f"[{', '.join(map(_attribute, value))}]"


class TFSuite(OperatorSuite):
    constant_op = "tf.Const"

    def node(
        self,
        operator: str,
        inputs: Sequence[Input | None],
        outputs: Sequence[Array],
        **attributes: Any,
    ) -> Function:
        """The results are declared unranked, so their shapes must be inferred."""
        results = [f"tensor<*x{element_type(y.dtype)}>" for y in outputs]
        listed = ", ".join(f"{name} = {_attribute(value)}" for name, value in attributes.items())
        return self.one_op(f"tf.{operator}", inputs, f"<{{{listed}}}>", results)
