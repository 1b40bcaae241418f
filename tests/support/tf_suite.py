"""Checks TensorFlow ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_text import Array, dense, element_type, tensor_type
from operator_suite import Input, OperatorSuite, constant as _constant, runtime as _runtime
from value_suite import Function


def constant(values: Any, dtype: Any = np.int32) -> Input:
    return _constant(values, dtype)


def runtime(values: Any, dtype: Any = np.int32) -> Input:
    return _runtime(values, dtype)


def _attribute(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value} : i64"
    if isinstance(value, float):
        return f"{value:.9e} : f32"
    if isinstance(value, str):
        return f'"{value}"'
    return f"[{', '.join(map(_attribute, value))}]"


class TFSuite(OperatorSuite):
    def node(
        self,
        operator: str,
        inputs: Sequence[Input | None],
        outputs: Sequence[Array],
        **attributes: Any,
    ) -> Function:
        """The results are declared unranked, so their shapes must be inferred."""
        parameters, body, types = [], "", []
        for i, x in enumerate(inputs):
            assert x, "TensorFlow has no omitted inputs"
            types.append(tensor_type(x.array, x.form == "dynamic"))
            if x.form == "constant":
                value = f"<{{value = {dense(x.array)}}}>"
                body += f'  %x{i} = "tf.Const"() {value} : () -> {types[-1]}\n'
            else:
                parameters.append(f"%x{i}: {types[-1]}")
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(outputs)))
        results = ", ".join(f"tensor<*x{element_type(y.dtype)}>" for y in outputs)
        listed = ", ".join(f"{name} = {_attribute(value)}" for name, value in attributes.items())
        return self.function(
            f"({', '.join(parameters)}) -> ({results}) {{\n"
            f'{body}  {values} = "tf.{operator}"({operands}) <{{{listed}}}>'
            f" : ({', '.join(types)}) -> ({results})\n"
            f"  return {values} : {results}\n}}"
        )
