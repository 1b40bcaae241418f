"""Checks StableHLO ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

from mlir_text import Array, element_type, tensor_type
from operator_suite import Input, OperatorSuite, attribute
from value_suite import Function


def scalar_type(dtype: Any) -> str:
    return f"tensor<{element_type(dtype)}>"


def reducer(operator: str, dtype: Any) -> str:
    """A region that applies a binary op, such as "add", to two scalars."""
    type = scalar_type(dtype)
    return f"""^bb0(%a: {type}, %b: {type}):
      %c = stablehlo.{operator} %a, %b : {type}
      stablehlo.return %c : {type}"""


def _attribute(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return attribute(value)
    return f"array<i64: {', '.join(map(str, value))}>" if len(value) else "array<i64>"


class StablehloSuite(OperatorSuite):
    constant_op = "stablehlo.constant"

    def node(
        self,
        operator: str,
        inputs: Sequence[Input | None],
        outputs: Sequence[Array],
        regions: Sequence[str] = (),
        static_results: bool = False,
        **attributes: Any,
    ) -> Function:
        """An operator with no dialect is StableHLO's. A string attribute is MLIR's own text.

        If an input has dynamic sizes then so have the results, unless `static_results` is set.
        """
        dynamic = not static_results and any(x and x.form == "dynamic" for x in inputs)
        name = operator if "." in operator else f"stablehlo.{operator}"
        results = [tensor_type(y, dynamic) for y in outputs]
        listed = ", ".join(f"{key} = {_attribute(value)}" for key, value in attributes.items())
        bodies = "({" + "}, {".join(regions) + "})" if regions else ""
        return self.one_op(name, inputs, f"{bodies} {{{listed}}}", results)
