"""Checks TFLite ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

from mlir_text import Array, element_type
from operator_suite import Input, OperatorSuite, attribute
from tf_suite import constant, runtime
from value_suite import Function

__all__ = ["TFLiteSuite", "constant", "properties", "runtime"]


def _attribute(value: Any) -> str:
    """A string that starts with # or is a tensor type is an attribute as it stands."""
    if isinstance(value, str) and value.startswith(("#", "tensor<")):
        return value
    return attribute(value, "i32") if isinstance(value, int | float | str) else str(list(value))


def properties(options: dict[str, Any]) -> str:
    return "<{" + ", ".join(f"{name} = {_attribute(x)}" for name, x in options.items()) + "}>"


class TFLiteSuite(OperatorSuite):
    constant_op, absent_op = "tfl.pseudo_const", "tfl.no_value"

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
        results = [f"tensor<*x{element_type(y.dtype)}>" for y in outputs]
        return self.one_op(f"tfl.{operator}", inputs, properties(attributes), results)
