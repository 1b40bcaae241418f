"""Checks StableHLO ops against numpy, one op to a function."""

from collections.abc import Sequence
from typing import Any

from mlir_text import Array, dense, element_type, tensor_type
from operator_suite import Input, OperatorSuite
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
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value} : i64"
    if isinstance(value, float):
        return f"{value:.9e} : f32"
    return f"array<i64: {', '.join(map(str, value))}>" if len(value) else "array<i64>"


class StablehloSuite(OperatorSuite):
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
        parameters, body, types, dynamic = [], "", [], False
        for i, x in enumerate(inputs):
            assert x, "StableHLO has no omitted inputs"
            dynamic |= x.form == "dynamic" and not static_results
            types.append(tensor_type(x.array, x.form == "dynamic"))
            if x.form == "constant":
                body += f"  %x{i} = stablehlo.constant {dense(x.array)}\n"
            else:
                parameters.append(f"%x{i}: {types[-1]}")
        name = operator if "." in operator else f"stablehlo.{operator}"
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(outputs)))
        results = ", ".join(tensor_type(y, dynamic) for y in outputs)
        listed = ", ".join(f"{key} = {_attribute(value)}" for key, value in attributes.items())
        bodies = "({" + "}, {".join(regions) + "})" if regions else ""
        return self.function(
            f"({', '.join(parameters)}) -> ({results}) {{\n"
            f'{body}  {values} = "{name}"({operands}) {bodies} {{{listed}}}'
            f" : ({', '.join(types)}) -> ({results})\n"
            f"  return {values} : {results}\n}}"
        )
