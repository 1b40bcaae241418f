"""Checks a front end's operators against numpy, one to a function."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array, dense, tensor_type
from value_suite import Function, Suite, as_arrays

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


def attribute(value: Any, integer: str = "i64") -> str:
    """Spells a bool, a number or a string."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value} : {integer}"
    return f"{value:.9e} : f32" if isinstance(value, float) else f'"{value}"'


class OperatorSuite(Suite, ABC):
    # The dialect's ops for a constant and, if it has one, for an omitted input.
    constant_op: str
    absent_op = ""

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

    @abstractmethod
    def node(
        self, operator: str, inputs: Sequence[Input | None], outputs: Sequence[Array]
    ) -> Function:
        """A function of one operator, with no calls yet. Keywords give its attributes."""

    def one_op(
        self,
        name: str,
        inputs: Sequence[Input | None],
        tail: str,
        results: Sequence[str],
        function_attributes: str = "",
    ) -> Function:
        """`tail` stands after the op's operands, and `results` are its types."""
        parameters, body, types = [], "", []
        for i, x in enumerate(inputs):
            types.append(tensor_type(x.array, x.form == "dynamic") if x else "none")
            if not x:
                assert self.absent_op, "the dialect has no omitted inputs"
                body += f'  %x{i} = "{self.absent_op}"() <{{value}}> : () -> none\n'
            elif x.form == "constant":
                value = f"<{{value = {dense(x.array)}}}>"
                body += f'  %x{i} = "{self.constant_op}"() {value} : () -> {types[-1]}\n'
            else:
                parameters.append(f"%x{i}: {types[-1]}")
        operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
        values = ", ".join(f"%y{i}" for i in range(len(results)))
        returned = ", ".join(results)
        return self.function(
            f"({', '.join(parameters)}) -> ({returned}) {function_attributes} {{\n"
            f'{body}  {values} = "{name}"({operands}) {tail}'
            f" : ({', '.join(types)}) -> ({returned})\n"
            f"  return {values} : {returned}\n}}"
        )
