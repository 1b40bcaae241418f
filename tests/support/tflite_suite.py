"""Checks TFLite ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

from mlir_text import Array, dense, element_type, tensor_type
from operator_suite import Input, OperatorSuite
from tf_suite import constant, runtime
from value_suite import Function

__all__ = ["TFLiteSuite", "constant", "properties", "runtime"]


def _attribute(value: Any) -> str:
    """A string that starts with # is an attribute as it stands."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value} : i32"
    if isinstance(value, float):
        return f"{value:.9e} : f32"
    if isinstance(value, str):
        return value if value.startswith("#") else f'"{value}"'
    return str(list(value))


def properties(options: dict[str, Any]) -> str:
    return "<{" + ", ".join(f"{name} = {_attribute(x)}" for name, x in options.items()) + "}>"


class TFLiteSuite(OperatorSuite):
    def __init__(self, pipeline: str = "tfl-to-linalg", shared: str = "") -> None:
        super().__init__(pipeline, shared)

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
            types.append(tensor_type(x.array, x.form == "dynamic") if x else "none")
            if not x:
                body += f'  %x{i} = "tfl.no_value"() <{{value}}> : () -> none\n'
            elif x.form == "constant":
                value = f"<{{value = {dense(x.array)}}}>"
                body += f'  %x{i} = "tfl.pseudo_const"() {value} : () -> {types[-1]}\n'
            else:
                parameters.append(f"%x{i}: {types[-1]}")
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(outputs)))
        results = ", ".join(f"tensor<*x{element_type(y.dtype)}>" for y in outputs)
        return self.function(
            f"({', '.join(parameters)}) -> ({results}) {{\n"
            f'{body}  {values} = "tfl.{operator}"({operands}) {properties(attributes)}'
            f" : ({', '.join(types)}) -> ({results})\n"
            f"  return {values} : {results}\n}}"
        )
